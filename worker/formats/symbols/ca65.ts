/** The file of `ld65 --dbgfile`: a record a line, which refer to each other by `id`. */

import { Extents, type Fields, KINDS, LineType, type Records } from "./ca65-extents.ts";
import { moduleName, type Reading, type TextFormat } from "./format.ts";
import type { SymbolLocation } from "./symbol-file.ts";

/** Turns an address in a segment into a location. */
type Placer = (address: number) => SymbolLocation;

/** The numeric fields that each kind of record must have. */
const NUMBERS = {
  file: ["id"],
  mod: ["id"],
  type: ["id"],
  seg: ["id", "start", "size"],
  span: ["id", "start", "size"],
  scope: ["id"],
  sym: ["id"],
  line: ["id", "line"],
};
const COPIER_HEADER_SIZE = 512;
/** No mapper switches less than this, so an address and its ROM offset are equal modulo this size. */
const SMALLEST_BANK = 0x400;
const DEEPEST_SCOPE = 32;

/** Returns undefined for a segment that the CPU never sees, such as the file's header or an NES's CHR. */
function placerOf({ cartridge }: Reading, segment: Fields, hasOneOutput: boolean): Placer | undefined {
  const start = Number(segment.start);
  if (segment.ooffs === undefined) return (address) => ({ address: cartridge.at(address).address });
  const written = Number(segment.ooffs);
  const first = cartridge.at(start);
  if (!cartridge.isRom(first.address))
    return written < cartridge.start || written >= cartridge.end
      ? undefined
      : (address) => cartridge.at(address);
  // A header may have been added or left out since the link.
  const romOffset = [written, written + cartridge.start, written - COPIER_HEADER_SIZE].find(
    (offset) => offset >= cartridge.start && (offset - cartridge.start - start) % SMALLEST_BANK === 0,
  );
  if (!hasOneOutput || romOffset === undefined) return (address) => cartridge.at(address);
  if (romOffset >= cartridge.end) return undefined;
  return (address) => {
    const offset = romOffset + address - start;
    const isInRom = offset >= cartridge.start && offset < cartridge.end;
    return { address: cartridge.at(address).address, ...(isInRom && { romOffset: offset }) };
  };
}

/** Returns a name with its scopes, such as "Player::update@loop". */
function fullName({ scope, sym }: Records, symbol: Fields): string {
  const parent = symbol.parent === undefined ? undefined : sym.get(symbol.parent);
  const parts = [`${parent?.name ?? ""}${symbol.name}`];
  let outer = scope.get((parent ?? symbol).scope);
  for (; outer?.name && parts.length < DEEPEST_SCOPE; outer = scope.get(outer.parent))
    parts.unshift(outer.name);
  return parts.join("::");
}

function addLabels(reading: Reading, records: Records, placers: Map<unknown, Placer | undefined>): void {
  const extents = new Extents(records, reading.cartridge.rom);
  const exported = new Set([...records.sym.values()].map(({ exp }) => exp));
  for (const symbol of records.sym.values()) {
    const [name, value] = [fullName(records, symbol), Number(symbol.val)];
    // An import has no value, and the names that `.local` makes up have a hyphen.
    if (!Number.isSafeInteger(value) || value < 0 || !symbol.name || name.includes("-")) continue;
    const segment = records.seg.get(symbol.seg);
    const place = segment
      ? placers.get(symbol.seg)?.(value)
      : symbol.type === "lab" && reading.cartridge.at(value);
    const file = records.mod.get(records.scope.get(symbol.scope)?.mod)?.name;
    const module = exported.has(symbol.id) ? undefined : file && moduleName(file);
    reading.labels.push(
      place
        ? { name, ...place, ...extents.of(symbol, place), module }
        : { name, address: value, isConstant: true },
    );
  }
}

function addLines(reading: Reading, records: Records, placers: Map<unknown, Placer | undefined>): void {
  const lines = [...records.line.values()].filter(({ span, type }) => span && type !== LineType.MACRO);
  const moduleOf = ({ file }: Fields) => records.file.get(file)?.mod;
  const compiled = new Set(lines.filter(({ type }) => type === LineType.C).map(moduleOf));
  const indexes = new Map<Fields, number>();
  for (const line of lines) {
    const file = records.file.get(line.file);
    if (!file?.name || (line.type !== LineType.C && compiled.has(file.mod))) continue;
    for (const id of line.span?.split("+") ?? []) {
      const span = records.span.get(id);
      const place =
        span && placers.get(span.seg)?.(Number(records.seg.get(span.seg)?.start) + Number(span.start));
      if (!place) continue;
      if (!indexes.has(file)) {
        indexes.set(file, reading.sources.push({ name: file.name }) - 1);
        reading.sourceSizes.push(Number(file.size));
      }
      const source = indexes.get(file) as number;
      reading.lines.push({ ...place, size: Number(span.size), source, line: Number(line.line) });
    }
  }
  reading.lines.sort((a, b) => (a.size ?? 0) - (b.size ?? 0));
}

export const ca65: TextFormat = {
  reader(reading) {
    const records = Object.fromEntries(KINDS.map((kind) => [kind, new Map()])) as Records;
    return {
      take(line) {
        const kind = /^([a-z]+)\s+\w+=/i.exec(line)?.[1]?.toLowerCase();
        const known = KINDS.find((candidate) => candidate === kind);
        if (!known) return kind !== undefined;
        const fields: Fields = {};
        for (const [, key = "", quoted, plain] of line.matchAll(/\b(\w+)=(?:"([^"]*)"|([^,]*))/g))
          fields[key.toLowerCase()] = quoted ?? plain;
        const isSound = NUMBERS[known].every((key) => /^(\d{1,10}|0x[\da-f]{1,8})$/i.test(fields[key] ?? ""));
        if (isSound) records[known].set(fields.id, fields);
        return isSound;
      },
      finish() {
        const segments = [...records.seg.values()];
        const hasOneOutput = new Set(segments.flatMap(({ oname }) => oname ?? [])).size === 1;
        const placers = new Map(
          segments.map((segment) => [segment.id, placerOf(reading, segment, hasOneOutput)]),
        );
        addLabels(reading, records, placers);
        addLines(reading, records, placers);
      },
    };
  },
};
