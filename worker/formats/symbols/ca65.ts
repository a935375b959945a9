/** Reads the file of `ld65 --dbgfile`. */

import { tableType } from "../debug-info/cc65/data-types.ts";
import { type LineSpan, readLines } from "../debug-info/cc65/lines.ts";
import type { Link } from "../debug-info/cc65/link.ts";
import { type CompiledModule, readModules } from "../debug-info/cc65/modules.ts";
import { ProgramTypes } from "../debug-info/cc65/program-types.ts";
import {
  addRecord,
  compiledModules,
  emptyRecords,
  type Fields,
  fullName,
  offsetOf,
  type Records,
} from "../debug-info/cc65/records.ts";
import { References } from "../debug-info/cc65/references.ts";
import { readRoutines } from "../debug-info/cc65/routines.ts";
import { Extents } from "./ca65-extents.ts";
import { moduleName, type Reading, type TextFormat } from "./format.ts";
import type { SymbolLocation } from "./symbol-file.ts";

/** Turns an address in a segment into a location. */
type Placer = (address: number) => SymbolLocation;

const PAGE_SIZE = 0x100;
const COPIER_HEADER_SIZE = 512;
/** No mapper switches less than this, so an address and its ROM offset are equal modulo this size. */
const SMALLEST_BANK = 0x400;

/** Returns undefined for a segment that the CPU never sees, such as the file's header or an NES's CHR. */
function placerOf({ cartridge }: Reading, segment: Fields, hasOneOutput: boolean): Placer | undefined {
  const start = Number(segment.start);
  const base = segment.addrsize === "zeropage" && start < PAGE_SIZE ? cartridge.zeroPage : 0;
  if (segment.ooffs === undefined) return (address) => ({ address: cartridge.at(base + address).address });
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

function linkOf(reading: Reading, records: Records): Link {
  const segments = [...records.seg.values()];
  const hasOneOutput = new Set(segments.flatMap(({ oname }) => oname ?? [])).size === 1;
  const placers = new Map(segments.map((segment) => [segment.id, placerOf(reading, segment, hasOneOutput)]));
  const place: Link["place"] = (segment, offset) => {
    const address = Number(records.seg.get(segment)?.start) + offset;
    return address >= 0 ? placers.get(segment)?.(address) : undefined;
  };
  return {
    records,
    place,
    bytes(segment, offset, length) {
      const written = hasOneOutput ? Number(records.seg.get(segment)?.ooffs) + offset : Number.NaN;
      const start = place(segment, offset)?.romOffset ?? written;
      return start >= 0 ? reading.cartridge.rom.subarray(start, start + length) : new Uint8Array();
    },
  };
}

function addLabels(reading: Reading, link: Link, types: ProgramTypes): void {
  const { records } = link;
  const extents = new Extents(records, reading.cartridge.rom);
  const exported = new Set([...records.sym.values()].map(({ exp }) => exp));
  const compiled = compiledModules(records);
  for (const symbol of records.sym.values()) {
    const [name, value] = [fullName(records, symbol), Number(symbol.val)];
    // An import has no value, and the names that `.local` makes up have a hyphen.
    if (!Number.isSafeInteger(value) || value < 0 || !symbol.name || name.includes("-")) continue;
    const place = records.seg.has(symbol.seg)
      ? link.place(symbol.seg, offsetOf(records, symbol))
      : symbol.type === "lab" && reading.cartridge.at(value);
    if (!place) {
      reading.labels.push({ name, address: value, isConstant: true });
      continue;
    }
    const mod = records.scope.get(symbol.scope)?.mod;
    const file = records.mod.get(mod)?.name;
    const module = exported.has(symbol.id) ? undefined : file && moduleName(file);
    const extent = extents.of(symbol, place);
    // The compiler writes a struct or an array of signed numbers with the same directives as any table.
    const size = extent.kind === "block" && !compiled.has(mod) ? extent.size : undefined;
    const cType = size ? tableType(types, extents.typesIn(symbol, size), size) : undefined;
    reading.labels.push({ name, ...place, ...extent, ...(cType !== undefined && { cType }), module });
  }
}

/** The files with code come first. Headers follow, since the types of C's variables are read from them. */
function addLines(reading: Reading, lines: LineSpan[], modules: CompiledModule[]): void {
  const files = new Set([...lines.map(({ file }) => file), ...modules.flatMap(({ files }) => files)]);
  const indexes = new Map([...files].map((file, index) => [file, index]));
  for (const { name = "", size } of files) {
    reading.sources.push({ name });
    reading.sourceSizes.push(Number(size));
  }
  for (const { file, address, romOffset, size, line, isData } of lines) {
    const place = romOffset === undefined ? { address } : { address, romOffset };
    const source = indexes.get(file) as number;
    reading.lines.push({ ...place, size, source, line, ...(isData && { isMidStatement: true }) });
  }
  reading.lines.sort((a, b) => (a.size ?? 0) - (b.size ?? 0));
}

export const ca65: TextFormat = {
  reader(reading) {
    const records = emptyRecords();
    return {
      take: (line) => addRecord(records, line),
      finish() {
        const [link, types] = [linkOf(reading, records), new ProgramTypes()];
        const references = new References(link);
        addLabels(reading, link, types);
        // The library's routines run into each other, so a name stands only for where one starts.
        for (const [name, { address, romOffset }] of references.library)
          reading.labels.push({ name, address, romOffset, kind: "code", size: 1 });
        const lines = readLines(link);
        const routines = readRoutines(link, references, lines, types);
        const modules = readModules(link, routines);
        addLines(reading, lines, modules);
        if (modules.length > 0) reading.compiled = { modules, types };
        reading.routines = routines.map(({ routine }) => routine);
        reading.types = types.types;
        reading.cc65 = references.program;
      },
    };
  },
};
