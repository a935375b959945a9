/** `bank:address name` from RGBDS, WLA and no$gmb, and `address name` from no$gba, `nm` and others. */

import { hexDigits } from "../../base/hex.ts";
import { type Cartridge, dataOfSize, fromHex, type Reading, type TextFormat } from "./format.ts";
import { REACH } from "./location-index.ts";
import type { Label } from "./symbol-file.ts";

const BANKED = /^([\da-f]{1,4}):([\da-f]{1,8})\s+(\S+)$/i;
const PLAIN = /^([\da-f]{1,8})\s+(?:([\da-f]{8})\s+)?(?:([a-z])\s+)?(\S+)$/i;
const WLA_SOURCE = /^([\da-f]{4}:[\da-f]{4})\s+[\da-f]{8}\s+(.+)$/i;
const WLA_LINE = /^[\da-f]{8}\s+([\da-f]+):[\da-f]+\s+([\da-f]+)\s+([\da-f]+:[\da-f]+):([\da-f]+)$/i;
/** The no$ debuggers mark code and data with names such as these. */
const DIRECTIVE = /^\.(arm|thumb|pool|code|text|data|(byt|wrd|dbl|asc):.*)$/i;
const LABEL_SECTIONS = ["labels", "symbols", "definitions"];

/** The letters of `nm`. Its `t` also covers tables that the linker put among the code. */
const NM_KINDS: Record<string, Label["kind"]> = {
  t: "code",
  b: "data",
  d: "data",
  s: "data",
  g: "data",
  r: "data",
};
const ELEMENT_SIZES: Record<string, number> = { byt: 1, wrd: 2, dbl: 4 };

interface Row {
  name: string;
  digits: string;
  bank?: string | undefined;
  size?: string | undefined;
  letter?: string | undefined;
  isDefinition: boolean;
}

function rowOf(line: string, isDefinition: boolean): Row | undefined {
  const [, bank, address = "", banked] = BANKED.exec(line) ?? [];
  if (banked) return { name: banked, digits: address, bank, isDefinition };
  const [, digits = "", size, letter, name] = PLAIN.exec(line) ?? [];
  return name ? { name, digits, size, letter: letter?.toLowerCase(), isDefinition } : undefined;
}

/** In a file whose labels have banks, RGBDS writes constants without a bank, padded to only two digits. */
function isConstant({ digits, bank, letter, isDefinition }: Row, hasBanks: boolean): boolean {
  if (bank !== undefined) return false;
  if (isDefinition || letter === "a" || digits.length < 4) return true;
  return hasBanks && digits.length < 6 && !digits.startsWith("0");
}

function markedAs(directive = ""): Partial<Label> {
  const [, unit = "", length] = /^\.(\w+):([\da-f]+)$/i.exec(directive) ?? [];
  if (length === undefined) return /^\.(arm|thumb|code)$/i.test(directive) ? { kind: "code" } : {};
  const size = fromHex(length);
  return size === ELEMENT_SIZES[unit.toLowerCase()] ? dataOfSize(size) : { kind: "block", size };
}

function addLabels({ cartridge, labels, marks: codeMarks }: Reading, rows: Row[]): void {
  const hasBanks = rows.some(({ bank }) => bank !== undefined);
  const keyOf = ({ bank, digits }: Row) => `${bank}:${fromHex(digits)}`;
  const marks = new Map(rows.filter(({ name }) => DIRECTIVE.test(name)).map((row) => [keyOf(row), row.name]));
  const sizes = new Map(rows.filter((row) => row.isDefinition).map(({ name, digits }) => [name, digits]));
  for (const row of rows) {
    const { name, digits, bank, letter = "" } = row;
    if (name === ".arm" || name === ".thumb")
      codeMarks.push({
        kind: name === ".arm" ? "arm" : "thumb",
        ...cartridge.at(fromHex(digits)),
        size: REACH.rom,
      });
    if (DIRECTIVE.test(name)) continue;
    if (isConstant(row, hasBanks)) {
      labels.push({ name, address: fromHex(digits), isConstant: true });
      continue;
    }
    const place = cartridge.at(fromHex(digits), bank === undefined ? undefined : fromHex(bank));
    // WLA gives a variable its own size, and a label in ROM the distance to the next.
    const size = fromHex(row.size ?? sizes.get(`_sizeof_${name}`)) || undefined;
    const isInRom = cartridge.isRom(place.address);
    const kind = isInRom && !size && letter !== "t" ? undefined : NM_KINDS[letter];
    const data = (kind ? kind === "data" : !isInRom) && dataOfSize(size);
    labels.push({ name, ...place, kind, size, ...data, ...markedAs(marks.get(keyOf(row))) });
  }
}

export const sym: TextFormat = {
  reader(reading) {
    let section = "labels";
    const sources = new Map<string | undefined, number>();
    const rows: Row[] = [];
    const mapped: RegExpExecArray[] = [];
    return {
      take(whole) {
        const line = (whole.split(";", 1)[0] as string).trim();
        const heading = /^\[(.+)\]$/.exec(line)?.[1];
        if (heading) section = heading.toLowerCase();
        else if (LABEL_SECTIONS.includes(section)) {
          const row = rowOf(line, section === "definitions");
          if (row) rows.push(row);
          return row !== undefined;
        }
        const [, id, name] = (section === "source files v2" && WLA_SOURCE.exec(line)) || [];
        if (name) sources.set(id?.toLowerCase(), reading.sources.push({ name }) - 1);
        const mapping = section === "addr-to-line mapping v2" && WLA_LINE.exec(line);
        if (mapping) mapped.push(mapping);
        return true;
      },
      finish() {
        addLabels(reading, rows);
        for (const [, bank, address, id, line] of mapped) {
          const source = sources.get(id?.toLowerCase());
          const place = reading.cartridge.at(fromHex(address), fromHex(bank));
          if (source !== undefined) reading.lines.push({ ...place, size: 1, source, line: fromHex(line) });
        }
      },
    };
  },
};

export function symLine(label: Label, cartridge: Cartridge): string {
  const { name, address } = label;
  if (cartridge.addressBits > 24) return `${hexDigits(address, 8)} ${name}`;
  return `${hexDigits(cartridge.bankOf(label), 2)}:${hexDigits(address & 0xffff, 4)} ${name}`;
}
