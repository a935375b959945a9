/** Hooks on the 68000. `move` sets the flags, so these use `pea`, `lea`, `movea` and `movem`, which do not. */

import type { Decoded } from "../../formats/instructions/instruction.ts";
import { hex } from "../../formats/instructions/reader.ts";
import {
  type Effects,
  MAY_READ_ON,
  type Move,
  registersIn,
  type Trampoline,
  unmovable,
  writesOf,
} from "./trampoline.ts";

const ALL = "d0-d7/a0-a6";
const WORD_REACH = 0x8000;

const WRITES: [RegExp, string][] = [
  [/^(?!cmp|tst|btst|chk|pea|jmp|jsr).*[ ,]([da]\d|sp)$/, "$1"],
  [/^(?:exg|db\w+|link) ([da]\d)/, "$1"],
  [/\((a\d)\)\+/, "$1"],
  [/-\((a\d)\)/, "$1"],
  [/,\s*\((a\d)\)\+/, "$1"],
  [
    /^(?!movea|movem|movep|adda|suba|(addq|subq).*(a\d|sp)$|move\.w sr|lea|pea|exg|link|unlk|nop|j|rts|db|b(?!tst|set|clr|chg)|s(t|f|\w\w) )/,
    "flags",
  ],
];

function effects(text: string): Effects {
  const stacked = (list: string) =>
    registersIn(list).map((name) => (/^(sr|ccr)$/.test(name) ? "flags" : name));
  const writes = writesOf(WRITES, text);
  const pushed = /^move[am]?\.(?:l|w(?= sr)) ([\w/-]+), ?-\(sp\)$/.exec(text)?.[1];
  const pulled = /^move[am]?\.(?:l|w(?=.*r$)) \(sp\)\+, ?([\w/-]+)$/.exec(text)?.[1];
  if (pushed) return { writes, pushes: stacked(pushed) };
  if (pulled) return { writes, pulls: stacked(pulled) };
  const loaded = /^movem.*, ?([da]\d[\w/-]*)$/.exec(text)?.[1];
  return { writes: [...writes, ...registersIn(loaded ?? "")] };
}

const jumpTo = (target: string) => `jmp (${target}).l`;

/** An index from the program counter reaches only 127 bytes, so a spare address register takes its place. */
function moveIndexed(line: Decoded, table: string, index: string, { next, end }: Move): string[] {
  const { text, flow } = line;
  if (/\bsp\b|^movem/.test(text)) throw unmovable(line, "no register is spare to hold its table's address");
  const spare = ["a0", "a1", "a2"].find((register) => !text.includes(register));
  const borrow = [`pea (${spare})`, `lea (${table}).l, ${spare}`];
  const [indexed, giveBack] = [`0(${spare},${index})`, `movea.l (sp)+, ${spare}`];
  if (flow === "next" && !text.startsWith("pea"))
    return [...borrow, text.replace(/\$\w+\(pc,[^)]*\)/, indexed), giveBack];
  return [
    ...(flow === "call" ? [`pea (${end === undefined ? next : hex(end, 6)}).l`] : []),
    ...["subq.l #4, sp", ...borrow, `lea ${indexed}, ${spare}`, `movem.l ${spare}, 4(sp)`, giveBack],
    ...(flow === "next" ? [] : ["rts"]),
  ];
}

function moveCall(line: Decoded, { target, end, returnsPlainly }: Move): string[] | undefined {
  const place = line.target === undefined ? /^jsr (?!.*sp)(.*)/.exec(line.text)?.[1] : `(${target}).l`;
  if (place) return end === undefined ? [`jsr ${place}`] : [`pea (${hex(end, 6)}).l`, `jmp ${place}`];
  if (returnsPlainly) return undefined;
  throw unmovable(line, MAY_READ_ON);
}

export const m68000: Trampoline = {
  alignment: 2,
  jumps: ({ pc }) => [
    {
      length: 4,
      reaches: (space) => Math.abs(space - pc - 2) < WORD_REACH,
      source: (space) => [`bra.w ${space}`],
    },
    { length: 4, reaches: (space) => space < WORD_REACH, source: (space) => [`jmp (${space}).w`] },
    { length: 6, reaches: () => true, source: (space) => [jumpTo(hex(space, 6))] },
  ],
  jumpBack: (address) => [jumpTo(hex(address, 6))],
  move(line, move) {
    const { text, flow } = line;
    const { target, next } = move;
    const [, table, index] = /(\$\w+)\(pc,([^)]*)\)/.exec(text) ?? [];
    if (table && index) return moveIndexed(line, table, index, move);
    if (flow === "call") return moveCall(line, move);
    if (flow === "branch") {
      const branch = text.replace(/^(b\w+)\.\w/, "$1.s").replace(/\$\w+$/, `${next}_taken`);
      return [branch, `bra.s ${next}`, `${next}_taken:`, jumpTo(target)];
    }
    if (line.target !== undefined) return [jumpTo(target)];
    return text.includes("(pc)") ? [text.replace(/(\$\w+)\(pc\)/, "($1).l")] : undefined;
  },
  save: () => ["move.w sr, -(sp)", `movem.l ${ALL}, -(sp)`],
  restore: () => [`movem.l (sp)+, ${ALL}`, "move.w (sp)+, ccr"],
  effects,
};
