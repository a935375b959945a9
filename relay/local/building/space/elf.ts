/** An ELF file's sections, counted against the regions of GNU ld's map. Offsets are those of the System V ABI. */
import { holds, viewOf } from "../../../../worker/base/bytes.ts";
import type { FreeSpace } from "../../../../worker/base/protocol/build.ts";

export interface Region {
  name: string;
  start: number;
  size: number;
  kind: FreeSpace["kind"];
}

const Header = { DATA: 5, PROGRAM: 28, SECTIONS: 32, PROGRAM_COUNT: 44, SECTION_COUNT: 48 } as const;
const Program = { TYPE: 0, OFFSET: 4, LOAD_ADDRESS: 12, FILE_SIZE: 16, LENGTH: 32 } as const;
const Section = { TYPE: 4, FLAGS: 8, ADDRESS: 12, OFFSET: 16, SIZE: 20, LENGTH: 40 } as const;
const [PT_LOAD, SHT_NOBITS, SHF_ALLOC] = [1, 8, 2];

/** Where each section runs, and where it is stored if that is elsewhere. */
function spansOf(elf: Uint8Array): { start: number; size: number }[] {
  const view = viewOf(elf);
  const isLittle = elf[Header.DATA] === 1;
  const u32 = (at: number) => view.getUint32(at, isLittle);
  const table = (start: number, count: number, length: number) =>
    Array.from({ length: view.getUint16(count, isLittle) }, (_, index) => u32(start) + index * length);
  const loads = table(Header.PROGRAM, Header.PROGRAM_COUNT, Program.LENGTH).filter(
    (at) => u32(at + Program.TYPE) === PT_LOAD,
  );
  return table(Header.SECTIONS, Header.SECTION_COUNT, Section.LENGTH).flatMap((section) => {
    const [start, size] = [u32(section + Section.ADDRESS), u32(section + Section.SIZE)];
    if (!(u32(section + Section.FLAGS) & SHF_ALLOC) || size === 0) return [];
    const into = (load: number) => u32(section + Section.OFFSET) - u32(load + Program.OFFSET);
    const load = loads.find((at) => into(at) >= 0 && into(at) < u32(at + Program.FILE_SIZE));
    if (load === undefined || u32(section + Section.TYPE) === SHT_NOBITS) return { start, size };
    return [...new Set([start, u32(load + Program.LOAD_ADDRESS) + into(load)])].map((at) => ({
      start: at,
      size,
    }));
  });
}

/** The map's regions. Attributes are optional, so it is the console that says which are ROM. */
function regionsOf(map: string, hardware: Region[]): Region[] {
  const [, table = ""] = /^Memory Configuration$(.*?)^Linker script/ms.exec(map) ?? [];
  return [...table.matchAll(/^(\w\S*)\s+(0x\w+)\s+(0x\w+)/gm)].map(([, name = "", origin, length]) => {
    const start = Number(BigInt.asUintN(32, BigInt(origin ?? 0)));
    const isRom = hardware.some(
      (known) => known.kind === "rom" && start >= known.start && start < known.start + known.size,
    );
    return { name, start, size: Number(length), kind: isRom ? "rom" : "ram" };
  });
}

/** `hardware` stands in where the linker script names no regions, or there is no map. */
export function elfFreeSpace(elf: Uint8Array, map: string, hardware: Region[]): FreeSpace[] {
  if (!holds(elf, 0, "\x7fELF\x01")) return [];
  const spans = spansOf(elf).sort((a, b) => a.start - b.start);
  const named = regionsOf(map, hardware);
  const regions = named.length > 0 ? named : hardware;
  const isIn = ({ start, size }: Region, at: number) => at >= start && at < start + size;
  // What lies in a mirror would be counted as free.
  if (!spans.every((span) => regions.some((region) => isIn(region, span.start)))) return [];
  return regions.map((region) => {
    let [used, reached] = [0, 0];
    // Overlays share their addresses.
    for (const { start, size } of spans.filter((span) => isIn(region, span.start))) {
      used += Math.max(0, start + size - Math.max(start, reached));
      reached = Math.max(reached, start + size);
    }
    return { name: region.name, kind: region.kind, size: region.size, free: region.size - used };
  });
}
