/** Hooks on the 65816. A space in another bank is `far`, and what depends on the program's bank must be rewritten. */

import type { Decoded, Mode } from "../../formats/instructions/instruction.ts";
import { hex } from "../../formats/instructions/reader.ts";
import { effects, longBranch } from "./6502.ts";
import { MAY_READ_ON, type Move, type Trampoline, unmovable } from "./trampoline.ts";

const FLAG_M = 0x20;
const isFar = (address: number, space: number) => address >> 16 !== space >> 16;
const inBank = (address: number) => hex(address & 0xffff, 4);

/** A `jmp` keeps whichever mirror of the bank the game is running in. */
const jumpTo = (address: number, from: number) => [
  isFar(address, from) ? `jml ${hex(address, 6)}` : `jmp ${inBank(address)}`,
];

/** Pushes what a `jsl` before `end` would. No instruction pushes one byte of a constant, so stores fill in three. */
function pushLongReturn(end: number, { shortA }: Mode): string[] {
  return [
    ...["phb", "phb", "phb", "php", `rep #${FLAG_M}`, "pha"],
    ...[`lda #${inBank(end - 1)}`, "sta 4,s", `lda #${inBank((end - 1) >> 8)}`, "sta 5,s"],
    ...["pla", "plp", shortA ? ".a8" : ".a16"],
  ];
}

function moveCall(line: Decoded, { space, end, returnsPlainly }: Move): string[] | undefined {
  const { text, target, pc, mode } = line;
  const far = isFar(pc, space);
  const isLong = text.startsWith("jsl");
  if (/^(brk|cop)/.test(text) && !returnsPlainly) throw unmovable(line, MAY_READ_ON);
  if (/^(brk|cop)/.test(text) || ((returnsPlainly || end === undefined) && (isLong || !far)))
    return undefined;
  if (end === undefined || (far && target === undefined))
    throw unmovable(line, "it works only in its own bank");
  const push = `pea ${inBank(end - 1)}`;
  if (target === undefined) return [push, text.replace("jsr", "jmp")];
  if (!isLong) return [push, ...jumpTo(target, space)];
  return [...(far ? pushLongReturn(end, mode) : ["phk", push]), `jml ${hex(target, 6)}`];
}

const widths = ({ shortA, shortIndex }: Mode) => [shortA ? ".a8" : ".a16", shortIndex ? ".i8" : ".i16"];

export const wdc65816: Trampoline = {
  alignment: 1,
  jumps: ({ pc }) =>
    [false, true].map((far) => ({
      length: far ? 4 : 3,
      reaches: (space) => isFar(pc, space) === far,
      source: (space) => jumpTo(space, pc),
    })),
  jumpBack: jumpTo,
  move(line, move) {
    const { text, flow, pc, bytes } = line;
    const far = isFar(pc, move.space);
    if (flow === "call") return moveCall(line, move);
    if (text.startsWith("per")) return [`pea ${inBank(pc + 3 + (bytes[1] ?? 0) + (bytes[2] ?? 0) * 256)}`];
    if (far && /^(phk|rts|jmp \()/.test(text)) throw unmovable(line, "it works only in its own bank");
    if (line.target === undefined || text.startsWith("jml")) return undefined;
    const isLabel = !move.target.startsWith("$");
    const target = isLabel ? move.target : far ? hex(line.target, 6) : inBank(line.target);
    if (flow === "branch") return longBranch(line, target);
    return isLabel ? [`jmp ${target}`] : jumpTo(line.target, move.space);
  },
  // All 16 bits of each register are kept, and then the flags are read back so that the new code has the game's own.
  save: (mode) => [
    ...["php", "rep #$30", "pha", "phx", "phy", "phb", "phd"],
    ...["sep #$20", "lda 10,s", "pha", "lda 9,s", "plp", ...widths(mode)],
  ],
  restore: (mode) => ["rep #$30", "pld", "plb", "ply", "plx", "pla", "plp", ...widths(mode)],
  effects,
};
