/** Matches an ELF file's symbols to what its DWARF describes, and gives them the names that the source uses. */

import type { CType } from "../../base/expressions/c-types.ts";
import { plainType, sizeOf } from "../../base/expressions/type-names.ts";
import type { Global } from "../debug-info/dwarf/globals.ts";
import { type ElfSymbol, STT_FUNC, STT_OBJECT } from "../programs/elf.ts";
import { dataOfType, moduleName } from "./format.ts";
import { type Label, NUMBERED_STATIC } from "./symbol-file.ts";

/** More than this share an address only where the linker dropped them. */
const MAX_AT_ADDRESS = 64;

/** GCC adds to a name after a dot, as in `timer.lto_priv.0`, and C++ puts its length before it, as in `_ZL5timer`. */
function isSpellingOf(symbol: string, { name }: Global): boolean {
  const own = name.split("::").at(-1) ?? "";
  return symbol.startsWith("_Z") ? symbol.includes(own.length + own) : symbol.split(".")[0] === own;
}

export function matchGlobals(
  symbols: ElfSymbol[],
  globals: Global[],
  table: CType[],
): Map<ElfSymbol, Global> {
  const byAddress = new Map<number, Global[]>();
  for (const global of globals) {
    const sharing = byAddress.get(global.address) ?? [];
    if (sharing.length < MAX_AT_ADDRESS) byAddress.set(global.address, [...sharing, global]);
  }
  const matches = new Map<ElfSymbol, Global>();
  for (const symbol of symbols) {
    const fitting = (byAddress.get(symbol.value) ?? []).filter(({ type: id }) => {
      if (id === undefined) return symbol.type === STT_FUNC;
      // A struct that ends with an array of no length can be initialised with more than its size.
      return symbol.type === STT_OBJECT && (sizeOf({ table, id }) ?? 0) <= symbol.size;
    });
    // An `asm` label gives a variable another name altogether.
    const isRenamed = ({ type: id }: Global) =>
      id !== undefined && fitting.length === 1 && symbol.value !== 0 && sizeOf({ table, id }) === symbol.size;
    const match = fitting.find((global) => isSpellingOf(symbol.name, global)) ?? fitting.find(isRenamed);
    if (match) matches.set(symbol, match);
  }
  return matches;
}

export function typedData(size: number, table: CType[], id: number): Partial<Label> {
  const type = plainType({ table, id });
  const isSigned = type.kind === "pointer" ? false : "isSigned" in type ? type.isSigned : undefined;
  return { ...dataOfType(size, isSigned), cType: id };
}

/** GCC renumbers a function's statics in each build, as in `phase.0`. This gives them stable names. */
export function nameStatics(symbols: ElfSymbol[], matches: Map<ElfSymbol, Global>): void {
  const lasting = symbols.map((symbol) => {
    const [, plain] = (symbol.type === STT_OBJECT && NUMBERED_STATIC.exec(symbol.name)) || [];
    return plain === undefined ? symbol.name : (matches.get(symbol)?.name ?? plain);
  });
  const counts = new Map<string, number>();
  for (const name of lasting) counts.set(name, (counts.get(name) ?? 0) + 1);
  for (const [at, symbol] of symbols.entries())
    if (counts.get(lasting[at] as string) === 1) symbol.name = lasting[at] as string;
}

/** Returns a second label for each one that C++ or an optimiser renamed, unless its name would then mean two things. */
export function sourceNames(labels: Label[], described: Map<Label, Global>): Label[] {
  const aliases = [...described]
    .filter(([label, global]) => label.name !== global.name && isSpellingOf(label.name, global))
    .map(([label, { name, file }]) => ({ ...label, name, module: file && moduleName(file) }));
  const keyOf = ({ name, module }: Label) => `${module} ${name}`;
  const counts = new Map<string, number>();
  for (const key of [...labels, ...aliases].map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return aliases.filter((alias) => counts.get(keyOf(alias)) === 1);
}
