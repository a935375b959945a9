/**
 * What romtab last wrote at each path, as a SHA-1. It is on disk so that it outlives the relay, and each path has a
 * file of its own so that several romtab processes need no lock.
 */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import envPaths from "env-paths";

/** One write in this many also forgets files that are gone. */
const WRITES_PER_PRUNE = 1000;
/** A missing file may be on a drive that is unplugged, so its entry stays this long after it was written. */
const KEPT_MS = 30 * 86_400_000;

export interface Written {
  sha1: string;
  /** The kind of file, if the writer gave one. */
  kind?: string | undefined;
}

interface Entry extends Written {
  path: string;
}

/** Entries are kept here if the ledger's folder cannot be written, as under a read-only home. */
const unstored = new Map<string, Written>();

const folder = () => join(envPaths("romtab", { suffix: "" }).data, "written");
const entryFile = (path: string) => join(folder(), createHash("sha1").update(path).digest("hex"));

function readEntry(file: string): Promise<Entry | undefined> {
  return readFile(file, "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
}

async function prune(): Promise<void> {
  for (const name of await readdir(folder())) {
    const file = join(folder(), name);
    if (Date.now() - (await stat(file)).mtimeMs < KEPT_MS) continue;
    if (!existsSync((await readEntry(file))?.path ?? "")) await rm(file, { force: true });
  }
}

/** `path` has no symbolic link in it. */
export async function lastWritten(path: string): Promise<Written | undefined> {
  return unstored.get(path) ?? readEntry(entryFile(path));
}

export async function recordWritten(path: string, written: Written): Promise<void> {
  try {
    await mkdir(folder(), { recursive: true, mode: 0o700 });
    await writeFile(entryFile(path), JSON.stringify({ path, ...written } satisfies Entry));
    unstored.delete(path);
  } catch {
    unstored.set(path, written);
  }
  if (Math.random() * WRITES_PER_PRUNE < 1) void prune().catch(() => {});
}
