/** Recognises the data that stands for an address: vectors, entries of tables, and the ARM's literals. */

import { signed } from "../../formats/instructions/reader.ts";
import type { Place, Reference } from "../analysis/program.ts";
import { type Game, numberAt } from "./game.ts";

export type Pointer = { size: number; place: Place } & (
  | { kind: "address" }
  /** The place's distance from the offset `base`, in `unit`s. */
  | { kind: "distance"; base: number; unit: number }
  /** One byte of a 16-bit address, to which `bias` was added. */
  | { kind: "low" | "high"; bias: number }
);

/** A table for the 6502's RTS holds each address less one, and the address of Thumb code is odd. */
const BIASES = [0, -1, 1];
/** A table's distances count from a place that is at most this far before an entry. */
const FARTHEST_BASE = 0x400;

/** Works out how an entry's bytes give its place. */
export function pointerOf(game: Game, { from, to: place, size }: Reference): Pointer | undefined {
  const value = numberAt(game, from, size);
  const modulus = 2 ** Math.min(8 * size, game.set === "68000" ? 24 : 32);
  if (size > 1 && BIASES.some((bias) => (place.address + bias) % modulus === value % modulus))
    return { kind: "address", size, place };
  if (game.set === "68000" || game.set === "arm") {
    const bases = [1, 2].flatMap((unit) =>
      [signed(value, 8 * size), ...(size === 1 ? [value] : [])].map((distance) => ({
        unit,
        base: (place.romOffset ?? -1) - unit * distance,
      })),
    );
    const found = bases.find(({ base }) => base >= Math.max(0, from - FARTHEST_BASE) && base <= from);
    return found && { kind: "distance", size, place, ...found };
  }
  if (size > 1) return undefined;
  for (const bias of [0, -1]) {
    if (((place.address + bias) & 0xff) === value) return { kind: "low", size: 1, place, bias };
    if ((((place.address + bias) >> 8) & 0xff) === value) return { kind: "high", size: 1, place, bias };
  }
  return undefined;
}

/** A word that code loads from a literal pool is a pointer if it leads into the ROM or to a variable. */
export function literalAt(game: Game, offset: number): Pointer {
  const { map, program } = game;
  const value = numberAt(game, offset, 4);
  const romOffset = map.isRom(value) ? map.offsetOf(value) : undefined;
  const thumb =
    romOffset !== undefined && value % 2 === 1 && program.instructionAt(romOffset - 1)?.mode.thumb ? 1 : 0;
  const place = {
    address: value - thumb,
    romOffset: romOffset === undefined ? undefined : romOffset - thumb,
  };
  return { kind: "address", size: 4, place };
}
