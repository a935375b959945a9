/** A table of label, address and bank, in which a local label follows its routine. */
import { fromHex, type TextFormat } from "./format.ts";

const ROW = /^(\S+)\s+([\da-f]{4})\s+([\da-f]{2})$/i;
const HEADING = /^(label\s+addr\s+bank|[-\s]+)$/i;
/** The bank that PCEAS gives to what `equ` defines. */
const NO_BANK = 0xf0;

export const pceas: TextFormat = {
  reader({ cartridge, labels }) {
    let routine = "";
    return {
      take(line) {
        const [, label, digits, bankDigits] = ROW.exec(line) ?? [];
        if (!label) return HEADING.test(line);
        const [address, bank] = [fromHex(digits), fromHex(bankDigits)];
        if (!label.startsWith(".")) routine = label;
        const name = label.startsWith(".") ? routine + label : label;
        labels.push({
          name,
          ...(bank === NO_BANK ? { address, isConstant: true } : cartridge.at(address, bank)),
        });
        return true;
      },
    };
  },
};
