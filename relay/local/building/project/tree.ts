/** The files of a project's folder. */
import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { extname, isAbsolute, join, parse, relative, sep } from "node:path";
import { textOf } from "../../../../worker/base/text.ts";

const MAX_FILES = 50_000;
const SKIPPED = /^(\.|node_modules$)/;

/** Lists the files nearest the top first, up to a limit. Links to folders are not followed. */
export async function filesUnder(folder: string): Promise<string[]> {
  const files: string[] = [];
  const folders = [folder];
  for (const parent of folders) {
    if (files.length + folders.length > MAX_FILES) break;
    const entries = await readdir(parent, { withFileTypes: true }).catch(() => []);
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (!SKIPPED.test(entry.name)) (entry.isDirectory() ? folders : files).push(join(parent, entry.name));
    }
  }
  return files;
}

/** Gives a file's modification time, or undefined if the path is not a file. */
export function modifiedAt(path: string): number | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.mtimeMs : undefined;
  } catch {
    return undefined;
  }
}

/** Reads a file's first bytes, or none if it cannot be read. */
export function startOf(path: string, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    return bytes.subarray(0, readSync(file, bytes));
  } catch {
    return bytes.subarray(0, 0);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export const isFile = (path: string) => modifiedAt(path) !== undefined;
export const readText = (path: string) => textOf(readFileSync(path));
export const endingOf = (path: string) => extname(path).slice(1).toLowerCase();
export const stemOf = (path: string) => parse(path).name;

/** Spells a path for people: relative and with "/" if it is inside the project's folder, and otherwise unchanged. */
export function shownPath(folder: string, path: string): string {
  const inside = relative(folder, path);
  const parts = inside.split(sep);
  return parts[0] === ".." || isAbsolute(inside) ? path : parts.join("/");
}
