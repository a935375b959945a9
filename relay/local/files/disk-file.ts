/** What is on disk at a path. */
import { createHash } from "node:crypto";
import { type BigIntStats, createReadStream } from "node:fs";
import { readlink, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { CallError } from "../../../worker/base/errors.ts";

export interface DiskFile {
  /** The absolute path, with no symbolic link in it. */
  path: string;
  size: number;
  mode: number;
  /** Identifies the file, whichever of its names was used. */
  inode: string;
  /** This changes whenever the file does. */
  stamp: string;
  sha1(): Promise<string>;
}

const isMissing = (error: unknown) => (error as NodeJS.ErrnoException).code === "ENOENT";

export const inodeOf = ({ dev, ino }: BigIntStats) => `${dev}:${ino}`;
export const stampOf = (stats: BigIntStats) => `${inodeOf(stats)}:${stats.size}:${stats.mtimeNs}`;

/** Finds where a write to `path` would land. The file, its folder and a link's target need not exist. */
export async function followLinks(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if (!isMissing(error) || dirname(path) === path) throw error;
  }
  const folder = await followLinks(dirname(path));
  const target = await readlink(path).catch(() => undefined);
  return target === undefined ? join(folder, basename(path)) : followLinks(resolve(folder, target));
}

/** Refuses a device or a pipe, which could block for ever and must not be replaced. */
export async function statPlainFile(path: string): Promise<BigIntStats> {
  const stats = await stat(path, { bigint: true });
  if (stats.isFile()) return stats;
  throw new CallError(stats.isDirectory() ? "it is a folder" : "it is not a plain file");
}

async function hashFile(path: string): Promise<string> {
  const hash = createHash("sha1");
  for await (const piece of createReadStream(path)) hash.update(piece);
  return hash.digest("hex");
}

export async function findFile(given: string): Promise<DiskFile | undefined> {
  try {
    const stats = await statPlainFile(given);
    const path = await realpath(given);
    let sha1: Promise<string> | undefined;
    return {
      path,
      size: Number(stats.size),
      mode: Number(stats.mode) & 0o777,
      inode: inodeOf(stats),
      stamp: stampOf(stats),
      sha1: () => (sha1 ??= hashFile(path)),
    };
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}
