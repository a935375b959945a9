/** Divides a ROM into the stretches that the CPU sees in one piece. */

import { hexDigits } from "../../base/hex.ts";
import type { Section } from "./dialects/dialect.ts";
import { type Game, startsInstruction } from "./game.ts";

/** No source file covers more. */
const LARGEST = 0x10000;
/** No mapper's window is smaller, and most have at least the second size. */
const [PAGE, USUAL_WINDOW] = [0x400, 0x2000];

/** `shift` is what to add to an offset to get its address. */
interface Stretch {
  offset: number;
  end: number;
  shift: number | undefined;
}

function usualShift({ map }: Game, offset: number): number | undefined {
  const address = map.addressOf(offset);
  return address === undefined ? undefined : address - offset;
}

/** Finds where the bank, or the part of the file, that starts at an offset ends. */
function endOfBank(game: Game, start: number): number {
  const { map, parts, program } = game;
  const edges = Object.values(parts).flatMap(({ offset, length }) => [offset, offset + length]);
  const limit = Math.min(start + LARGEST, program.rom.length, ...edges.filter((edge) => edge > start));
  const [shift, bank] = [usualShift(game, start), map.bankOf(start)];
  const isSame = (offset: number) =>
    offset < limit && usualShift(game, offset) === shift && map.bankOf(offset) === bank;
  let last = start;
  for (let step = PAGE; step >= 1; step /= 2) while (isSame(last + step)) last += step;
  return last + 1;
}

/** Follows where the code has run, in a part of the file that has no address until a program loads it. */
function byLoadAddress({ program }: Game, start: number, end: number): Stretch[] {
  const stretches: Stretch[] = [];
  let last: Stretch = { offset: start, end, shift: undefined };
  const begin = (offset: number, shift: number | undefined) => {
    if (offset > last.offset) stretches.push({ ...last, end: offset });
    last = { offset, end, shift };
  };
  for (let offset = start; offset < end; offset++) {
    if (last.shift !== undefined && offset + last.shift >= LARGEST) begin(offset, undefined);
    const address = startsInstruction(program, offset) ? program.addressOf(offset) : undefined;
    if (address !== undefined && address - offset !== last.shift) begin(offset, address - offset);
  }
  return [...stretches, last];
}

/** Puts each window of a bank where its code is. Code that was copied to RAM does not count. */
function byWindow(game: Game, start: number, end: number, usual: number, likely: number): Stretch[] {
  const { program, map } = game;
  const stretches: Stretch[] = [];
  for (let offset = start; offset < end; offset += USUAL_WINDOW) {
    const windowEnd = Math.min(offset + USUAL_WINDOW, end);
    const shiftAt = (at: number) => {
      const address = program.addressOf(at);
      const isMirror =
        address !== undefined && map.isRom(address) && !((address ^ (at + usual)) & ~map.mirrorLines);
      return isMirror ? address - at : undefined;
    };
    const votes = new Map<number | undefined, number>();
    for (let at = offset; at < windowEnd; at++) {
      const shift = startsInstruction(program, at) ? shiftAt(at) : undefined;
      if (shift !== undefined) votes.set(shift, (votes.get(shift) ?? 0) + 1);
    }
    const [[shift] = [undefined]] = [...votes].sort(([, a], [, b]) => b - a);
    stretches.push({ offset, end: windowEnd, shift });
  }
  // A window with no code goes with the rest of its bank, if that leaves it in ROM.
  const known = stretches.find(({ shift }) => shift !== undefined)?.shift ?? likely;
  const joined: Stretch[] = [];
  for (const stretch of stretches) {
    const last = joined.at(-1);
    const near = last?.shift ?? known;
    const isMirror = !(((stretch.offset + near) ^ (stretch.offset + usual)) & ~map.mirrorLines);
    const shift = stretch.shift ?? (isMirror && map.isRom(stretch.offset + near) ? near : usual);
    if (last?.shift === shift) last.end = stretch.end;
    else joined.push({ ...stretch, shift });
  }
  return joined;
}

/** Cuts a ROM that has one run of addresses between instructions. A stretch with no code joins the one before. */
function linearStretches(game: Game): Stretch[] {
  const { program } = game;
  const { length } = program.rom;
  const stretches: Stretch[] = [];
  let hadCode = true;
  for (let offset = 0; offset < length; ) {
    let end = Math.min(offset - (offset % LARGEST) + LARGEST, length);
    while (end < length && program.kindAt(end) === "operand") end++;
    let hasCode = false;
    for (let at = offset; at < end && !hasCode; at += 2) hasCode = startsInstruction(program, at);
    if (hasCode || hadCode) stretches.push({ offset, end, shift: usualShift(game, 0) });
    else (stretches.at(-1) as Stretch).end = end;
    [offset, hadCode] = [end, hasCode];
  }
  return stretches;
}

async function bankedStretches(game: Game): Promise<Stretch[]> {
  const stretches: Stretch[] = [];
  // Where the bank is part of the address, a program keeps to one mirror of the ROM.
  let mirror = 0;
  for (let start = 0; start < game.program.rom.length; ) {
    const [end, usual] = [endOfBank(game, start), usualShift(game, start)];
    stretches.push(
      ...(usual === undefined
        ? byLoadAddress(game, start, end)
        : byWindow(game, start, end, usual, usual + mirror)),
    );
    if (game.map.hasLongAddresses) mirror = (stretches.at(-1)?.shift ?? 0) - (usual ?? 0);
    start = end;
    await game.pause();
  }
  return stretches;
}

export async function sectionsOf(game: Game, isLinear: boolean): Promise<Section[]> {
  const stretches = isLinear ? linearStretches(game) : await bankedStretches(game);
  const taken = new Set<string>();
  return stretches.map(({ offset, end, shift }) => {
    const address = shift === undefined ? 0 : offset + shift;
    const bank = isLinear || shift === undefined ? undefined : game.map.bankOf(offset, address);
    const [part = "rom"] =
      Object.entries(game.parts).find(
        ([, one]) => offset >= one.offset && offset < one.offset + one.length,
      ) ?? [];
    const plain = bank === undefined ? part : `bank_${hexDigits(bank)}`;
    const name = plain === "rom" || taken.has(plain) ? `${plain}_${hexDigits(offset, 6)}` : plain;
    taken.add(name);
    return { name, offset, length: end - offset, address, hasAddress: shift !== undefined, bank };
  });
}
