/** Hooks in Thumb code. Its `b` reaches 2 KB, and its `bl` reaches 4 MB but changes lr. */

import type { Decoded } from "../../formats/instructions/instruction.ts";
import { arm, CONDITIONS, effects } from "./arm.ts";
import { type Jump, type Move, type Trampoline, unmovable } from "./trampoline.ts";

const PIPELINE = 4;
const [B_REACH, BL_REACH] = [2 ** 11, 2 ** 22];

const isWithin = (reach: number, from: number) => (space: number) =>
  Math.abs(space - from - PIPELINE) < reach;
const isCall = ({ length }: Decoded) => length === 4;

/** The ARM7 stays in Thumb when it pops the program counter. */
const jumpTo = (target: string | number) => [
  "push {r0, r1}",
  `ldr r0, =(${target})|1`,
  "str r0, [sp, #4]",
  "pop {r0, pc}",
];
const setLink = (load: string) => ["push {r0}", `ldr r0, ${load}`, "mov lr, r0", "pop {r0}"];

function jumps(first: Decoded): Jump[] {
  const { pc } = first;
  const padding = pc % 4 === 0 ? ["nop"] : [];
  const overCall: Jump = { length: 4, reaches: isWithin(BL_REACH, pc), source: (space) => [`bl ${space}`] };
  return [
    { length: 2, reaches: isWithin(B_REACH, pc), source: (space) => [`b ${space}`] },
    // Before a call, nothing needs lr.
    ...(isCall(first) ? [overCall] : []),
    {
      length: 6,
      reaches: isWithin(BL_REACH, pc + 2),
      source: (space) => ["push {lr}", `bl ${space}`],
      arrival: [...setLink("[sp, #4]"), "add sp, #4"],
    },
    {
      length: 10 + 2 * padding.length,
      reaches: () => true,
      source: (space) => [
        "push {r0}",
        `ldr r0, [pc, #${4 * padding.length}]`,
        "mov pc, r0",
        ...padding,
        `.word ${space}`,
      ],
      arrival: ["pop {r0}"],
    },
  ];
}

/** Only a high register can be added without setting the flags, so one is borrowed through a low one. */
function withOldPc(line: Decoded, mnemonic: string, destination: string): string[] {
  if (destination === "sp" || destination === "pc") throw unmovable(line, "it uses its own address");
  const [low, high] = [destination === "r0" ? "r1" : "r0", destination === "r8" ? "r9" : "r8"];
  return [
    ...[`push {${low}}`, `mov ${low}, ${high}`, `push {${low}}`],
    ...[`ldr ${low}, =${line.pc + PIPELINE}`, `mov ${high}, ${low}`, `${mnemonic} ${destination}, ${high}`],
    ...[`pop {${low}}`, `mov ${high}, ${low}`, `pop {${low}}`],
  ];
}

function move(line: Decoded, { target, next, end }: Move): string[] | undefined {
  const { text, flow, pc, operand, bytes } = line;
  const [low = 0, high = 0] = bytes;
  if (isCall(line)) return [...setLink(`=(${end ?? next})|1`), ...jumpTo(target)];
  if (/^(bx pc|add lr, pc, #|(add|cmp) pc)/.test(text)) throw unmovable(line, "it uses its own address");
  if (flow === "branch") return [`b${CONDITIONS[(high & 15) ^ 1]} ${next}`, ...jumpTo(target)];
  if (line.target !== undefined) return jumpTo(target);
  const register = `r${high & 7}`;
  if (operand !== undefined) return [`ldr ${register}, =${operand}`, `ldr ${register}, [${register}]`];
  if (/^add r\d, pc, #/.test(text)) return [`ldr ${register}, =${((pc + PIPELINE) & ~3) + 4 * low}`];
  const [, mnemonic, destination] = /^(add|mov|cmp) (\w+), pc\b/.exec(text) ?? [];
  return mnemonic && destination ? withOldPc(line, mnemonic, destination) : undefined;
}

/** Only ARM code can read the flags. `bx pc` goes there and `bx r0` comes back, with r0 kept on the stack. */
function throughArm(lines: string[]): string[] {
  return [
    ".balign 4",
    "bx pc",
    "nop",
    ".arm",
    ...lines,
    "push {r0}",
    "add r0, pc, #1",
    "bx r0",
    ".thumb",
    "pop {r0}",
  ];
}

export const thumb: Trampoline = {
  alignment: 4,
  jumps,
  jumpBack: (address, space) => (isWithin(B_REACH / 2, address)(space) ? [`b ${address}`] : jumpTo(address)),
  move,
  save: (mode) => throughArm(arm.save(mode)),
  restore: (mode) => throughArm(arm.restore(mode)),
  effects,
};
