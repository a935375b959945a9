/** Serves one call's requests to read and write the owner's files. */
import { open, readFile } from "node:fs/promises";
import type { FileAccess } from "../../../worker/base/calls/files.ts";
import { CallError, messageOf } from "../../../worker/base/errors.ts";
import { limits, megabytes } from "../../../worker/base/limits.ts";
import type { FileContent, FileRequest, WritePermission } from "../../../worker/base/protocol/wire.ts";
import { stampOf, statPlainFile } from "./disk-file.ts";
import { naming } from "./failures.ts";
import { Gate } from "./gate.ts";
import { isAmong, type RomTest } from "./loaded-roms.ts";
import type { PartialFile } from "./partial-file.ts";
import { resolvePath, whereRelativePathsStart } from "./paths.ts";

async function read(path: string, maxBytes: number): Promise<FileContent> {
  const stats = await statPlainFile(path);
  const size = Number(stats.size);
  if (size <= maxBytes) return { bytes: await readFile(path), size, stamp: stampOf(stats) };
  throw new CallError(`it is ${megabytes(size)}, and this file can be ${megabytes(maxBytes)} at most`, 413);
}

async function readPiece(path: string, offset: number): Promise<FileContent> {
  await statPlainFile(path);
  const file = await open(path);
  try {
    const piece = Buffer.allocUnsafe(limits.pieceBytes);
    const { bytesRead } = await file.read(piece, 0, piece.length, offset);
    const stats = await file.stat({ bigint: true });
    return { bytes: piece.subarray(0, bytesRead), size: Number(stats.size), stamp: stampOf(stats) };
  } finally {
    await file.close();
  }
}

function pathsIn(request: FileRequest): string[] {
  if (request.op === "discard") return [];
  return request.op === "write" ? request.outputs.map(({ path }) => path) : [request.path];
}

export function localFiles(directory: string | undefined, isLoadedRom?: RomTest): FileAccess {
  /** The one file that the call is writing in pieces. It is a promise so that `discard` can overtake `begin`. */
  let pendingPartial: Promise<PartialFile> | undefined;

  const gateFor = ({ overwrite, roms, kind }: WritePermission) =>
    new Gate({
      overwrite,
      kind,
      isLoadedRom: async (file) => (await isAmong(file, roms)) || ((await isLoadedRom?.(file)) ?? false),
    });

  async function discard(): Promise<void> {
    const abandoned = pendingPartial;
    pendingPartial = undefined;
    await abandoned?.then((partial) => partial.discard()).catch(() => {});
  }

  async function partialAt(path: string, offset: number): Promise<PartialFile> {
    const partial = await pendingPartial;
    if (partial?.path === path && partial.size === offset) return partial;
    throw new CallError("the relay was restarted part of the way through. Call again", 503);
  }

  async function serve(request: FileRequest, paths: string[]): Promise<FileContent | undefined> {
    const [path = ""] = paths;
    switch (request.op) {
      case "locate":
        return undefined;
      case "read":
        return naming("read", path, () => read(path, request.maxBytes));
      case "readPiece":
        return naming("read", path, () => readPiece(path, request.offset));
      case "write":
        await gateFor(request).write(
          request.outputs.map((output, at) => ({ ...output, path: paths[at] as string })),
        );
        return undefined;
      case "begin":
        pendingPartial = discard().then(() => gateFor(request).begin(path));
        await pendingPartial;
        return undefined;
      case "append":
        await naming("write", path, async () =>
          (await partialAt(path, request.offset)).append(request.bytes),
        );
        return undefined;
      case "finish":
        await naming("write", path, async () => gateFor(request).finish(await partialAt(path, request.size)));
        return undefined;
      case "discard":
        await discard();
        return undefined;
    }
  }

  return async (request) => {
    const given = pathsIn(request);
    try {
      const paths = await Promise.all(
        given.map((path) =>
          naming(request.op.startsWith("read") ? "read" : "write", path, async () =>
            resolvePath(path, directory),
          ),
        ),
      );
      return { ok: true, paths, content: await serve(request, paths) };
    } catch (error) {
      const status = error instanceof CallError ? error.status : 500;
      return { ok: false, status, error: messageOf(error) + whereRelativePathsStart(given, directory) };
    }
  };
}
