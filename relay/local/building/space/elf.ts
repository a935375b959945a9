/** Counts an ELF file's sections against the memory regions in GNU ld's map. */

import type { FreeSpace } from "../../../../worker/base/protocol/build.ts";
import { Elf, SHF_ALLOC } from "../../../../worker/formats/programs/elf.ts";

export interface Region {
  name: string;
  start: number;
  size: number;
  kind: FreeSpace["kind"];
}

/** Where each section runs, and where it is stored if that is elsewhere. */
function spansOf(elf: Elf): { start: number; size: number }[] {
  return elf.sections.flatMap((section) => {
    const { address, size, flags } = section;
    if (!(flags & SHF_ALLOC) || size === 0) return [];
    return [...new Set([address, elf.loadAddressOf(section) ?? address])].map((start) => ({ start, size }));
  });
}

/** Reads the map's regions. Their attributes are optional, so the console's own regions decide which are ROM. */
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

/** The `hardware` regions are used if the linker script names none, or there is no map. */
export function elfFreeSpace(file: Uint8Array, map: string, hardware: Region[]): FreeSpace[] {
  const elf = Elf.open(file);
  if (!elf) return [];
  const spans = spansOf(elf).sort((a, b) => a.start - b.start);
  const named = regionsOf(map, hardware);
  const regions = named.length > 0 ? named : hardware;
  const isIn = ({ start, size }: Region, at: number) => at >= start && at < start + size;
  // A section at a mirror address would be counted as free space, so no answer is given.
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
