/** SDCC's linker knows nothing of the console's memory, so what it laid out is checked and counted here. */

import { dollars } from "../../../../worker/base/hex.ts";
import type { FreeSpace } from "../../../../worker/base/protocol/build.ts";

const BANK = 0x4000;
const Record = { DATA: 0, LINEAR_ADDRESS: 4 } as const;

/** The Game Boy and the Master System both have 8 KB of RAM here. */
const RAM = { start: 0xc000, size: 0x2000 };

interface Area {
  name: string;
  start: number;
  size: number;
}

export interface Link {
  /** These are only the relocatable areas, because the map gives no address for the others. */
  areas: Area[];
  chunks: { address: number; bytes: Uint8Array }[];
}

export function readLink(map: string, intelHex = ""): Link {
  const rows = map.matchAll(/^(\S+) +([\dA-F]{4,8}) +([\dA-F]{4,8}) = +\d+\. bytes \(REL/gm);
  const areas = new Map(
    [...rows].map(([, name = "", start, size]) => [
      name,
      { name, start: Number(`0x${start}`), size: Number(`0x${size}`) },
    ]),
  );
  const chunks: Link["chunks"] = [];
  let base = 0;
  for (const [, address, type, data = ""] of intelHex.matchAll(/^:\w\w(\w{4})(\w\w)(\w*)\w\w\s*$/gm)) {
    if (Number(type) === Record.LINEAR_ADDRESS) base = Number(`0x${data}`) * 0x10000;
    if (Number(type) === Record.DATA)
      chunks.push({ address: base + Number(`0x${address}`), bytes: Buffer.from(data, "hex") });
  }
  return { areas: [...areas.values()].filter(({ size }) => size > 0), chunks };
}

/** By convention, a banked area has its bank above the CPU's 16 bits. */
export const romOffset = (address: number) =>
  address > 0xffff ? (address >> 16) * BANK + (address % BANK) : address;

const endOf = ({ start, size }: Area) => start + size;

/** Lists an area and those that the linker put straight after it, which overflow with it. */
function chainFrom(first: Area, areas: Area[]): Area[] {
  const next = areas.find(({ start }) => start === endOf(first));
  return [first, ...(next && next.start !== RAM.start ? chainFrom(next, areas) : [])];
}

function overflow(areas: Area[], from: number, limit: number, memory: string): string[] {
  const first = areas.find((area) => area.start >= from && area.start < limit && endOf(area) > limit);
  if (!first) return [];
  const excess = Math.max(...chainFrom(first, areas).map(endOf)) - limit;
  return [`${memory} overflows by ${excess} bytes: area ${first.name} runs past ${dollars(limit - 1, 4)}.`];
}

function overlap({ chunks }: Link): string[] {
  const sorted = chunks
    .map(({ address, bytes }) => ({ start: romOffset(address), size: bytes.length }))
    .sort((a, b) => a.start - b.start);
  const clash = sorted.find(
    ({ start }, at) => at > 0 && start < (sorted[at - 1]?.start ?? 0) + (sorted[at - 1]?.size ?? 0),
  );
  if (!clash) return [];
  return [
    `Two parts of the program were both put at ROM offset ${dollars(clash.start, 4)}. The code has outgrown its place, or two .org addresses clash.`,
  ];
}

/** `romEnd` is the end of the addresses at which the CPU sees the ROM. */
export function linkErrors(link: Link, romEnd: number): string[] {
  const { areas, chunks } = link;
  const banked = areas.filter(({ start }) => start > 0xffff);
  const overflows = [
    ...overflow(areas, 0, romEnd, "ROM"),
    ...overflow(areas, RAM.start, RAM.start + RAM.size, "RAM"),
    ...banked.flatMap((area) =>
      overflow([area], 0, area.start - (area.start % BANK) + BANK, `Bank ${area.start >> 16}`),
    ),
  ];
  if (overflows.length > 0) return overflows;
  const stranded = areas.filter(
    (area) =>
      area.start >= RAM.start &&
      area.start <= 0xffff &&
      chunks.some(({ address }) => address >= area.start && address < endOf(area)),
  );
  return [
    ...stranded.map(
      ({ name, start }) =>
        `Area ${name} holds code or data but was put in RAM, at ${dollars(start, 4)}, where nothing loads it. List it before _DATA in the start-up code, or give it an address.`,
    ),
    ...overlap(link),
  ];
}

export function sdldFreeSpace({ areas, chunks }: Link, romSize: number, romEnd: number): FreeSpace[] {
  const isInRom = ({ start }: Area) => (start & 0xffff) < romEnd;
  const inRom = areas.filter(isInRom);
  if (inRom.length === 0) return [];
  const used = new Uint8Array(romSize);
  for (const { start, size } of inRom) used.fill(1, romOffset(start), romOffset(start) + size);
  for (const { address, bytes } of chunks)
    used.fill(1, romOffset(address), romOffset(address) + bytes.length);
  // The gaps among the vectors, before the code, are of no use to the linker.
  used.fill(1, 0, Math.min(...inRom.map(({ start }) => romOffset(start))));
  const inRam = areas.filter(({ start }) => start >= RAM.start && start < RAM.start + RAM.size);
  const firstVariable = inRam.length > 0 ? Math.min(...inRam.map(({ start }) => start)) : RAM.start;
  return [
    { name: "ROM", kind: "rom", size: romSize, free: used.reduce((free, byte) => free - byte, romSize) },
    {
      name: "RAM",
      kind: "ram",
      size: RAM.size,
      free: inRam.reduce((free, { size }) => free - size, RAM.start + RAM.size - firstVariable),
    },
  ];
}
