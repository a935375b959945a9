/** Writes and reads zips of any size in pieces. It uses zip.js, because fflate cannot write past 4 GB. */
import { concatBytes } from "@noble/hashes/utils.js";
import { type FileEntry, Reader, ZipReader, ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";
import type { LargeFile } from "../../base/calls/files.ts";
import { limits } from "../../base/limits.ts";

/** The browser's own CompressionStream does the work, so nothing more is fetched. */
const CODEC = { useWebWorkers: false, useCompressionStream: true };

export type AddEntry = (name: string, chunks: Iterable<Uint8Array>) => Promise<void>;

export interface ZipEntry {
  name: string;
  size: number;
  pieces(): AsyncIterable<Uint8Array>;
}

/** Regroups chunks of any size into pieces of `limits.pieceBytes`, and a last that may be shorter. */
function inPieces(): TransformStream<Uint8Array, Uint8Array> {
  let held: Uint8Array[] = [];
  let size = 0;
  return new TransformStream({
    transform(chunk, output) {
      let rest = chunk;
      while (size + rest.length >= limits.pieceBytes) {
        const fitting = limits.pieceBytes - size;
        output.enqueue(concatBytes(...held, rest.subarray(0, fitting)));
        [held, size, rest] = [[], 0, rest.subarray(fitting)];
      }
      // Many small chunks are joined early, because a function call takes a limited number of arguments.
      held = held.length < 1000 ? held : [concatBytes(...held)];
      held.push(rest);
      size += rest.length;
    },
    flush(output) {
      if (size > 0) output.enqueue(concatBytes(...held));
    },
  });
}

function streamOf(chunks: Iterable<Uint8Array>): ReadableStream<Uint8Array> {
  const iterator = chunks[Symbol.iterator]();
  return new ReadableStream({
    pull(output) {
      const { done, value } = iterator.next();
      if (done) output.close();
      else output.enqueue(value);
    },
  });
}

/** `fill` adds the entries one after another. Each piece of the zip waits for `append` to take the one before. */
export async function writeZip(
  append: (piece: Uint8Array) => Promise<void>,
  fill: (add: AddEntry) => Promise<void>,
): Promise<void> {
  const { readable, writable } = inPieces();
  const zip = new ZipWriter(writable, CODEC);
  const add: AddEntry = async (name, chunks) =>
    void (await zip.add(name, streamOf(chunks).pipeThrough(inPieces())));
  await Promise.all([
    readable.pipeTo(new WritableStream({ write: append })),
    fill(add).then(() => zip.close()),
  ]);
}

class LargeFileReader extends Reader<LargeFile> {
  constructor(private readonly file: LargeFile) {
    super(file);
    this.size = file.size;
  }

  override readUint8Array(offset: number, length: number): Promise<Uint8Array> {
    return this.file.read(offset, length);
  }
}

async function* piecesOf(entry: FileEntry): AsyncGenerator<Uint8Array> {
  const { readable, writable } = inPieces();
  const reader = readable.getReader();
  let failure: { error: unknown } | undefined;
  const unpacking = entry.getData(writable, CODEC).catch((error) => {
    failure = { error };
    return reader.cancel().catch(() => {});
  });
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    await unpacking;
    if (failure) throw failure.error;
  } finally {
    await reader.cancel().catch(() => {});
  }
}

/** Reads only the zip's directory. */
export async function listZip(file: LargeFile): Promise<ZipEntry[]> {
  const entries = await new ZipReader(new LargeFileReader(file), CODEC).getEntries();
  return entries
    .filter((entry) => !entry.directory)
    .map((entry) => ({
      name: entry.filename.replaceAll("\\", "/"),
      size: entry.uncompressedSize,
      pieces: () => piecesOf(entry),
    }));
}
