/** The uses of registers that fit an encoding, but whose result the ARM7TDMI's manual leaves unpredictable. */
import { PC } from "../instructions/arm-operands.ts";
import type { Fit } from "./arm-forms.ts";
import type { Statement } from "./encoder.ts";

/** The fields of each instruction that cannot be the PC. */
const NOT_PC: [RegExp, string][] = [
  [/^([su]?mul|[su]?mla|swp|mrs)/, "dnms"],
  [/^(ldm|stm)/, "n"],
  [/^(ldr|str)$|^strt$/, "m"],
  [/^(ldr|str)/, "dm"],
];

/** Thumb's LDM has no bit for the `!`, which follows from whether it loads its base. */
export function checkThumb({ doubt, operands }: Statement, { row, fields: { n = 0, l = 0 } }: Fit): void {
  if (row.mnemonic === "ldm" && !operands.includes("!") && !(l & (1 << n)))
    doubt(`Thumb's ldm always writes back a base that it does not load. Write r${n}!.`);
}

/** Refuses what GNU as refuses, and notes what it warns of. */
export function checkArm({ doubt, note }: Statement, { row, fields }: Fit): void {
  const { mnemonic, operands } = row;
  const { d, n, m, s, i = 0, l = 0 } = fields;
  const banned = NOT_PC.find(([pattern]) => pattern.test(mnemonic))?.[1] ?? "";
  if ([...banned].some((letter) => fields[letter] === PC)) doubt(`${mnemonic} cannot use pc there.`);

  if (/^(ldr|str)/.test(mnemonic)) {
    const writesBack = !operands.endsWith("]");
    if (writesBack && n === PC) doubt("An address cannot be written back to pc.");
    if (n === PC && d === PC && m === undefined && i % 4 !== 0)
      doubt("The offset is misaligned: for pc it must be a multiple of 4.");
    if (writesBack && n === d)
      note("The result is unpredictable, as the base that is written back is also the data.");
  } else if (mnemonic.startsWith("swp")) {
    if (n === d || n === m) doubt("The address of swp must be in a register of its own.");
  } else if (/^[su]?(mul|mla)/.test(mnemonic)) {
    const results = mnemonic.length > 4 ? [d, n, m] : [d, m];
    if (new Set(results).size < results.length)
      note("The result is unpredictable, as it goes to the first factor's register, or twice to one.");
  } else if (mnemonic.startsWith("ldm")) {
    if (operands.includes("!") && l & (1 << (n as number)))
      note("The base is loaded, and so is not written back.");
  } else if (s !== undefined && [d, n, m, s].includes(PC))
    note("The result is unpredictable, as pc is used with a shift by a register.");
}
