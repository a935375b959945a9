/** Reads a mnemonic in the unified syntax (`ldrbeq`) or the older, divided one (`ldreqb`). */
import { ALWAYS, CONDITIONS } from "../instructions/arm-opcodes.ts";
import { ARM_FORMS, THUMB_FORMS } from "./arm-forms.ts";

export interface Mnemonic {
  /** As the rows have it, or a pseudo-instruction. */
  name: string;
  condition: number;
}

/** Only the divided syntax leaves out the `s`, in Thumb, so the ARM's mnemonics hold all of Thumb's. */
const NAMES = [...ARM_FORMS.keys(), ...THUMB_FORMS.keys(), "nop", "neg", "negs", "adr", "adrl"];

const SYNONYMS: Record<string, string> = {
  swi: "svc",
  asl: "lsl",
  asls: "lsls",
  ldsb: "ldrsb",
  ldsh: "ldrsh",
  ldmia: "ldm",
  stmia: "stm",
  // A stack is full or empty, and descending or ascending.
  ldmfd: "ldm",
  ldmed: "ldmib",
  ldmfa: "ldmda",
  ldmea: "ldmdb",
  stmfd: "stmdb",
  stmed: "stmda",
  stmfa: "stmib",
  stmea: "stm",
  // These always set the flags.
  cmps: "cmp",
  cmns: "cmn",
  tsts: "tst",
  teqs: "teq",
};

const CONDITION_NUMBERS: [string, number][] = [
  ...CONDITIONS.map((name, number): [string, number] => [name, number]),
  ["cs", CONDITIONS.indexOf("hs")],
  ["cc", CONDITIONS.indexOf("lo")],
  ["", ALWAYS],
];

const SPELLINGS = { ...Object.fromEntries(NAMES.map((name) => [name, name])), ...SYNONYMS };

const MNEMONICS = new Map<string, Mnemonic>(
  Object.entries(SPELLINGS).flatMap(([spelling, name]) => {
    const [, stem, suffix] = /^([su]m[ul][la]l|push|lds.|.{1,3})(.*)$/.exec(spelling) ?? [];
    return CONDITION_NUMBERS.flatMap(([letters, condition]) =>
      [spelling + letters, stem + letters + suffix].map((word) => [word, { name, condition }] as const),
    );
  }),
);

/** The suffixes `.n` and `.w` ask Thumb-2 for a length, of which this CPU has only one. */
export const mnemonicOf = (word: string) => MNEMONICS.get(word.replace(/\.n$|(?<=^bl)\.w$/, ""));

export const KNOWN_MNEMONICS = Object.keys(SPELLINGS);

/** What people and compilers most often write for an ARM that is newer than the ARM7TDMI. */
export const isOfLaterArm = (word: string) =>
  /^(blx|bkpt|clz|cbn?z|it[te]{0,3}|mov[wt]|(ldr|str)d|[su]xt[bh]|rev|[su]bfx|bf[ic]|[su]div|orn|mls|cpy)$/.test(
    word,
  ) ||
  (word.endsWith(".w") && !mnemonicOf(word) && MNEMONICS.has(word.slice(0, -2)));
