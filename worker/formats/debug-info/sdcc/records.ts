/**
 * The records of `sdcc --debug`, in each object's .adb and the linker's .cdb:
 *
 *   M:main                                         the module that the next records belong to
 *   F:G$move$0_0$0({2}DF,SV:S),C,0,0,0,0,0         a function
 *   S:Lmain.move$dx$1_0$4({1}SC:S),B,1,4           a variable, with its type and its place
 *   T:Fmain$point[({0}S:S$x$0_0$0({2}SI:S),Z,0,0)] a struct or a union
 *   L:G$move$0$0:2A7                               a symbol's value, which only the linker writes
 */

export interface LinkedSymbol {
  name: string;
  /** An address, with the bank's number above it. */
  value: number;
}

/** A name is global (G), private to a file (Fmodule) or local to a function (Lmodule.function). */
export interface ScopedName {
  name: string;
  /** This is set unless the name is global. */
  module?: string | undefined;
  routine?: string | undefined;
  /** How deep its block is nested. It has two parts, as in "1_0", except in a function's symbol. */
  level: string;
  /** Blocks are numbered in the order in which they open. */
  block: number;
}

export interface RecordedType {
  size: number;
  /** The outermost part is first, as in `DA3d,DG,SI:S`. */
  chain: string;
}

type RecordedPlace =
  { kind: "static" | "port" } | { kind: "stack"; offset: number } | { kind: "registers"; names: string[] };

export interface SymbolRecord extends ScopedName, RecordedType {
  /** The name of the linker's symbol for it. */
  symbol: string;
  place: RecordedPlace;
}

export interface MemberRecord extends RecordedType {
  name: string;
  offset: number;
}

export interface FunctionRecord extends SymbolRecord {
  isInterrupt: boolean;
}

export interface Module {
  name: string;
  functions: Map<string, FunctionRecord>;
  symbols: SymbolRecord[];
  structs: Map<string, MemberRecord[]>;
}

const SCOPED_NAME = /^(?:G|F([^$]+)|L([^$]+)\.([^$.]+))\$([^$]+)\$(\w+)\$(\d{1,9})$/;
const TYPE = String.raw`\(\{(\d{1,9})\}([^()]*:[SU])\)`;
const SYMBOL = new RegExp(
  String.raw`^([SF]):([^(]+)${TYPE},(\w),\d,(-?\d{1,6})(?:,\[([a-z,]*)\])?(?:,(\d),-?\d+,\d+)?$`,
);
const STRUCT = /^T:F[^$]+\$([^[]+)\[(.*)\]$/;
const MEMBER = new RegExp(String.raw`\(\{(\d{1,9})\}S:S\$([^$]*)\$\w+\$\d+${TYPE}[^()]*\)`, "gy");
const LINKED = /^L:(\S+):([\da-f]{1,8})$/i;
const MODULE = /^M:(\S+)$/;

export function scopedNameOf(symbol: string): ScopedName | undefined {
  const [, file, routinesFile, routine, name, level = "", block] = SCOPED_NAME.exec(symbol) ?? [];
  return name ? { name, module: file ?? routinesFile, routine, level, block: Number(block) } : undefined;
}

/** The linker's symbol for a function has a level of one part. */
export const functionSymbolOf = ({ symbol }: FunctionRecord) => symbol.replace(/0_0\$0$/, "0$$0");

export function isLinked({ functions }: Module, symbols: { has(name: string): boolean }): boolean {
  return [...functions.values()].every((record) => symbols.has(functionSymbolOf(record)));
}

function placeOf(space: string | undefined, offset: number, registers = ""): RecordedPlace {
  if (space === "R") return { kind: "registers", names: registers.split(",").filter(Boolean) };
  if (space === "B") return { kind: "stack", offset };
  return { kind: space === "I" ? "port" : "static" };
}

export class Records {
  readonly modules: Module[] = [];
  readonly linked: LinkedSymbol[] = [];

  /** Returns whether the line is a whole record. */
  take(line: string): boolean {
    const [, symbol, digits = ""] = LINKED.exec(line) ?? [];
    if (symbol) this.linked.push({ name: symbol, value: Number.parseInt(digits, 16) });
    const [, name] = MODULE.exec(line) ?? [];
    if (name) this.modules.push({ name, functions: new Map(), symbols: [], structs: new Map() });
    if (symbol || name) return true;
    const module = this.modules.at(-1);
    return module !== undefined && (takeSymbol(module, line) || takeStruct(module, line));
  }
}

function takeSymbol(module: Module, line: string): boolean {
  const [, kind, symbol = "", size, chain = "", space, offset, registers, interrupt] =
    SYMBOL.exec(line) ?? [];
  const named = scopedNameOf(symbol);
  if (!named) return false;
  const record = {
    ...named,
    symbol,
    size: Number(size),
    chain,
    place: placeOf(space, Number(offset), registers),
  };
  if (kind === "F") module.functions.set(named.name, { ...record, isInterrupt: interrupt === "1" });
  else module.symbols.push(record);
  return true;
}

function takeStruct({ structs }: Module, line: string): boolean {
  const [, tag, list = ""] = STRUCT.exec(line) ?? [];
  const matches = [...list.matchAll(MEMBER)];
  if (!tag || matches.reduce((length, [text]) => length + text.length, 0) < list.length) return false;
  const members = matches.map(([, offset, name = "", size, chain = ""]) => ({
    name,
    offset: Number(offset),
    size: Number(size),
    chain,
  }));
  // Functions can each have a struct of one tag, and nothing says which of them a variable has.
  const isAmbiguous = structs.has(tag) && JSON.stringify(structs.get(tag)) !== JSON.stringify(members);
  structs.set(tag, isAmbiguous ? [] : members);
  return true;
}
