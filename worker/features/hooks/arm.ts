/** Hooks in ARM code, where one `b` reaches all of a cartridge. */

import type { Decoded } from "../../formats/instructions/instruction.ts";
import { type Effects, type Move, registersIn, type Trampoline, unmovable, writesOf } from "./trampoline.ts";

/** Conditions by their number. Flipping the lowest bit gives the opposite one. */
export const CONDITIONS = "eq ne cs cc mi pl vs vc hi ls ge lt gt le".split(" ");
/** How far ahead of an instruction the program counter reads. */
const PIPELINE = 8;

const WRITES: [RegExp, string][] = [
  [/^(?!mov r8, r8$|mov r0, r0$|st|cm[pn]|tst|teq|msr|b(?!ic)|ldm|svc|swi|nop)\w+ (r\d+|sp|lr)/, "$1"],
  [/^[us]m(?:ull|lal)\w* \w+, (\w+)/, "$1"],
  [/\[(\w+)(?:[^\]]*\]!|\], )/, "$1"],
  [/^(?:ld|st)m\w* (r\d+)!/, "$1"],
  [/^bl(eq|ne|[chlv]s|[cv]c|lo|mi|pl|hi|[gl][et])? /, "lr"],
  [/^(cm[pn]|tst|teq|msr|(?!ldr|mrs|b)\w{3}s|bics|[us]m\w{3}s)/, "flags"],
];

export function effects(text: string): Effects {
  const list = registersIn(/\{(.*)\}/.exec(text)?.[1] ?? "");
  if (text.startsWith("push")) return { pushes: list };
  if (text.startsWith("pop")) return { pulls: list };
  return { writes: [...writesOf(WRITES, text), ...(text.startsWith("ldm") ? list : [])] };
}

const conditionOf = ({ bytes }: Decoded) => (bytes[3] ?? 0) >> 4;

/** Runs an instruction that reads the program counter, with a register that holds what it would have read. */
function withOldPc(line: Decoded): string[] | undefined {
  const { text, pc } = line;
  const [, mnemonic = "", first = "", rest = ""] = /^(\S+) ([^,]+)(.*)$/.exec(text) ?? [];
  const isStore = /^(st|push|cm[pn]|tst|teq|bx)/.test(mnemonic);
  if (isStore && /\bpc\b/.test(/^(stm|push)/.test(mnemonic) ? text : first))
    throw unmovable(line, "it uses its own address");
  if (/^(ldm|pop)/.test(mnemonic) || !/\bpc\b/.test(rest)) return undefined;
  const old = `=${pc + PIPELINE}`;
  const reading = (register: string) => rest.replace(/\bpc\b/g, register);
  const isNamed = (register: string) => new RegExp(`\\b${register}\\b`).test(rest);
  if (!isStore && /^(r\d+|lr)$/.test(first) && !isNamed(first))
    return [`ldr ${first}, ${old}`, `${mnemonic} ${first}${reading(first)}`];
  if (/\bsp\b/.test(text) || (first === "pc" && /^(?!ldr)\w{3}s/.test(mnemonic)))
    throw unmovable(line, "it uses its own address and changes the stack");
  const spare = ["r0", "r1", "r2", "r3"].find(
    (register) => register !== first && !isNamed(register),
  ) as string;
  const borrow = [`push {${spare}}`, `ldr ${spare}, ${old}`];
  if (first !== "pc") return [...borrow, `${mnemonic} ${first}${reading(spare)}`, `pop {${spare}}`];
  const computing = [`${mnemonic} ${spare}${reading(spare)}`, `str ${spare}, [sp, #4]`];
  return ["sub sp, sp, #4", ...borrow, ...computing, `pop {${spare}, pc}`];
}

function move(line: Decoded, { target, next }: Move): string[] | undefined {
  const link = line.flow === "call" ? [`ldr lr, =${line.pc + line.length}`] : [];
  const lines = line.target === undefined ? withOldPc(line) : [...link, `b ${target}`];
  const opposite = CONDITIONS[conditionOf(line) ^ 1];
  return lines && opposite ? [`b${opposite} ${next}`, ...lines] : lines;
}

export const arm: Trampoline = {
  alignment: 4,
  jumps: () => [{ length: 4, reaches: () => true, source: (space) => [`b ${space}`] }],
  jumpBack: (address) => [`b ${address}`],
  move,
  isConditional: (line) => conditionOf(line) < CONDITIONS.length,
  save: () => ["push {r0-r12, lr}", "mrs r0, cpsr", "push {r0, r1}", "ldr r0, [sp, #8]"],
  restore: () => ["pop {r0, r1}", "msr cpsr_f, r0", "pop {r0-r12, lr}"],
  effects,
};
