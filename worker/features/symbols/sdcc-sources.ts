/** Finds the sources of an SDCC build, whose symbols have only a file's name, and for assembly not even its extension. */

import { quote } from "../../base/errors.ts";
import type { FileReader } from "../../engine/media/companions.ts";
import { type Mark, marksByFile, symbolNameOf } from "../../formats/debug-info/sdcc/marks.ts";
import type { ReadSymbols } from "../../formats/symbols/read-symbols.ts";
import type { Source } from "../../formats/symbols/symbol-file.ts";
import { firstFound } from "./find-headers.ts";
import type { Gathered } from "./sdcc-files.ts";

/** The paths that a source may have, the likeliest first. Its folder is often that of its object, but under `src`. */
function guessesFor(names: string[], object = ""): string[] {
  const folders = object.split("/").slice(0, -1);
  const below = (top: string[]) => names.map((name) => [...top, name].join("/"));
  return [
    ...new Set(
      [[], ["src"], ["src", ...folders.slice(1)], folders.slice(1), folders, ["include"]].flatMap(below),
    ),
  ];
}

function namesOf({ marks, handwritten, objects }: Gathered): Map<string, string[]> {
  const names = new Map<string, string[]>();
  for (const { file, text } of marks) {
    if (names.has(file)) continue;
    const object = objects.get(file.replace(/\.c$/, ""));
    const isPath = text !== undefined || file.includes("/");
    names.set(file, isPath ? [file] : guessesFor([file, file.replaceAll("_", "-")], object));
  }
  for (const { file } of handwritten)
    if (!names.has(file))
      names.set(file, guessesFor([`${file}.s`, `${file}.asm`], objects.get(symbolNameOf(file))));
  return names;
}

/** SDCC copies each line into its assembly, but may cut it short and does not know its encoding. */
function hasChanged(lines: string[], marks: Mark[]): boolean {
  const letters = (text = "") => text.replace(/\W/g, "");
  return marks.some(
    ({ line, text }) => line > lines.length || !letters(lines[line - 1]).startsWith(letters(text)),
  );
}

/** Gives each source by the name that its marks have. */
export async function findSdccSources(
  files: FileReader,
  path: string | undefined,
  opened: ReadSymbols,
  build: Gathered,
): Promise<Map<string, Source>> {
  const names = namesOf(build);
  const sources = new Map<string, Source>([...names].map(([file, [name = file]]) => [file, { name }]));
  if (path === undefined) return sources;
  for (const [file, source] of await firstFound(files, path, opened, names)) sources.set(file, source);
  const byFile = marksByFile(build.marks);
  const marksOf = (file: string) => byFile.get(file) ?? [];
  // The headers of a library's inline functions are not expected to be at hand.
  const expected = [...sources].filter(([file]) => marksOf(file).some(({ isInlined }) => !isInlined));
  const changed = expected.filter(
    ([file, { text }]) => text !== undefined && hasChanged(text.split("\n"), marksOf(file)),
  );
  for (const [, source] of changed) source.text = undefined;
  const lacking = expected.filter(([, { text }]) => text === undefined);
  const [, example] = changed[0] ?? lacking[0] ?? [];
  const why =
    changed.length > 0 ? "has changed since the build" : "is not near the symbol file, or is too large";
  if (example)
    opened.notes.push(
      `There is no text for ${lacking.length} of ${expected.length} source files: ${quote(example.name)} ${why}.`,
    );
  return sources;
}
