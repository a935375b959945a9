import { mkdir, readFile, stat } from "node:fs/promises";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { CallError, type FailureStatus, messageOf } from "../../worker/calls/errors.ts";
import type { FileAccess } from "../../worker/calls/files.ts";
import { megabytes } from "../../worker/protocol/limits.ts";
import { resolvePath } from "./paths.ts";

const CAUSES: Record<string, [string, FailureStatus]> = {
  ENOENT: ["there is no such file", 404],
  ENOTDIR: ["part of that path is a file, not a folder", 404],
  EEXIST: ["part of that path is a file, not a folder", 400],
  EACCES: ["permission is denied", 403],
  EPERM: ["permission is denied", 403],
  ENOSPC: ["the disk is full", 507],
};

/** A device or a pipe could block for ever, and must not be replaced. */
async function checkPlainFile(path: string): Promise<number> {
  const info = await stat(path);
  if (!info.isFile()) throw new CallError(info.isDirectory() ? "it is a folder" : "it is not a plain file");
  return info.size;
}

async function read(path: string, maxBytes: number): Promise<Uint8Array> {
  const size = await checkPlainFile(path);
  if (size <= maxBytes) return readFile(path);
  throw new CallError(`it is ${megabytes(size)}, and this file can be ${megabytes(maxBytes)} at most`, 413);
}

async function write(path: string, bytes: Uint8Array): Promise<Uint8Array> {
  await checkPlainFile(path).catch((error) => {
    if (error instanceof CallError) throw error;
  });
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  return new Uint8Array();
}

export function localFiles(directory: string | undefined): FileAccess {
  return async (request) => {
    let { path } = request;
    try {
      path = resolvePath(path, directory);
      return {
        ok: true,
        path,
        bytes: request.op === "read" ? await read(path, request.maxBytes) : await write(path, request.bytes),
      };
    } catch (error) {
      const known = CAUSES[(error as NodeJS.ErrnoException).code ?? ""];
      const [cause, status] = known ?? [
        messageOf(error).slice(0, 200),
        error instanceof CallError ? error.status : 400,
      ];
      return {
        ok: false,
        status,
        error: `Cannot ${request.op} ${JSON.stringify(path.slice(0, 500))}: ${cause}.`,
      };
    }
  };
}
