/** zip.js reads the directory, as fflate gives no CRCs. 7-Zip is fetched only for a method other than Deflate. */
import {
  type FileEntry,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
} from "@zip.js/zip.js/lib/zip-core-custom.js";
import { inflateSync, strFromU8 } from "fflate";
import { quote } from "../../base/errors.ts";
import type { NamedFile } from "../../base/named-file.ts";
import { crc32 } from "../patches/checked.ts";

const [STORED, DEFLATE] = [0, 8];

/** Many programs write UTF-8 without setting the flag that says so. */
function decodeText(bytes: Uint8Array): string {
  const text = strFromU8(bytes);
  return text.includes("\ufffd") ? strFromU8(bytes, true) : text;
}

async function contentOf(entry: FileEntry): Promise<Uint8Array | undefined> {
  const packed = await entry.getData(new Uint8ArrayWriter(), { passThrough: true });
  if (entry.compressionMethod === STORED) return packed;
  try {
    return inflateSync(packed, { out: new Uint8Array(entry.uncompressedSize) });
  } catch {
    return undefined;
  }
}

export async function openZip({ bytes }: NamedFile, checkSize: (size: number) => void): Promise<NamedFile[]> {
  const options = { useWebWorkers: false, strictness: "tolerant", decodeText } as const;
  const listed = await new ZipReader(new Uint8ArrayReader(bytes), options).getEntries();
  const entries = listed.filter((entry) => !entry.directory);
  checkSize(entries.reduce((sum, { uncompressedSize }) => sum + uncompressedSize, 0));
  if (entries.some(({ encrypted }) => encrypted)) throw new Error("it needs a password");
  const isPlain = ({ compressionMethod }: FileEntry) => [STORED, DEFLATE].includes(compressionMethod);
  const others = entries.every(isPlain)
    ? []
    : await (await import("./seven-zip.ts")).run7zip(bytes, checkSize);
  // 7-Zip spells names in its own way, so its files are found by content.
  const byCrc = new Map<number | undefined, Uint8Array>(
    others.map((file) => [crc32(file.bytes), file.bytes]),
  );
  const files: NamedFile[] = [];
  for (const entry of entries) {
    const name = entry.filename.replaceAll("\\", "/");
    const content = isPlain(entry) ? await contentOf(entry) : byCrc.get(entry.crc32);
    if (!content || crc32(content) !== entry.crc32) throw new Error(`the CRC of ${quote(name)} is wrong`);
    files.push({ name, bytes: content });
  }
  return files;
}
