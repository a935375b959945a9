/** Finds the source files that a symbol file names, so that their text is stored with it. */

import { CallError, quote } from "../../base/errors.ts";
import { textOf } from "../../base/text.ts";
import type { FileReader } from "../../engine/media/companions.ts";
import { SOURCE_FILE } from "../../formats/symbols/file-names.ts";
import type { ReadSymbols } from "../../formats/symbols/read-symbols.ts";
import type { Source } from "../../formats/symbols/symbol-file.ts";

const MAX_SOURCES = 200;
const MAX_SOURCE_BYTES = 2 ** 20;
const MAX_TOTAL_BYTES = 8 * 2 ** 20;

/** The page's files have no folders to walk, so "." and ".." are worked out here. */
export function joined(folder: string[], parts: string[]): string {
  const path = [...folder];
  for (const part of parts) {
    if (part === ".." && path.at(-1) && path.at(-1) !== "..") path.pop();
    else if (part !== "." && part !== "") path.push(part);
  }
  return path.join("/");
}

/** Gives `src/a.s` for `.\src/./a.s`. */
export function tidyPath(path: string): string {
  return (/^[\\/]/.test(path) ? "/" : "") + joined([], path.split(/[\\/]/));
}

/** The assembler ran in the symbol file's folder or in one above, or the files were gathered since. */
export function pathsOf(source: string, symbolsPath: string, builtAt = ""): string[] {
  const folder = symbolsPath.split(/[\\/]/).slice(0, -1);
  const parts = source.split(/[\\/]/);
  const tail = (builtAt || source).split(/[\\/]/).slice(-2);
  const near = (...ways: string[][]) => ways.map((way) => joined(folder, way));
  // This is never a path on the network, because DWARF's reader keeps only one of the slashes at its start.
  const recorded = folder.length > 0 && /^([A-Z]:)?\//.test(builtAt) ? [builtAt] : [];
  return [
    ...near(parts, ["..", ...parts]),
    ...recorded,
    ...near(tail.slice(-1), tail, ["..", ...tail], ["..", "..", ...parts]),
  ];
}

/** Where no size can tell two sources apart, a path is only for the one that it fits best. */
function candidatesOf({ file, sourceSizes, sourcePaths }: ReadSymbols, symbolsPath: string): string[][] {
  const lists = file.sources
    .slice(0, MAX_SOURCES)
    .map(({ name }, index) =>
      SOURCE_FILE.test(name) ? pathsOf(name, symbolsPath, sourcePaths?.[index]?.path) : [],
    );
  const isBestFit = (own: string[], path: string) =>
    lists.every((other) => other === own || !other.slice(0, own.indexOf(path) + 1).includes(path));
  return lists.map((own, index) =>
    [...new Set(own)].filter((path) => sourceSizes[index] !== undefined || isBestFit(own, path)),
  );
}

/** A library that was compiled in another folder, such as libgcc, is not expected to come with its sources. */
function lackingText({ file: { sources }, sourcePaths }: ReadSymbols): Source[] {
  const folderOf = (index: number) => sourcePaths?.[index]?.buildFolder;
  const own = new Set(sources.flatMap(({ text }, index) => (text === undefined ? [] : [folderOf(index)])));
  return sources.filter(
    ({ text }, index) => text === undefined && (own.size === 0 || own.has(folderOf(index))),
  );
}

/** A checkout on another system changes the size by a byte a line. */
function couldBe(bytes: Uint8Array, text: string, size: number | undefined): boolean {
  const plain = new TextEncoder().encode(text).length;
  return size === undefined || [bytes.length, plain, plain + text.split("\n").length - 1].includes(size);
}

/** Fills in each source's text, and returns notes on those that it could not. */
export async function addSourceText(files: FileReader, path: string, read: ReadSymbols): Promise<string[]> {
  const { sources } = read.file;
  const changed = new Set<string>();
  let room = MAX_TOTAL_BYTES;
  const lastLines: number[] = [];
  for (const { source, line } of read.file.lines) lastLines[source] = Math.max(line, lastLines[source] ?? 0);
  for (const [index, candidates] of candidatesOf(read, path).entries()) {
    const source = sources[index] as Source;
    for (const candidate of candidates) {
      const found = await files.read(candidate, Math.min(MAX_SOURCE_BYTES, room)).catch((error) => {
        if (!(error instanceof CallError)) throw error;
      });
      if (!found) continue;
      const text = textOf(found.bytes).replace(/\r\n?/g, "\n");
      const isTooShort = read.sourcePaths && text.split("\n").length < (lastLines[index] ?? 0);
      if (!isTooShort && couldBe(found.bytes, text, read.sourceSizes[index])) {
        source.text = text;
        room -= found.bytes.length;
        break;
      }
      changed.add(source.name);
    }
  }
  // A header that made no code may be a library's, so it is missed only if it is there but has changed.
  const isWanted = (source: Source) =>
    !read.compiled || lastLines[sources.indexOf(source)] || changed.has(source.name);
  const lacking = lackingText(read).filter(isWanted);
  const example = lacking.find(({ name }) => changed.has(name)) ?? lacking[0];
  if (!example) return [];
  const why = changed.has(example.name)
    ? "has changed since the build"
    : "is not near the symbol file, or is too large";
  return [
    `There is no text for ${lacking.length} of ${sources.length} source files: ${quote(example.name)} ${why}.`,
  ];
}
