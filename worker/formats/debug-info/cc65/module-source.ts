/** Reads a module's C source in each way that its compiler may have read it, and keeps the ways that fit the build. */
import type { TypeRef } from "../../../base/expressions/c-types.ts";
import { plainType, sizeOf } from "../../../base/expressions/type-names.ts";
import { UNKNOWN_TEXT } from "../../c-declarations/conditionals.ts";
import { DIALECTS, type Dialect, otherCompilers } from "../../c-declarations/dialects.ts";
import { preprocess } from "../../c-declarations/preprocess.ts";
import { CSyntaxError, type Token } from "../../c-declarations/tokens.ts";
import { TypeTable } from "../../c-declarations/type-table.ts";
import type { CompiledModule, Version } from "./modules.ts";
import { type Outline, readOutline } from "./outline.ts";
import type { Fields } from "./records.ts";

export type TextOf = (file: Fields) => string | undefined;

export interface ModuleSource {
  tokens: Token[];
  fileOf(token: Token): Fields | undefined;
  mentionsSignedChars: boolean;
}

/** Versions after 2.19 have short enums, and lay bit fields out more tightly. */
export const VERSIONS = {
  released: DIALECTS.cc65,
  later: { ...DIALECTS.cc65, hasShortEnums: true, bitFields: "withinType", signedBitFields: "explicit" },
} satisfies Record<Version, Dialect>;

/** The types of cc65's own headers that games use, other than those that need no declaration. */
const SYSTEM_HEADERS: Record<string, string> = { "stdarg.h": "typedef unsigned char *va_list;" };

const slashed = (path = "") => `/${path.replaceAll("\\", "/").replace(/^(\.\.?\/)+/, "")}`;

/** Returns undefined if the C file is not at hand, or if its braces cannot be followed. */
export function preprocessModule(
  { files, functions }: CompiledModule,
  textOf: TextOf,
): ModuleSource | undefined {
  const named = (name: string) => {
    const [file, ...others] = files.filter((each) => slashed(each.name).endsWith(slashed(name)));
    return others.length === 0 ? file : undefined;
  };
  const texts = files.map((file) => textOf(file) ?? "");
  const included = texts.flatMap((text) =>
    [...text.matchAll(/#\s*include\s*"([^"\n]+\.c)"/gi)].map(([, name = ""]) => named(name)),
  );
  const [root, ...otherRoots] = files.filter(
    (file) => /\.c$/i.test(file.name ?? "") && !included.includes(file),
  );
  const text = root && otherRoots.length === 0 ? textOf(root) : undefined;
  if (text === undefined) return undefined;
  const fileNamed = (name: string | undefined) => (name === undefined ? root : named(name));
  const spans = functions.flatMap(({ rows }) => rows.map(({ span }) => span));
  try {
    const { tokens } = preprocess(text, {
      include(name) {
        const file = named(name);
        return file ? textOf(file) : Object.hasOwn(SYSTEM_HEADERS, name) ? SYSTEM_HEADERS[name] : undefined;
      },
      // The value of the first is the compiler's version.
      macros: { __CC65__: UNKNOWN_TEXT, "_Pragma(text)": "" },
      build: {
        absentMacros: [...otherCompilers(DIALECTS.cc65), "SDCC"],
        hasCode(name, from, to) {
          const file = fileNamed(name);
          return spans.some((span) => span.line > from && span.line < to && span.file === file);
        },
      },
    });
    const mentionsSignedChars = texts.some((each) => /pragma\W+signed-?chars/i.test(each));
    return { tokens, fileOf: ({ file }) => fileNamed(file), mentionsSignedChars };
  } catch (error) {
    if (error instanceof CSyntaxError) return undefined;
    throw error;
  }
}

/** Returns one outline, and a second if a pragma may have changed the sign of `char`. */
export function outlinesOf({ tokens, mentionsSignedChars }: ModuleSource, dialect: Dialect): Outline[] {
  const dialects = mentionsSignedChars ? [dialect, { ...dialect, isCharSigned: true }] : [dialect];
  return dialects.map((each) => readOutline(tokens, new TypeTable(each)));
}

/** A struct that ends in an array with no length may be given more bytes than its own. */
export function fitsSize(ref: TypeRef, bytes: number | undefined): boolean {
  const [type, size] = [plainType(ref), sizeOf(ref)];
  if (bytes === undefined) return true;
  if (size === undefined)
    return type.kind !== "array" || bytes % (sizeOf({ ...ref, id: type.of }) || 1) === 0;
  const last = type.kind === "struct" ? type.members.at(-1) : undefined;
  return (
    bytes === size || (last !== undefined && bytes > size && sizeOf({ ...ref, id: last.type }) === undefined)
  );
}

/** Returns the name of a variable whose declaration has another size than the build gave it. */
export function firstMisfit(
  { data, functions }: CompiledModule,
  { table, variables, functions: defined }: Outline,
): string | undefined {
  const misfit = variables.find(({ name, type }) => !fitsSize(table.ref(type), data.get(name)?.size));
  if (misfit) return misfit.name;
  for (const { routine, slots } of functions) {
    const source = defined.get(routine.name);
    const declared = source ? [...source.parameters, ...source.body.variables] : [];
    for (const { name, size } of slots) {
      const variable = declared.find((each) => each?.name === name);
      if (variable && !fitsSize(table.ref(variable.type), size)) return name;
    }
  }
  return undefined;
}

/** Compares two readings of one type, with all the types that it names. */
export function isSameType(a: TypeRef, b: TypeRef): boolean {
  const compared = new Set<string>();
  const pending = [[a.id, b.id]];
  for (const [left = -1, right = -1] of pending) {
    if (compared.has(`${left} ${right}`)) continue;
    compared.add(`${left} ${right}`);
    const [leftText, rightText] = [a.table[left], b.table[right]].map((type) => {
      const ids: number[] = [];
      const text = JSON.stringify(type, (key, value) =>
        /^(to|of|type)$/.test(key) ? void ids.push(value) : value,
      );
      return { text, ids };
    });
    if (leftText?.text !== rightText?.text) return false;
    for (const [at, id] of leftText?.ids.entries() ?? []) pending.push([id, rightText?.ids[at] ?? -1]);
  }
  return true;
}
