/** Zip, gzip and 7z, each opened to a list of files under one cap on the unpacked size. */
import { concatBytes } from "@noble/hashes/utils.js";
import { Gunzip, unzipSync } from "fflate";
import { CallError, messageOf, quote } from "../calls/errors.ts";
import { limits, megabytes } from "../protocol/limits.ts";
import { holds } from "./bytes.ts";
import type { NamedFile } from "./identify.ts";

/** Deflate packs about 1,000 to 1 at best, so this bounds what one piece unpacks to. */
const GZIP_PIECE = 16 * 1024;

type Opener = (file: NamedFile, checkSize: (size: number) => void) => NamedFile[] | Promise<NamedFile[]>;

const openZip: Opener = ({ bytes }, checkSize) => {
  let total = 0;
  unzipSync(bytes, {
    filter: ({ originalSize }) => {
      total += originalSize;
      return false;
    },
  });
  checkSize(total);
  const entries = unzipSync(bytes, { filter: ({ name }) => !name.endsWith("/") });
  return Object.entries(entries).map(([name, bytes]) => ({ name: name.replaceAll("\\", "/"), bytes }));
};

const openGzip: Opener = ({ name, bytes }, checkSize) => {
  const pieces: Uint8Array[] = [];
  let total = 0;
  const stream = new Gunzip((piece) => {
    total += piece.length;
    checkSize(total);
    pieces.push(piece);
  });
  for (let at = 0; at < bytes.length; at += GZIP_PIECE) {
    stream.push(bytes.subarray(at, at + GZIP_PIECE), at + GZIP_PIECE >= bytes.length);
  }
  return [{ name: name.replace(/\.gz$/i, ""), bytes: concatBytes(...pieces) }];
};

const openSevenZip: Opener = async ({ bytes }, checkSize) => {
  const { run7zip } = await import("./seven-zip.ts");
  return run7zip(bytes, checkSize);
};

const FORMATS = [
  { name: "zip", signature: [0x50, 0x4b, 0x03, 0x04], open: openZip },
  { name: "zip", signature: [0x50, 0x4b, 0x05, 0x06], open: openZip },
  { name: "gzip", signature: [0x1f, 0x8b, 0x08], open: openGzip },
  { name: "7z", signature: [0x37, 0x7a, 0xbc, 0xaf, 0x27, 0x1c], open: openSevenZip },
];

/** Undefined if the file is no archive. */
export async function openArchive(
  file: NamedFile,
  maxBytes: number = limits.unpackedBytes,
): Promise<NamedFile[] | undefined> {
  if (holds(file.bytes, 0, "Rar!\x1a")) {
    throw new CallError(`${quote(file.name)} is a RAR archive. Unpack it first, or use zip, 7z or gzip.`);
  }
  const format = FORMATS.find(({ signature }) => holds(file.bytes, 0, signature));
  const checkSize = (size: number) => {
    if (size <= maxBytes) return;
    throw new CallError(
      `${quote(file.name)} unpacks to more than ${megabytes(maxBytes)}. Take out the file that you need first.`,
      413,
    );
  };
  try {
    return await format?.open(file, checkSize);
  } catch (error) {
    if (error instanceof CallError) throw error;
    throw new CallError(
      `The ${format?.name} archive ${quote(file.name)} is damaged, cut off or encrypted (${messageOf(error)}).`,
    );
  }
}
