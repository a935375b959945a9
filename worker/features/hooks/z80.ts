/** Hooks on the Z80 and the Game Boy's SM83. */

import type { Decoded } from "../../formats/instructions/instruction.ts";
import { hex } from "../../formats/instructions/reader.ts";
import { type Effects, type Move, type Trampoline, writesOf } from "./trampoline.ts";

const OPPOSITES: Record<string, string> = {
  z: "nz",
  nz: "z",
  c: "nc",
  nc: "c",
  po: "pe",
  pe: "po",
  p: "m",
  m: "p",
};

const WRITES: [RegExp, string][] = [
  [/^(?:ldh?|in|add|adc|sbc) (\w+),/, "$1"],
  [/^(?:inc|dec|r[lr]c?|s[lr][al]|swap|(?:res|set) \d,) (\w+)$/, "$1"],
  [/^(sub|and|xor|or|cpl|neg|daa|r[lr]c?a|r[lr]d)\b/, "a"],
  [/\[hl[+-]\]|^ex \(sp\), hl/, "hl"],
  [/^ex \(sp\), (i[xy])/, "$1"],
  [/^ex de/, "de hl"],
  [/^ex af/, "af"],
  [/^(exx|ld[id]r?$)/, "bc de hl"],
  [/^cp[id]r?$/, "bc hl"],
  [/^(in[id]r?|out[id]|ot[id]r)$/, "b hl"],
  [/^djnz/, "b"],
  [
    /^(?!ldh? (?!hl, sp|a, [ir]$)|j|djnz|call|rst|ret|nop|halt|stop|[de]i$|im|ex|out |in a, \(\$|res|set|(inc|dec) \w\w$)/,
    "f",
  ],
];

const halvesOf = (register: string) =>
  (/^(af|bc|de|hl)$/.test(register) ? [...register] : [register.slice(0, 2)]).map((half) =>
    half === "f" ? "flags" : half,
  );

function effects(text: string): Effects {
  const [, way, pair = ""] = /^(push|pop) (\w+)/.exec(text) ?? [];
  if (way) return { [way === "push" ? "pushes" : "pulls"]: halvesOf(pair) };
  return { writes: writesOf(WRITES, text).flatMap(halvesOf) };
}

function trampolineOf(pairs: string[], pushNumber: (value: number) => string[]): Trampoline {
  const jumpTo = (address: number) => [`jp ${hex(address, 4)}`];
  return {
    alignment: 1,
    jumps: () => [{ length: 3, reaches: () => true, source: jumpTo }],
    jumpBack: jumpTo,
    move({ text, flow, target: oldTarget }: Decoded, { target, next, end, returnsPlainly }: Move) {
      // With interrupts off, the SM83 reads the byte after a `halt` twice.
      if (text === "halt" && end !== undefined) return ["halt", "nop"];
      if (oldTarget === undefined) return undefined;
      if (text.startsWith("djnz"))
        return [`djnz ${next}_taken`, `jr ${next}`, `${next}_taken:`, `jp ${target}`];
      const condition = /^\w+ (\w+),/.exec(text)?.[1];
      const operands = condition ? `${condition}, ${target}` : target;
      if (flow !== "call") return [`jp ${operands}`];
      if (returnsPlainly || end === undefined) return [`call ${operands}`];
      return [
        ...(condition ? [`jp ${OPPOSITES[condition]}, ${next}`] : []),
        ...pushNumber(end),
        `jp ${target}`,
      ];
    },
    isConditional: ({ text }) => text.startsWith("ret "),
    bindsNext: ({ text }) => text === "ei",
    save: () => pairs.map((pair) => `push ${pair}`),
    restore: () => pairs.map((pair) => `pop ${pair}`).reverse(),
    effects,
  };
}

export const z80 = trampolineOf(["af", "bc", "de", "hl", "ix", "iy"], (value) => [
  "push hl",
  `ld hl, ${value}`,
  "ex (sp), hl",
]);

export const sm83 = trampolineOf(["af", "bc", "de", "hl"], (value) => [
  ...["push hl", "push hl", "push af", "ld hl, sp+4"],
  ...[`ld [hl], ${value & 0xff}`, "inc hl", `ld [hl], ${value >> 8}`, "pop af", "pop hl"],
]);
