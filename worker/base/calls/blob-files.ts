import { limits, megabytes } from "../limits.ts";
import type { FileReply, FileRequest } from "../protocol/wire.ts";
import type { FileAccess } from "./files.ts";

export interface BlobStore {
  find(path: string): Blob | undefined;
  save(path: string, content: Blob): void | Promise<void>;
  /** The error for a path that `find` does not know. */
  missing(path: string): string;
}

/** Gives calls files where there is no disk. A large file is built from Blobs, which a browser can keep out of memory. */
export function blobFiles(store: BlobStore): FileAccess {
  let pieces: Blob[] = [];

  async function read(request: FileRequest & { op: "read" | "readPiece" }): Promise<FileReply> {
    const { path } = request;
    const blob = store.find(path);
    if (!blob) return { ok: false, status: 404, error: store.missing(path) };
    if (request.op === "read" && blob.size > request.maxBytes)
      return { ok: false, status: 413, error: `"${path}" can be ${megabytes(request.maxBytes)} at most.` };
    const part =
      request.op === "read" ? blob : blob.slice(request.offset, request.offset + limits.pieceBytes);
    const bytes = new Uint8Array(await part.arrayBuffer());
    return { ok: true, paths: [path], content: { bytes, size: blob.size, stamp: "" } };
  }

  return async (request) => {
    switch (request.op) {
      case "read":
      case "readPiece":
        return read(request);
      case "write":
        for (const { path, bytes } of request.outputs) await store.save(path, new Blob([bytes as BlobPart]));
        return { ok: true, paths: request.outputs.map(({ path }) => path) };
      case "discard":
        pieces = [];
        return { ok: true, paths: [] };
      case "append":
        pieces.push(new Blob([request.bytes as BlobPart]));
        break;
      case "finish":
        await store.save(request.path, new Blob(pieces.splice(0)));
    }
    return { ok: true, paths: [request.path] };
  };
}
