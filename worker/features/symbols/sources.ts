/** Finds the source files that a symbol file names, so that their text is stored with it. */

import { CallError, quote } from "../../base/errors.ts";
import { textOf } from "../../base/text.ts";
import type { FileReader } from "../../engine/media/companions.ts";
import { SOURCE_FILE } from "../../formats/symbols/file-names.ts";
import type { ReadSymbols } from "../../formats/symbols/read-symbols.ts";

const MAX_SOURCES = 200;
const MAX_SOURCE_BYTES = 2 ** 20;
const MAX_TOTAL_BYTES = 8 * 2 ** 20;

/** The page's files have no folders to walk, so "." and ".." are worked out here. */
function joined(folder: string[], parts: string[]): string {
  const path = [...folder];
  for (const part of parts) {
    if (part === ".." && path.at(-1) && path.at(-1) !== "..") path.pop();
    else if (part !== "." && part !== "") path.push(part);
  }
  return path.join("/");
}

/** The assembler ran in the symbol file's folder or in the one above, or the files were gathered since. */
function pathsOf(source: string, symbolsPath: string): string[] {
  const folder = symbolsPath.split(/[\\/]/).slice(0, -1);
  const parts = source.split(/[\\/]/);
  const ways = [parts, ["..", ...parts], parts.slice(-1), parts.slice(-2), ["..", ...parts.slice(-2)]];
  return [...new Set(ways.map((way) => joined(folder, way)))];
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
  for (const [index, source] of sources.slice(0, MAX_SOURCES).entries()) {
    for (const candidate of SOURCE_FILE.test(source.name) ? pathsOf(source.name, path) : []) {
      const found = await files.read(candidate, Math.min(MAX_SOURCE_BYTES, room)).catch((error) => {
        if (!(error instanceof CallError)) throw error;
      });
      if (!found) continue;
      const text = textOf(found.bytes).replace(/\r\n?/g, "\n");
      if (couldBe(found.bytes, text, read.sourceSizes[index])) {
        source.text = text;
        room -= found.bytes.length;
        break;
      }
      changed.add(source.name);
    }
  }
  const lacking = sources.filter(({ text }) => text === undefined);
  const example = lacking.find(({ name }) => changed.has(name)) ?? lacking[0];
  if (!example) return [];
  const why = changed.has(example.name)
    ? "has changed since the build"
    : "is not near the symbol file, or is too large";
  return [
    `There is no text for ${lacking.length} of ${sources.length} source files: ${quote(example.name)} ${why}.`,
  ];
}
