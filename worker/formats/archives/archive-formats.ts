/** Opens a zip, gzip or 7z archive as a list of files, with one limit on the unpacked size. */
import { concatBytes } from "@noble/hashes/utils.js";
import { Gunzip } from "fflate";
import { holds, viewOf } from "../../base/bytes.ts";
import { CallError, messageOf, quote } from "../../base/errors.ts";
import { limits, megabytes } from "../../base/limits.ts";
import type { NamedFile } from "../../base/named-file.ts";
import { crc32 } from "../patches/checked.ts";

/** Deflate packs about 1,000 to 1 at best, so this bounds what one piece unpacks to. */
const GZIP_PIECE = 16 * 1024;
/** Matches the metadata that macOS adds to an archive under each real file's name. */
const RESOURCE_FORK = /(^|\/)(__MACOSX\/|\._)/;

type Opener = (file: NamedFile, checkSize: (size: number) => void) => NamedFile[] | Promise<NamedFile[]>;

const openZip: Opener = async (file, checkSize) => (await import("./zip.ts")).openZip(file, checkSize);

/** A member of a gzip file ends with its CRC and size. Padding may follow, so they are searched for. */
function hasTrailerOf(file: Uint8Array, member: Uint8Array): boolean {
  const [view, crc] = [viewOf(file), crc32(member)];
  for (let at = file.length - 8; at >= 0; at--)
    if (view.getUint32(at, true) === crc && view.getUint32(at + 4, true) === member.length) return true;
  return false;
}

const openGzip: Opener = ({ name, bytes }, checkSize) => {
  const members: Uint8Array[][] = [[]];
  let total = 0;
  const stream = new Gunzip((piece) => {
    total += piece.length;
    checkSize(total);
    members.at(-1)?.push(piece);
  });
  stream.onmember = () => members.push([]);
  for (let at = 0; at < bytes.length; at += GZIP_PIECE) {
    stream.push(bytes.subarray(at, at + GZIP_PIECE), at + GZIP_PIECE >= bytes.length);
  }
  const contents = members.map((pieces) => concatBytes(...pieces));
  if (!contents.every((member) => hasTrailerOf(bytes, member))) throw new Error("its CRC is wrong");
  return [{ name: name.replace(/\.gz$/i, ""), bytes: concatBytes(...contents) }];
};

const openSevenZip: Opener = async ({ bytes }, checkSize) =>
  (await import("./seven-zip.ts")).run7zip(bytes, checkSize);

const FORMATS = [
  { name: "zip", signature: [0x50, 0x4b, 0x03, 0x04], open: openZip },
  { name: "zip", signature: [0x50, 0x4b, 0x05, 0x06], open: openZip },
  { name: "gzip", signature: [0x1f, 0x8b, 0x08], open: openGzip },
  { name: "7z", signature: [0x37, 0x7a, 0xbc, 0xaf, 0x27, 0x1c], open: openSevenZip },
];

/** Returns undefined if the file is not an archive. */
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
    return (await format?.open(file, checkSize))?.filter(({ name }) => !RESOURCE_FORK.test(name));
  } catch (error) {
    if (error instanceof CallError) throw error;
    throw new CallError(
      `The ${format?.name} archive ${quote(file.name)} is damaged, cut off or encrypted (${messageOf(error)}).`,
    );
  }
}
