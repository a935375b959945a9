/** The rows of 68000-opcodes.ts under each name that they can be written with. */
import { CONDITIONS, ROWS } from "../instructions/68000-opcodes.ts";
import { splitOperands } from "./operands.ts";

export interface Form {
  /** With no size. */
  name: string;
  /** "b", "w", "l" or "s", or "" for an instruction that has only one and does not show it. */
  size: string;
  opcode: number;
  /** As the row has them: `dX`, `<data>`, `#quick`. */
  operands: string[];
}

type Variant = [mnemonic: string, opcode: number];

/** Each value of the field that `letter` stands for in a mnemonic. */
const expand =
  (letter: string, names: string[], lowestBit: number) =>
  ([mnemonic, opcode]: Variant): Variant[] =>
    mnemonic.includes(letter)
      ? names.map((name, number) => [mnemonic.replace(letter, name), opcode | (number << lowestBit)])
      : [[mnemonic, opcode]];

const ALL = ROWS.flatMap(
  ({ mnemonic, match, operands }) =>
    expand(
      "S",
      ["b", "w", "l"],
      6,
    )([mnemonic, match])
      .flatMap(expand("C", CONDITIONS, 8))
      .map(([variant, opcode]): Form => {
        const [name = "", size = ""] = variant.split(".");
        return { name, size, opcode, operands: splitOperands(operands) };
      }),
  // These two have the bits of BRA and BSR.
).filter(({ name }) => name !== "bt" && name !== "bf");

/** The instructions that a name stands for, in the order in which assemblers try them. */
const FAMILIES: Record<string, string> = {
  move: "move movea",
  mov: "move movea",
  add: "addi add adda",
  sub: "subi sub suba",
  cmp: "cmpi cmp cmpa cmpm",
  addi: "addi adda",
  subi: "subi suba",
  cmpi: "cmpi cmpa",
  and: "andi and",
  or: "ori or",
  eor: "eori eor",
  dbra: "dbf",
  ...Object.fromEntries(
    ["b", "db", "s"].flatMap((stem) => [
      [`${stem}hs`, `${stem}cc`],
      [`${stem}lo`, `${stem}cs`],
    ]),
  ),
};

export const FORMS = new Map(
  [...ALL.map(({ name }) => name), ...Object.keys(FAMILIES)].map((spelling) => {
    const forms = (FAMILIES[spelling] ?? spelling)
      .split(" ")
      .flatMap((name) => ALL.filter((form) => form.name === name));
    // An address register is the only reason for ADDI to become ADDA, so its source stays an immediate.
    const narrowed = (form: Form) =>
      /i$/.test(spelling) && form.name.endsWith("a") ? { ...form, operands: ["#source", "aX"] } : form;
    return [spelling, forms.map(narrowed)];
  }),
);

const SIZES_NOT_SHOWN: [RegExp, string][] = [
  [/^(moveq|lea|pea|exg)$/, "l"],
  [/^(swap|link|stop|db\w+)$/, "w"],
  [/^(tas|.bcd|s(t|f|\w\w))$/, "b"],
];

/** The size that a form works in. A bit is one of a whole register, or of a byte in memory. */
export function sizeOf({ name, size }: Form, endsInDataRegister: boolean): string {
  if (/^b(tst|chg|clr|set)$/.test(name)) return endsInDataRegister ? "l" : "b";
  return size || (SIZES_NOT_SHOWN.find(([pattern]) => pattern.test(name))?.[1] ?? "");
}
