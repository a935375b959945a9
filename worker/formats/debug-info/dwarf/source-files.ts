/** Numbers a program's source files, and names them as their author would. */

import { UnreadableDwarf } from "./cursor.ts";
import type { FileName } from "./line-table.ts";

export interface SourceFile {
  /** This is as short as `main.c` or `src/hero.c`, but no two files have the same. */
  name: string;
  /** Where the file was on the computer that built it, with forward slashes. */
  path: string;
  /** Where the compiler ran. */
  buildFolder: string;
}

const MAX_FILES = 20_000;
/** A name that needs more of its folders than this is given whole. */
const MAX_SHOWN = 8;
const ABSOLUTE = /^([a-z]:)?[\\/]/i;

/** Resolves each path from the one before it. The first part of the result is "" or a drive if it is absolute. */
function resolve(...paths: string[]): string[] {
  const start = Math.max(
    0,
    paths.findLastIndex((path) => ABSOLUTE.test(path)),
  );
  const [first = "", ...others] = paths.slice(start).filter(Boolean).join("/").split(/[\\/]/);
  const parts = first === "." ? [] : [/^[a-z]:$/.test(first) ? first.toUpperCase() : first];
  for (const part of others) {
    if (part === ".." && /^(?!\.\.$|[A-Z]:$)./.test(parts.at(-1) ?? "")) parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts;
}

/** Many builds run in a folder beside the sources, so a name starts where the two paths part. */
function ownParts(path: string[], buildFolder: string[]): number {
  const shared = path.slice(0, -1).findIndex((part, at) => part !== buildFolder[at]);
  const isOnlyRoot = shared === 1 && buildFolder.length > 1 && ABSOLUTE.test(`${path[0]}/`);
  return shared < 0 ? 1 : path.length - (isOnlyRoot ? 0 : shared);
}

export class SourceFiles {
  readonly #indexes = new Map<string, number>();
  readonly #files: { parts: string[]; shown: number; buildFolder: string }[] = [];

  indexOf({ folder, name }: FileName, buildFolder: string): number {
    const [parts, base] = [resolve(buildFolder, folder, name), resolve(buildFolder)];
    const path = parts.join("/");
    const index =
      this.#indexes.get(path) ??
      this.#files.push({ parts, shown: ownParts(parts, base), buildFolder: base.join("/") }) - 1;
    if (this.#indexes.set(path, index).size > MAX_FILES)
      throw new UnreadableDwarf(`names more than ${MAX_FILES} source files, which is the limit`);
    return index;
  }

  /** Files that would share a name show more of their folders. */
  list(): SourceFile[] {
    const nameOf = ({ parts, shown }: { parts: string[]; shown: number }) => parts.slice(-shown).join("/");
    for (let isSettled = false; !isSettled; ) {
      const counts = new Map<string, number>();
      for (const name of this.#files.map(nameOf)) counts.set(name, (counts.get(name) ?? 0) + 1);
      const clashing = this.#files.filter((file) => counts.get(nameOf(file)) !== 1);
      for (const file of clashing) file.shown = file.shown < MAX_SHOWN ? file.shown + 1 : file.parts.length;
      isSettled = clashing.length === 0;
    }
    return this.#files.map((file) => ({
      name: nameOf(file),
      path: file.parts.join("/"),
      buildFolder: file.buildFolder,
    }));
  }
}
