/** `bank:address name` from RGBDS, WLA and no$gmb, and `address name` from no$gba, WLA's definitions and `nm`. */
import type { Cartridge } from "../cartridge.ts";
import type { Label } from "../symbol-file.ts";
import { fromHex, type Reading, type TextFormat, toHex } from "./format.ts";

const BANKED = /^([\da-f]{1,4}):([\da-f]{1,8})\s+(\S+)$/i;
const PLAIN = /^([\da-f]{1,8})\s+(?:([a-z])\s+)?(\S+)$/i;
const WLA_SOURCE = /^([\da-f]{4}:[\da-f]{4})\s+[\da-f]{8}\s+(.+)$/i;
const WLA_LINE = /^[\da-f]{8}\s+([\da-f]+):[\da-f]+\s+([\da-f]+)\s+([\da-f]+:[\da-f]+):([\da-f]+)$/i;
/** no$ marks code and data with names such as these. */
const DIRECTIVE = /^\.(arm|thumb|pool|code|text|data|(byt|wrd|dbl|asc):.*)$/i;
const LABEL_SECTIONS = ["labels", "symbols", "definitions"];

function takeLabel({ cartridge, labels }: Reading, line: string, areConstants: boolean): boolean {
  const [, bank, address, name] = BANKED.exec(line) ?? [];
  if (name) {
    if (!DIRECTIVE.test(name)) labels.push({ name, ...cartridge.at(fromHex(address), fromHex(bank)) });
    return true;
  }
  const [, digits = "", kind, plain] = PLAIN.exec(line) ?? [];
  if (!plain) return false;
  // RGBDS writes a constant with no bank, and `nm` calls it absolute.
  const isConstant = areConstants || digits.length < 6 || kind?.toLowerCase() === "a";
  const value = fromHex(digits);
  if (!DIRECTIVE.test(plain))
    labels.push({ name: plain, ...(isConstant ? { address: value, isConstant } : cartridge.at(value)) });
  return true;
}

export const sym: TextFormat = {
  name: "sym",
  sign: /^([\da-f]{2,4}:[\da-f]{4,8}|[\da-f]{8}(\s+[a-z])?)\s+[^\s:]\S*\s*(;.*)?$/i,
  reader(reading) {
    let section = "labels";
    const sources = new Map<string | undefined, number>();
    const mapped: RegExpExecArray[] = [];
    return {
      take(whole) {
        const line = (whole.split(";", 1)[0] as string).trim();
        const heading = /^\[(.+)\]$/.exec(line)?.[1];
        if (heading) section = heading.toLowerCase();
        else if (LABEL_SECTIONS.includes(section)) return takeLabel(reading, line, section === "definitions");
        const [, id, name] = (section === "source files v2" && WLA_SOURCE.exec(line)) || [];
        if (name) sources.set(id?.toLowerCase(), reading.sources.push({ name }) - 1);
        const mapping = section === "addr-to-line mapping v2" && WLA_LINE.exec(line);
        if (mapping) mapped.push(mapping);
        return true;
      },
      finish() {
        for (const [, bank, address, id, line] of mapped) {
          const source = sources.get(id?.toLowerCase());
          const place = reading.cartridge.at(fromHex(address), fromHex(bank));
          if (source !== undefined) reading.lines.push({ ...place, size: 1, source, line: fromHex(line) });
        }
      },
    };
  },
};

export function symLine({ name, address, romOffset }: Label, cartridge: Cartridge): string {
  if (cartridge.platform.cpu.addressBits > 24) return `${toHex(address, 8)} ${name}`;
  const counted = romOffset === undefined ? 0 : cartridge.bankOf(romOffset);
  const bank = cartridge.layout.hasLongAddresses ? address >> 16 : counted;
  return `${toHex(bank, 2)}:${toHex(address & 0xffff, 4)} ${name}`;
}
