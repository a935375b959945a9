import type { RomPlace } from "../../../worker/features/patching/places.ts";

/** Describes a place in the ROM, such as "$C06C in bank 1, reset+4". */
export function describePlace({ address, bank, part, symbol }: RomPlace): string {
  if (address === undefined) return part ?? "";
  return `$${bare(address)}${bank === undefined ? "" : ` in bank ${bank}`}${symbol ? `, ${symbol}` : ""}`;
}

export function bare(number: string): string {
  return number.replace("0x", "");
}

export function spaced(hex: string): string {
  return hex.replace(/..(?=.)/g, "$& ");
}
