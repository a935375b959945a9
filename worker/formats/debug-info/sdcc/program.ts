/** Joins SDCC's records, the linker's symbols and the source into lines, routines and the types of variables. */

import type { CType, TypeId } from "../../../base/expressions/c-types.ts";
import { sizeOf } from "../../../base/expressions/type-names.ts";
import { type Decoder, LONGEST_INSTRUCTION } from "../../instructions/instruction.ts";
import { DeclaredTypes } from "./declared-types.ts";
import { type FunctionCode, functionCodeOf, type Program } from "./function-code.ts";
import { type FileText, type FunctionText, readFileText } from "./function-text.ts";
import type { Owners } from "./late-stores.ts";
import { type Mark, marksByFile } from "./marks.ts";
import { assignedBy } from "./mentions.ts";
import {
  functionSymbolOf,
  type LinkedSymbol,
  type Module,
  type ScopedName,
  type SymbolRecord,
  scopedNameOf,
} from "./records.ts";
import { BANKED_CALL, type SdccRoutine } from "./routine.ts";
import { piecesOf, type Row, rowsOf, statementFinder } from "./rows.ts";
import { SdccTypes } from "./types.ts";
import { bodyOf, type Locals } from "./variables.ts";

export interface Build {
  symbols: LinkedSymbol[];
  modules: Module[];
  /** The starts of C lines, in the order of their code. */
  marks: Mark[];
  /** The instructions of every file that lists them. */
  instructions: Mark[];
  textOf(file: string): string | undefined;
  /** Gives a header by the name that includes it. */
  headerOf(name: string): string | undefined;
}

export interface Target {
  rom: Uint8Array;
  at(value: number): { address: number; romOffset?: number | undefined };
  decode: Decoder;
}

export interface Described {
  rows: Row[];
  routines: SdccRoutine[];
  /** The variables that have an address. */
  variables: (ScopedName & { value: number; type: TypeId })[];
  types: CType[];
}

interface FunctionSymbol extends ScopedName {
  symbol: string;
  start: number;
}

const BANK_SIZE = 0x10000;
const WIDE_RESULT = /\b(long long|u?int64_t)\b/;

/** A function's symbol has a level of one part, and an X before it marks the function's last instruction. */
export function functionsAmong(symbols: LinkedSymbol[]): FunctionSymbol[] {
  return symbols
    .flatMap(({ name, value }) => {
      const named = scopedNameOf(name);
      return named?.level === "0" ? { ...named, symbol: name, start: value } : [];
    })
    .sort((a, b) => a.start - b.start);
}

/** Returns "my_game" for `src/my-game.c`. */
const moduleOf = (file: string) => file.replace(/^.*\/|\.\w+$/g, "").replace(/\W/g, "_");

function programOf({ symbols, instructions }: Build, { rom, at: placeOf, decode }: Target): Program {
  const bytesAt = (at: number) => {
    const { romOffset } = placeOf(at);
    return romOffset === undefined ? undefined : rom.subarray(romOffset, romOffset + LONGEST_INSTRUCTION);
  };
  return {
    decode(at) {
      const bytes = bytesAt(at);
      return bytes && { ...decode(bytes, at % BANK_SIZE, {}), at };
    },
    wordAt(at) {
      const [low, high] = bytesAt(at) ?? [];
      return low === undefined || high === undefined ? undefined : low | (high << 8);
    },
    listed: new Set(instructions.map(({ at }) => at)),
    starts: new Set(symbols.filter(({ name }) => /^(_|[GFL].*\$)/.test(name)).map(({ value }) => value)),
    bankedCall: symbols.find(({ name }) => name === BANKED_CALL)?.value,
  };
}

/** The arguments are in their places by the first instruction of the body's first line. */
function prologueOf(rows: Row[], { start }: FunctionSymbol, text: FunctionText | undefined): number {
  const headerEnd = text?.header.at(-1)?.line ?? rows[0]?.line ?? 0;
  const isOneLine = (text?.statements[0]?.tokens[0]?.line ?? Infinity) <= headerEnd;
  const first = rows.find(({ line, isMidStatement }) => line > headerEnd && !isMidStatement);
  return first && !isOneLine ? first.at - start : 0;
}

class ProgramReader {
  readonly types: SdccTypes;
  readonly declared: DeclaredTypes;
  readonly values: Map<string, number>;
  readonly variables: Described["variables"];
  readonly #program: Program;
  readonly #files = new Map<string, FileText | undefined>();
  /** The module that defines each function, by the function's symbol. */
  readonly #modules = new Map<string, Module>();

  constructor(
    private readonly build: Build,
    private readonly target: Target,
  ) {
    this.types = new SdccTypes(build.modules);
    this.declared = new DeclaredTypes(this.types.table);
    for (const [file, marks] of marksByFile(build.marks)) {
      const text = /\.c$/i.test(file) ? build.textOf(file) : undefined;
      if (text !== undefined) this.declared.read(moduleOf(file), text, marks, build.headerOf);
    }
    this.values = new Map(build.symbols.map(({ name, value }) => [name, value]));
    this.#program = programOf(build, target);
    this.variables = [...this.#recorded(), ...this.#constants()];
    for (const module of build.modules)
      for (const record of module.functions.values()) this.#modules.set(functionSymbolOf(record), module);
  }

  codeOf({ symbol, start }: FunctionSymbol, next = Infinity): FunctionCode {
    const limit = Math.min(next, start - (start % BANK_SIZE) + BANK_SIZE);
    const last = this.values.get(`X${symbol}`);
    const code = functionCodeOf(this.#program, start, last, limit);
    // Code that is copied to RAM cannot be read here, so only its last instruction's start is known.
    return code.end > start || last === undefined
      ? code
      : { ...code, end: Math.max(start, Math.min(limit, last + 1)) };
  }

  /** The text counts only if it has the function where the marks say, as it may have been edited since the build. */
  sourceOf({ name }: FunctionSymbol, marks: Mark[]): { text: FunctionText; file: FileText } | undefined {
    const own = marks.filter(({ isInlined }) => !isInlined);
    const [first] = own;
    if (!first) return undefined;
    if (!this.#files.has(first.file)) {
      const source = this.build.textOf(first.file);
      this.#files.set(first.file, source === undefined ? undefined : readFileText(source));
    }
    const file = this.#files.get(first.file);
    // The closing brace of a `__naked` function has no code, and so no mark.
    const isNaked = ({ header }: FunctionText) => header.some(({ text }) => /^_*naked$/i.test(text));
    const text = file?.functions
      .get(name)
      ?.find(
        (found) =>
          own.every(
            ({ file, line }) => file === first.file && line >= found.lines.start && line <= found.lines.end,
          ) &&
          (isNaked(found) || own.some(({ line }) => line === found.lines.end)),
      );
    return file && text && { file, text };
  }

  routineOf(
    symbol: FunctionSymbol,
    code: FunctionCode,
    marks: Mark[],
  ): { rows: Row[]; routine?: SdccRoutine } {
    const { start } = symbol;
    const source = this.sourceOf(symbol, marks);
    const text = source?.text;
    const module = this.#modules.get(symbol.symbol);
    const locals = module && this.#localsOf(module, symbol.name);
    const rows = rowsOf(marks, code, text, this.#ownersIn(locals?.records ?? [], text));
    const record = module?.functions.get(symbol.name);
    if (!locals || !record) return { rows };
    const size = code.end - start;
    const header = text?.header.map(({ text }) => text).join(" ") ?? "";
    const result = header.slice(0, header.indexOf(`${symbol.name} (`));
    const hasResultPointer =
      record.chain.startsWith("DF,ST") || (record.chain.startsWith("DF,SI") && WIDE_RESULT.test(result));
    const routine = {
      ...{ compiler: "sdcc" as const, name: symbol.name, ...this.target.at(start), size },
      prologue: prologueOf(rows, symbol, text),
      body: bodyOf(locals, { start, size, rows }, source),
      frameSize: locals.records.reduce(
        (most, { place }) => Math.max(most, place.kind === "stack" ? -place.offset : 0),
        0,
      ),
      pieces: piecesOf(rows, start, text),
      loops: text?.loops ?? [],
      jumps: [...code.jumps].map(([from, to]) => ({ from: from - start, to: to.map((at) => at - start) })),
      isInterrupt: record.isInterrupt || undefined,
      hasResultPointer: hasResultPointer || undefined,
      isFastcall: /fastcall/i.test(header) || undefined,
    };
    return { rows, routine };
  }

  #localsOf(module: Module, routine: string): Locals {
    return {
      records: module.symbols.filter(
        (record) => record.routine === routine && !record.chain.startsWith("DF"),
      ),
      functions: new Set(
        module.symbols.filter(({ chain }) => chain.startsWith("DF")).map(({ name }) => name),
      ),
      typeOf: (record, line) => this.declared.refine(record, this.types.idOf(module, record), line),
      staticPlaceOf: ({ symbol }) => {
        const value = this.values.get(symbol);
        return value === undefined
          ? { kind: "missing", why: "the linker gave it no address" }
          : { kind: "static", ...this.target.at(value) };
      },
    };
  }

  /** Each file that declares a global records it. The largest record has an array's length. */
  #recorded(): Described["variables"] {
    const best = new Map<string, [Module, SymbolRecord]>();
    for (const module of this.build.modules)
      for (const record of module.symbols) {
        const isVariable =
          record.place.kind === "static" && !record.chain.startsWith("DF") && this.values.has(record.symbol);
        if (isVariable && record.size > (best.get(record.symbol)?.[1].size ?? 0))
          best.set(record.symbol, [module, record]);
      }
    return [...best.values()].map(([module, record]) => ({
      ...record,
      value: this.values.get(record.symbol) as number,
      type: this.declared.refine(record, this.types.idOf(module, record)),
    }));
  }

  /** SDCC puts constants one after another with no padding, so the room before the next symbol is one's size. */
  #constants(): Described["variables"] {
    const { symbols, modules } = this.build;
    const recorded = new Set(modules.flatMap((module) => module.symbols.map(({ symbol }) => symbol)));
    const areaEnds = symbols.flatMap(({ name, value }) =>
      name.startsWith("s__") ? value + (this.values.get(`l${name.slice(1)}`) ?? 0) : [],
    );
    // A .cdb has no symbol for the library's code, which comes before the initial values of variables.
    const ownEnds = symbols.flatMap(({ name, value }) =>
      scopedNameOf(name)?.name.startsWith("__xinit") === false ? value : [],
    );
    const others = symbols.flatMap(({ name, value }) => (/^(_[^_]|__[^_]|A\$|F)/.test(name) ? value : []));
    const ends = [...new Set([...areaEnds, ...ownEnds, ...others])].sort((a, b) => a - b);
    const [nexts, exact] = [new Map(ends.map((end, at) => [end, ends[at + 1]])), new Set(ownEnds)];
    return symbols.flatMap(({ name, value }) => {
      const named = scopedNameOf(name);
      if (!named?.level.includes("_") || recorded.has(name)) return [];
      const end = nexts.get(value) ?? Infinity;
      const isNear =
        this.target.at(value).romOffset !== undefined &&
        this.target.at(end - 1).romOffset === (this.target.at(value).romOffset ?? 0) + end - 1 - value;
      const type = this.declared.ofConstant(named, {
        bytes: end - value,
        isExact: isNear && (areaEnds.length > 0 || exact.has(end)),
      });
      return type === undefined ? [] : { ...named, value, type };
    });
  }

  #ownersIn(locals: SymbolRecord[], text: FunctionText | undefined): Owners {
    const statementOf = statementFinder(text);
    const assigned = text?.statements.map((statement) => ({
      line: statementOf(statement.tokens[0]?.line ?? 0),
      names: assignedBy(statement),
    }));
    const holds = (start: number, size: number | undefined, at: number) =>
      at >= start && at < start + (size ?? 0);
    const { table } = this.types;
    return {
      atAddress: (address) =>
        this.variables.flatMap(({ name, value, type }) =>
          value <= address && holds(value, sizeOf({ table, id: type }), address) ? name : [],
        ),
      atOffset: (offset) =>
        locals.flatMap(({ name, place, size }) =>
          place.kind === "stack" && holds(place.offset, size, offset) ? name : [],
        ),
      assignedIn: (first, last) =>
        new Set(
          assigned?.flatMap(({ line, names }) => (line >= statementOf(first) && line <= last ? names : [])),
        ),
    };
  }
}

export function describeProgram(build: Build, target: Target): Described {
  const reader = new ProgramReader(build, target);
  const functions = functionsAmong(build.symbols);
  const { marks } = build;
  let next = 0;
  const described = functions.flatMap((symbol, index) => {
    const code = reader.codeOf(symbol, functions[index + 1]?.start);
    while ((marks[next]?.at ?? Infinity) < symbol.start) next++;
    const first = next;
    while ((marks[next]?.at ?? Infinity) < code.end) next++;
    return code.end > symbol.start ? reader.routineOf(symbol, code, marks.slice(first, next)) : [];
  });
  reader.declared.addNamed();
  return {
    rows: described.flatMap(({ rows }) => rows),
    routines: described.flatMap(({ routine }) => routine ?? []),
    variables: reader.variables,
    types: reader.types.table,
  };
}
