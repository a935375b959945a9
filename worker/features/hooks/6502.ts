/** Hooks on the 6502, the 65C02 and the HuC6280. */

import type { Decoded } from "../../formats/instructions/instruction.ts";
import { hex } from "../../formats/instructions/reader.ts";
import { type Effects, MAY_READ_ON, type Move, type Trampoline, unmovable, writesOf } from "./trampoline.ts";

const STACKED: Record<string, string> = { p: "flags", b: "db", k: "pb" };

const WRITES: [RegExp, string][] = [
  [/^(lda|adc|sbc|and|ora|eor|t[xy]a|t[ds]c|xba|tma|cla|sa[xy]$|mv[np]|lax|\w+ a$)/, "a"],
  [/^(ldx|inx|dex|t[asy]x|clx|sax$|sxy|mv[np]|lax|axs)/, "x"],
  [/^(ldy|iny|dey|t[ax]y|cly|say|sxy|mv[np])/, "y"],
  [/^t[xc]s/, "sp"],
  [/^tcd/, "d"],
  [/^mv[np]/, "db"],
  [
    /^(?!st|j|b[^i]|nop|rt[sl]|t[xc]s|pe|cl[axy]|sa[xy]|sxy|cs[lh]|tam|tma|t[id][idna]|tai|[rs]mb|mv|wai)/,
    "flags",
  ],
];

export function effects(text: string): Effects {
  const [, way, letter = ""] = /^p([hl])(\w)$/.exec(text) ?? [];
  const stacked = [STACKED[letter] ?? letter];
  if (way === "h") return { pushes: stacked };
  return way ? { writes: ["flags"], pulls: stacked } : { writes: writesOf(WRITES, text) };
}

/** The assembler's `jeq` and its kin are the branches that reach anywhere. */
export function longBranch({ text }: Decoded, target: string): string[] {
  return [text.replace(/^b/, "j").replace(/\S+$/, () => target)];
}

/** Calls a routine so that it finds `end` as its return address. Only stores can put a number on the stack unseen. */
function callFrom(end: number, target: string, stack: number): string[] {
  const [high, low] = [(end - 1) >> 8, (end - 1) & 0xff];
  return [
    ...["pha", "pha", "php", "pha", "txa", "pha", "tsx"],
    ...[`lda #${high}`, `sta ${hex(stack + 5, 4)},x`, `lda #${low}`, `sta ${hex(stack + 4, 4)},x`],
    ...["pla", "tax", "pla", "plp", `jmp ${target}`],
  ];
}

function trampolineOf(stack: number): Trampoline {
  const jumpTo = (address: number) => [`jmp ${hex(address, 4)}`];
  return {
    alignment: 1,
    jumps: () => [{ length: 3, reaches: () => true, source: jumpTo }],
    jumpBack: jumpTo,
    move(line: Decoded, { target, end, returnsPlainly }: Move) {
      if (line.flow === "branch") return longBranch(line, target);
      if (line.target === undefined) {
        if (line.flow === "call" && !returnsPlainly) throw unmovable(line, MAY_READ_ON);
        return undefined;
      }
      if (line.flow === "jump") return [`jmp ${target}`];
      return returnsPlainly || end === undefined ? [`jsr ${target}`] : callFrom(end, target, stack);
    },
    bindsNext: ({ text }) => text === "set",
    // The new code starts with the game's A and flags, which saving X and Y would lose, so they are read back.
    save: () => [
      ...["php", "pha", "txa", "pha", "tya", "pha", "tsx"],
      ...[4, 3, 2].flatMap((depth) => [`lda ${hex(stack + depth, 4)},x`, depth === 2 ? "tax" : "pha"]),
      ...["pla", "plp"],
    ],
    restore: () => ["pla", "tay", "pla", "tax", "pla", "plp"],
    effects,
  };
}

const withIndexPushes = (stack: number): Trampoline => ({
  ...trampolineOf(stack),
  save: () => ["php", "pha", "phx", "phy"],
  restore: () => ["ply", "plx", "pla", "plp"],
});

export const nmos6502 = trampolineOf(0x100);
export const wdc65c02 = withIndexPushes(0x100);
export const huc6280 = withIndexPushes(0x2100);
