/** Finds the files of a build whose paths its symbols do not record. */
import type { FileReader } from "../../engine/media/companions.ts";
import type { ReadSymbols } from "../../formats/symbols/read-symbols.ts";
import type { Source } from "../../formats/symbols/symbol-file.ts";
import { addSourceText } from "./sources.ts";

const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*"([^"\n]+\.h)"/gim;
const MAX_HEADERS = 200;

/** Reads, for each key, the first of its guesses that exists. */
export async function firstFound(
  files: FileReader,
  path: string,
  opened: ReadSymbols,
  guesses: Map<string, string[]>,
): Promise<Map<string, Source>> {
  const found = new Map<string, Source>();
  for (let round = 0; ; round++) {
    const tried = [...guesses].flatMap(([key, { [round]: name }]) =>
      name === undefined || found.has(key) ? [] : { key, source: { name } as Source },
    );
    if (tried.length === 0) return found;
    await addSourceText(files, path, {
      ...opened,
      sourceSizes: [],
      sourcePaths: undefined,
      file: { ...opened.file, sources: tried.map(({ source }) => source) },
    });
    for (const { key, source } of tried) if (source.text !== undefined) found.set(key, source);
  }
}

/** Gives the project's own headers by the names that include them. They are read for their types and constants, and are not kept. */
export async function findHeaders(
  files: FileReader,
  path: string | undefined,
  opened: ReadSymbols,
  sources: Source[],
): Promise<Map<string, Source>> {
  const [headers, tried] = [new Map<string, Source>(), new Set<string>()];
  for (let including = sources; path !== undefined && including.length > 0; ) {
    const guesses = new Map<string, string[]>();
    for (const { name: from, text = "" } of including)
      for (const [, name = ""] of text.matchAll(INCLUDE))
        if (tried.size < MAX_HEADERS && !tried.has(name)) {
          tried.add(name);
          guesses.set(name, [
            ...new Set([from.replace(/[^/]*$/, "") + name, name, `include/${name}`, `src/${name}`]),
          ]);
        }
    const found = await firstFound(files, path, opened, guesses);
    for (const [name, header] of found) headers.set(name, header);
    including = [...found.values()];
  }
  return headers;
}
