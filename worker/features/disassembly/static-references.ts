/** Finds the references to one byte in the analysed program, through its mirrors and through indexes. */

import type { Emulator } from "../../engine/emulator/emulator.ts";
import type { Place, Reference } from "../analysis/program.ts";
import { identityOf, isMemory } from "../debugger/identity.ts";
import type { NamedProgram } from "./named-program.ts";

/** A reference, and how far before the wanted byte its address is. */
export interface Match extends Reference {
  distance: number;
}

/** An index of eight bits reaches this far. */
const INDEX_REACH = 0xff;

function inRom({ program }: NamedProgram, { address, romOffset }: Place, reach: number): Match[] {
  if (romOffset === undefined) return [];
  const start = Math.max(0, romOffset - reach);
  const own = program.addressOf(romOffset) ?? address;
  return program.referencesInto(start, romOffset - start + 1).map((reference) => {
    const { to } = reference;
    return {
      ...reference,
      distance: to.romOffset === undefined ? (own - to.address) & 0xfff : romOffset - to.romOffset,
    };
  });
}

function outsideRom(
  { program, code }: NamedProgram,
  emulator: Emulator,
  wanted: number,
  reach: number,
): Match[] {
  const { bus } = emulator;
  const target = bus.find(wanted);
  const identity = (address: number, on: "read" | "write") =>
    identityOf(code.instrumentation, emulator, address, on);
  // A 65816's listing shows only 16 bits of an operand. If those lead nowhere in bank 0, any data bank will do.
  const isBare = code.addressMap.hasLongAddresses && wanted <= 0xffff && !target && !code.nameAt(wanted);
  const distanceOf = (address: number, on: "read" | "write") => {
    if (isBare) return (address & 0xffff) === wanted ? 0 : -1;
    const found = bus.find(address);
    if (isMemory(target?.region, on))
      return target && found?.region.name === target.region.name ? target.offset - found.offset : -1;
    // A wide access covers the registers that follow.
    return [0, 1, 2, 3].findIndex((distance) => identity(address + distance, on) === identity(wanted, on));
  };
  const isInReach = (distance: number) => distance >= 0 && distance <= reach;
  const inAnyBank = (address: number) =>
    code.addressMap.hasLongAddresses ? (wanted - address) & 0xffff : -1;
  const candidates = program.referencesOutsideRom((address) =>
    [distanceOf(address, "read"), distanceOf(address, "write"), inAnyBank(address)].some(isInReach),
  );
  return candidates.flatMap((reference) => {
    const { to, kind, isBankUnknown } = reference;
    if (isBankUnknown && target?.region.kind === "rom") return [];
    const distance = isBankUnknown
      ? inAnyBank(to.address)
      : distanceOf(to.address, kind === "write" ? kind : "read");
    const isRegister = !isMemory(target?.region, kind === "write" ? kind : "read");
    return isInReach(distance) && !(isRegister && distance >= Math.max(reference.size, 1))
      ? { ...reference, distance }
      : [];
  });
}

/**
 * A byte inside a table is reached by whatever indexes the table. Where no symbol says where that starts, it is taken
 * to start at the nearest address before the byte that code indexes.
 */
export function referencesTo(named: NamedProgram, emulator: Emulator, place: Place): Match[] {
  const { symbols } = named.code;
  const label = symbols.labelAt(place.address, place.romOffset);
  const isSized =
    label?.item.size !== undefined && label.item.kind !== undefined && label.item.kind !== "code";
  const reach = isSized ? Math.max(label.distance, 3) : INDEX_REACH;
  const near = [...inRom(named, place, reach), ...outsideRom(named, emulator, place.address, reach)];
  const isCode =
    place.romOffset !== undefined && named.routines.instructionAround(place.romOffset) !== undefined;
  // The ARM's pointers to Thumb code have their lowest bit set.
  const thumbPointers =
    isCode && named.program.instructionAt(place.romOffset as number)?.mode.thumb
      ? named.program
          .referencesInto((place.romOffset as number) + 1, 1)
          .map((reference) => ({ ...reference, distance: 0 }))
      : [];
  const nearest = near.reduce(
    (least, { isIndexed, distance }) => (isIndexed ? Math.min(least, distance) : least),
    reach,
  );
  const isInTable = ({ isIndexed, kind, distance }: Match) =>
    isSized
      ? (isIndexed || kind === "address") && distance <= label.distance
      : isIndexed && distance === nearest;
  const covers = ({ kind, distance, size }: Match) =>
    distance === 0 || ((kind === "read" || kind === "write") && distance < size);
  return [...near.filter((match) => covers(match) || (!isCode && isInTable(match))), ...thumbPointers];
}
