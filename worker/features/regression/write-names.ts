/** How a captured file names what it reads and pokes, so that it follows the next build. */
import { splitAddress } from "../../base/expressions/address.ts";
import type { CType, TypeRef } from "../../base/expressions/c-types.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Bus } from "../../base/memory/bus.ts";
import type { SymbolTable } from "../../engine/symbols/symbol-table.ts";
import { followedText, type KnownSymbol } from "../../engine/symbols/variables.ts";
import { type Declaration, namesOf } from "../../formats/c-declarations/declaration.ts";
import { typeCopier } from "../../formats/c-declarations/type-table.ts";
import type { Scenario, Written, WrittenStep } from "./format.ts";

const wordsIn = (text: string): string[] => text.match(/[A-Za-z_]\w*/g) ?? [];

/** Finds the declarations, and the types of the build, that some words lead to. */
function typesBehind(
  { types }: SymbolTable,
  texts: string[],
): { declarations: string[]; recorded: TypeRef[] } {
  const words = new Set(texts.flatMap(wordsIn));
  const needed = new Set<Declaration>();
  const ordered = types.inOrder().filter((each) => !types.isRedundant(each));
  // The loop also reaches the words that it adds.
  for (const word of words)
    for (const declaration of ordered) {
      if (!namesOf(declaration).some((name) => name === word || name.endsWith(` ${word}`))) continue;
      needed.add(declaration);
      for (const used of wordsIn(declaration.source)) words.add(used);
    }
  return {
    declarations: ordered.filter((each) => needed.has(each)).map(({ source }) => source),
    recorded: [...words].flatMap((word) => types.recordedBehind(word)),
  };
}

/** `linked` has the symbols of the build that the file then depends on, and `recorded` its types. */
export function writeNames(symbols: SymbolTable, names: string[]) {
  const variables: Scenario["variables"] = {};
  const linked: KnownSymbol[] = [];
  const others: string[] = [];
  for (const text of names.filter((name) => name !== "frame")) {
    const symbol = symbols.rootOf(text)?.symbol;
    const own = symbols.given.find(({ name }) => name === symbol?.name);
    if (!symbol || symbol.isRegister) others.push(text);
    if (symbol && !own) linked.push(symbol);
    if (!symbol || !own) continue;
    const { name, follows, type, declaredAs, endian, mask } = own;
    const address = follows ? followedText(follows) : formatAddress(symbol.address);
    variables[name] = { address, type: type ?? declaredAs, endian, mask };
    if (declaredAs !== undefined) others.push(declaredAs);
    if (follows)
      linked.push(
        symbols.linked(follows.name) ?? { name: follows.name, address: symbol.address - follows.offset },
      );
  }
  return { variables, linked, ...typesBehind(symbols, others) };
}

export function lastKnownOf(sha1: string, linked: KnownSymbol[], recorded: TypeRef[]): Written["lastKnown"] {
  const types: CType[] = [];
  const copy = typeCopier(types);
  const entries = linked.map(({ name, address, offset, isConstant, kind, type, size, romOffset, typed }) => {
    if (isConstant || offset !== undefined) return [name, { address: offset ?? address, is: "constant" }];
    const place = {
      address: formatAddress(address),
      romOffset: romOffset === undefined ? undefined : formatAddress(romOffset),
    };
    const cType = typed && copy(typed);
    return [name, { ...place, is: kind, type, size: kind === "block" ? size : undefined, cType }];
  });
  for (const type of recorded) copy(type);
  if (entries.length + types.length === 0) return undefined;
  return { sha1, symbols: Object.fromEntries(entries), types: types.length > 0 ? types : undefined };
}

/** Returns the address of a byte of RAM, or undefined if that RAM has banks, which a name cannot tell apart. */
function onlyAddressOf(bus: Bus, regionName: string, offset: number): number | undefined {
  const region = bus.regions.find(({ name, kind }) => name === regionName && kind === "ram");
  const address = region && bus.addressOf(region, offset);
  if (!region || address === undefined || typeof region.address !== "function") return address;
  // No bank of RAM is smaller than 4 KB.
  for (let other = offset % 0x1000; other < region.bytes.length; other += 0x1000)
    if (other !== offset && region.address(other) === address) return undefined;
  return address;
}

/** Rewrites a poke of a variable to use its symbol. Any other step is left as it is. */
export function namePoke(step: WrittenStep, symbols: SymbolTable, bus: Bus): WrittenStep {
  if (!("poke" in step) || step.region === undefined) return step;
  const address = onlyAddressOf(bus, step.region, Number(step.poke));
  const found = address === undefined ? undefined : symbols.labelAt(address);
  // Past the start of a label of unknown size, the byte may be anything's.
  if (!found || (found.distance > 0 && !found.item.type && found.item.kind !== "block")) return step;
  const { name } = found.item;
  const isUsable = splitAddress(name).name === name && symbols.get(name)?.address === found.item.address;
  return isUsable
    ? { ...step, poke: followedText({ name, offset: found.distance }), region: undefined }
    : step;
}

export function namesInPokes(steps: WrittenStep[]): string[] {
  return steps.flatMap((step) => ("poke" in step ? splitAddress(String(step.poke)).name : []));
}
