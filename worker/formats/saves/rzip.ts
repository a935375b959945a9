/** RetroArch's compressed files: a signature, a chunk's size (32 bits), the whole size (64 bits), then zlib chunks. */
import { concatBytes } from "@noble/hashes/utils.js";
import { unzlibSync } from "fflate";
import { holds, viewOf } from "../../base/bytes.ts";
import { CallError, quote } from "../../base/errors.ts";
import type { NamedFile } from "../../base/named-file.ts";

const SIGNATURE = "#RZIPv\x01#";
const Header = { CHUNK_SIZE: 8, TOTAL_SIZE: 12, END: 20 } as const;

export function isRzip(bytes: Uint8Array): boolean {
  return holds(bytes, 0, SIGNATURE);
}

function inflateChunks(bytes: Uint8Array, maxBytes: number): Uint8Array | undefined {
  const view = viewOf(bytes);
  let left = Number(view.getBigUint64(Header.TOTAL_SIZE, true));
  if (left > maxBytes) return undefined;
  const chunks: Uint8Array[] = [];
  for (let at: number = Header.END; left > 0; ) {
    const size = Math.min(left, view.getUint32(Header.CHUNK_SIZE, true));
    const end = at + 4 + view.getUint32(at, true);
    // The spare byte reveals a chunk that is longer than it should be.
    const chunk = unzlibSync(bytes.subarray(at + 4, end), { out: new Uint8Array(size + 1) });
    if (size === 0 || end > bytes.length || chunk.length !== size) return undefined;
    chunks.push(chunk);
    [at, left] = [end, left - size];
  }
  return concatBytes(...chunks);
}

export function unpackRzip({ name, bytes }: NamedFile, maxBytes: number): Uint8Array {
  try {
    const unpacked = inflateChunks(bytes, maxBytes);
    if (unpacked) return unpacked;
  } catch {
    // A read past the end and bad zlib data get the same answer as a wrong size.
  }
  throw new CallError(
    `The RetroArch file ${quote(name)} is damaged, cut off or too large for a battery save.`,
  );
}
