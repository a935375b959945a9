/** How a captured file names what it reads and pokes, so that it follows the next build. */
import { splitAddress } from "../../base/expressions/address.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Bus } from "../../base/memory/bus.ts";
import type { SymbolTable } from "../../engine/symbols/symbol-table.ts";
import type { KnownSymbol } from "../../engine/symbols/variables.ts";
import type { Scenario, Written, WrittenStep } from "./format.ts";

function withOffset(name: string, offset: number): string {
  return offset === 0 ? name : `${name}${offset > 0 ? "+" : ""}${offset}`;
}

/** `linked` has the symbols of the build that the file then depends on. */
export function writeNames(
  symbols: SymbolTable,
  names: string[],
): { variables: Scenario["variables"]; linked: KnownSymbol[] } {
  const variables: Scenario["variables"] = {};
  const linked: KnownSymbol[] = [];
  for (const symbol of names.flatMap((name) => (name === "frame" ? [] : (symbols.get(name) ?? [])))) {
    const own = symbols.given.find(({ name }) => name === symbol.name);
    if (!own) {
      linked.push(symbol);
      continue;
    }
    const { name, follows, type, endian, mask } = own;
    const address = follows ? withOffset(follows.name, follows.offset) : formatAddress(symbol.address);
    variables[name] = { address, type, endian, mask };
    if (follows)
      linked.push(
        symbols.linked(follows.name) ?? { name: follows.name, address: symbol.address - follows.offset },
      );
  }
  return { variables, linked };
}

export function lastKnownOf(sha1: string, linked: KnownSymbol[]): Written["lastKnown"] {
  const entries = linked.map(({ name, address, offset, isConstant, kind, type, size, romOffset }) => {
    if (isConstant || offset !== undefined) return [name, { address: offset ?? address, is: "constant" }];
    const place = {
      address: formatAddress(address),
      romOffset: romOffset === undefined ? undefined : formatAddress(romOffset),
    };
    return [name, { ...place, is: kind, type, size: kind === "block" ? size : undefined }];
  });
  return entries.length > 0 ? { sha1, symbols: Object.fromEntries(entries) } : undefined;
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
  return isUsable ? { ...step, poke: withOffset(name, found.distance), region: undefined } : step;
}

export function namesInPokes(steps: WrittenStep[]): string[] {
  return steps.flatMap((step) => ("poke" in step ? splitAddress(String(step.poke)).name : []));
}
