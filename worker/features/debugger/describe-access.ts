import { formatAddress } from "../../base/hex.ts";
import type { Access, Datum } from "./accesses.ts";
import type { Debugger } from "./debugger.ts";

/** It includes the bank or the region where the address alone does not say which byte it was. */
function describeDatum(
  { code, timeline }: Debugger,
  { first, length, value }: Datum,
): Record<string, unknown> {
  const { address, found, port, target } = first;
  const memory = port === undefined ? found : undefined;
  const romOffset = memory?.region.name === "rom" ? memory.offset : undefined;
  const isBanked = romOffset === undefined && typeof memory?.region.address === "function";
  const inRegion = address === undefined || isBanked ? found : undefined;
  const name = address === undefined ? undefined : code.nameAt(address, target.on === "read", romOffset);
  const bits = 8 * length;
  const member =
    address === undefined || !memory ? undefined : timeline.symbols.partAt(address, length, romOffset);
  const type = member ? member.type : timeline.symbols.get(name ?? "")?.type;
  const isNegative = (value ?? 0) >= 2 ** (bits - 1) && type === `s${bits}`;
  return {
    address: address === undefined ? undefined : formatAddress(address),
    name,
    member: member?.name,
    region: inRegion?.region.name,
    offset: inRegion && formatAddress(inRegion.offset),
    dataBank: romOffset === undefined ? undefined : code.bankOf(romOffset, address),
    dataRomOffset: romOffset === undefined ? undefined : formatAddress(romOffset),
    length: length > 1 ? length : undefined,
    value: value ?? null,
    signed: isNegative ? (value as number) - 2 ** bits : undefined,
  };
}

export function describeAccess(
  debug: Debugger,
  { target, by, via, shown }: Access,
  datum = shown,
): Record<string, unknown> {
  return {
    on: target.on,
    via,
    ...(by ? debug.code.place(by) : { pc: null }),
    instruction: by?.text ?? null,
    ...describeDatum(debug, datum),
  };
}
