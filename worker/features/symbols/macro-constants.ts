/** Reads the `#define` constants of a build from its sources, because compilers do not record them. */
import { unlessRefused } from "../../base/errors.ts";
import type { CType } from "../../base/expressions/c-types.ts";
import { limits } from "../../base/limits.ts";
import type { FileReader } from "../../engine/media/companions.ts";
import { KnownTypes } from "../../engine/symbols/known-types.ts";
import { UNKNOWN_TEXT } from "../../formats/c-declarations/conditionals.ts";
import { type Dialect, otherCompilers } from "../../formats/c-declarations/dialects.ts";
import { wholeNumberOf } from "../../formats/c-declarations/parse-declarations.ts";
import { type Preprocessed, preprocess } from "../../formats/c-declarations/preprocess.ts";
import { CSyntaxError, type Token } from "../../formats/c-declarations/tokens.ts";
import type { TypeTable } from "../../formats/c-declarations/type-table.ts";
import type { ReadSymbols } from "../../formats/symbols/read-symbols.ts";
import type { Source, SymbolFile } from "../../formats/symbols/symbol-file.ts";
import { findHeaders } from "./find-headers.ts";

const UNSIGNED_NUMBER = /^\d\w*u/i;

type FindHeader = (name: string) => string | undefined;

function macrosOf(
  file: SymbolFile,
  unit: Source,
  include: FindHeader,
  dialect: Dialect,
): Preprocessed["definitions"] {
  const index = file.sources.indexOf(unit);
  const lines = file.lines.filter(({ source }) => source === index);
  try {
    return preprocess(unit.text ?? "", {
      include,
      macros: Object.fromEntries(dialect.macros.map((name) => [name, UNKNOWN_TEXT])),
      build: {
        absentMacros: otherCompilers(dialect),
        hasCode: (header, from, to) =>
          header === undefined && lines.some(({ line }) => line > from && line < to),
      },
    }).definitions;
  } catch (error) {
    if (error instanceof CSyntaxError) return [];
    throw error;
  }
}

function sureValueOf(tokens: Token[], table: TypeTable): number | undefined {
  const value = unlessRefused(() => wholeNumberOf(tokens, table));
  // C would wrap `~0u` to a width that is not worked out here.
  const wraps = (value ?? 0) < 0 && tokens.some(({ text }) => UNSIGNED_NUMBER.test(text));
  return wraps ? undefined : value;
}

/** Only cc65 lists every header. Those have been checked against the build, so none is looked for again. */
function listedHeader({ sources }: SymbolFile, name: string): string | undefined {
  const ending = `/${name.replace(/^(\.\.?\/)+/, "")}`;
  const texts = new Set(
    sources.flatMap((source) => (`/${source.name}`.endsWith(ending) ? [source.text] : [])),
  );
  return texts.size === 1 ? [...texts][0] : undefined;
}

/**
 * Adds each macro that is the same whole number in every file that defines it. Each becomes an enum with no name, so
 * that it is stored, looked up and captured as the compiler's own constants are.
 */
export async function addMacroConstants(
  files: FileReader,
  path: string,
  read: ReadSymbols,
  dialect: Dialect,
): Promise<void> {
  const { file } = read;
  const units = file.sources.filter(
    ({ name, text }) =>
      /\.c$/i.test(name) && text !== undefined && text.length <= limits.declarationCharacters,
  );
  const table = new KnownTypes([file], [], dialect).innerTable();
  const values = new Map<string, number | undefined>();
  // Each folder may have its own header of one name.
  const folderOf = ({ name }: Source) => name.replace(/[^/]*$/, "");
  for (const folder of new Set(units.map(folderOf))) {
    const inFolder = units.filter((unit) => folderOf(unit) === folder);
    const headers = read.compiled ? undefined : await findHeaders(files, path, read, inFolder);
    const include = (name: string) => (headers ? headers.get(name)?.text : listedHeader(file, name));
    for (const { name, tokens } of inFolder.flatMap((unit) => macrosOf(file, unit, include, dialect))) {
      const value = sureValueOf(tokens, table);
      values.set(name.text, values.has(name.text) && values.get(name.text) !== value ? undefined : value);
    }
  }
  const constants = [...values].flatMap(([name, value]): CType[] =>
    value === undefined ? [] : [{ kind: "enum", size: 4, isSigned: value < 0, values: [{ name, value }] }],
  );
  if (constants.length > 0) file.types = [...(file.types ?? []), ...constants];
}
