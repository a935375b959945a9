import { unlessRefused } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Bus } from "../../base/memory/bus.ts";
import { type KnownSymbol, readSymbol } from "../../engine/symbols/variables.ts";

/** Returns the ROM offset at an address. A register has none, nor has a bank that is switched out. */
export function romOffsetAt(bus: Bus, address: number): number | undefined {
  const span = unlessRefused(() => bus.spansAt(address, 1)[0]);
  return span?.region.name === "rom" ? span.offset : undefined;
}

export function formatOffset(romOffset: number | undefined): string | undefined {
  return romOffset === undefined ? undefined : formatAddress(romOffset);
}

export function describeSymbol(bus: Bus, symbol: KnownSymbol): Record<string, unknown> {
  const { name, address, type, romOffset, isConstant, kind, size } = symbol;
  const shown = romOffset === undefined ? undefined : romOffsetAt(bus, address);
  const isSwitchedOut = shown !== undefined && shown !== romOffset;
  return {
    name,
    address: formatAddress(address),
    romOffset: formatOffset(romOffset),
    switchedOut: isSwitchedOut || undefined,
    constant: isConstant,
    size: kind === "block" ? size : undefined,
    type,
    value:
      type && (kind === "data" || !isSwitchedOut) ? unlessRefused(() => readSymbol(bus, symbol)) : undefined,
  };
}
