/** Finds the addresses that 6502 code puts in a pointer a byte at a time. */

import type { Decoded } from "../../formats/instructions/instruction.ts";
import { type Game, startsInstruction } from "./game.ts";
import type { Names } from "./names.ts";
import type { Pointer } from "./pointers.ts";

const LOAD = /^ld([axy]) #\$(\w\w)$/;
const STORE = /^st([axy]) \$\w+$/;

/**
 * Looks for two constants that the four instructions from `offset` store side by side, and gives each load's half. They
 * could be any number, so the place that they make must also have been read in play, or be a routine.
 */
export function splitAddressAt({ program, map }: Game, names: Names, offset: number): [number, Pointer][] {
  const loaded = new Map<string | undefined, { offset: number; value: number }>();
  const stored: { offset: number; value: number; address: number }[] = [];
  for (let [at, count] = [offset, 0]; count < 4; count++) {
    if (!startsInstruction(program, at)) return [];
    const { text, length, operand = 0 } = program.instructionAt(at) as Decoded;
    const [, register, digits] = LOAD.exec(text) ?? [];
    const source = digits ? undefined : loaded.get(STORE.exec(text)?.[1]);
    if (digits) loaded.set(register, { offset: at, value: Number.parseInt(digits, 16) });
    else if (source) stored.push({ ...source, address: operand });
    else return [];
    at += length;
  }
  const [low, high] = stored.sort((a, b) => a.address - b.address);
  if (!low || !high || low.offset === high.offset || high.address !== low.address + 1) return [];
  const address = high.value * 256 + low.value;
  const section = names.sectionAt(offset);
  const within = address - section.address;
  const romOffset = within >= 0 && within < section.length ? section.offset + within : map.offsetOf(address);
  if (romOffset === undefined || !(program.kindAt(romOffset) === "data" || program.isRoutine(romOffset)))
    return [];
  const half = { size: 1, place: { address, romOffset }, bias: 0 };
  return [
    [low.offset, { kind: "low", ...half }],
    [high.offset, { kind: "high", ...half }],
  ];
}
