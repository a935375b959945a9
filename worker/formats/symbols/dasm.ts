/** The list that `dasm -s` writes: a name, its value, and flags. It does not tell labels from constants. */
import { fromHex, type TextFormat } from "./format.ts";

const ROW = /^(\S+)\s+([\da-f]{4,8})(?:\s+(.*))?$/i;
/** Marks a name that is undefined, a string or a macro. */
const NO_NUMBER = /^(\?{4}|str|eqm)/i;
const LOWER_CASE = /[a-z]/;
const ZERO_PAGE_END = 0x100;

export const dasm: TextFormat = {
  reader({ cartridge, labels }) {
    const rows: { name: string; address: number }[] = [];
    return {
      take(line) {
        const [, name, digits, flags = ""] = ROW.exec(line) ?? [];
        if (name && !NO_NUMBER.test(flags)) rows.push({ name, address: fromHex(digits) });
        return name !== undefined || line.startsWith("---");
      },
      finish() {
        // By convention only constants are in capitals, and only a small one could be mistaken for a variable.
        const hasCases = rows.some(({ name }) => LOWER_CASE.test(name));
        for (const { name, address } of rows) {
          const isConstant =
            address > 0xffff || (hasCases && address < ZERO_PAGE_END && !LOWER_CASE.test(name));
          labels.push({ name, ...(isConstant ? { address, isConstant } : cartridge.at(address)) });
        }
      },
    };
  },
};
