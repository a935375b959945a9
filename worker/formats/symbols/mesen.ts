/** Mesen's labels: `memory:offset[-last]:name[:comment]`. */

import { hexDigits } from "../../base/hex.ts";
import type { Cartridge } from "../../engine/symbols/cartridge.ts";
import { dataOfSize, fromHex, type TextFormat } from "./format.ts";
import type { Homes } from "./mirrors.ts";
import type { Label, Place } from "./symbol-file.ts";

/** Each list of names starts with Mesen 2's, and goes on with those of Mesen and Mesen-S. */
interface Memories {
  rom: string[];
  /** Its offsets are addresses. */
  bus: string[];
  /** Past `size`, each `bankSize` bytes are another bank at the window's end. */
  windows: { names: string[]; address: number; size: number; bankSize?: number }[];
}

const gameBoy: Memories = {
  rom: ["GbPrgRom", "GBPRG"],
  bus: ["GameboyMemory", "GBREG"],
  windows: [
    { names: ["GbWorkRam", "GBWRAM"], address: 0xc000, size: 0x2000, bankSize: 0x1000 },
    { names: ["GbCartRam", "GBSRAM"], address: 0xa000, size: 0x2000 },
    { names: ["GbHighRam", "GBHRAM"], address: 0xff80, size: 0x7f },
  ],
};
const sega8: Memories = {
  rom: ["SmsPrgRom"],
  bus: ["SmsMemory"],
  windows: [{ names: ["SmsWorkRam"], address: 0xc000, size: 0x2000 }],
};

const MEMORIES: Record<string, Memories> = {
  nes: {
    rom: ["NesPrgRom", "P"],
    bus: ["NesMemory", "G"],
    windows: [
      { names: ["NesInternalRam", "R"], address: 0, size: 0x800 },
      { names: ["NesSaveRam", "S", "NesWorkRam", "W"], address: 0x6000, size: 0x2000 },
    ],
  },
  snes: {
    rom: ["SnesPrgRom", "PRG"],
    bus: ["SnesRegister", "REG", "SnesMemory"],
    windows: [{ names: ["SnesWorkRam", "WORK"], address: 0x7e0000, size: 0x20000 }],
  },
  gb: gameBoy,
  gbc: gameBoy,
  sms: sega8,
  gg: sega8,
  pce: {
    rom: ["PcePrgRom"],
    bus: ["PceMemory"],
    windows: [{ names: ["PceWorkRam"], address: 0x2000, size: 0x2000 }],
  },
  gba: {
    rom: ["GbaPrgRom"],
    bus: ["GbaMemory"],
    windows: [
      { names: ["GbaExtWorkRam"], address: 0x02000000, size: 0x40000 },
      { names: ["GbaIntWorkRam"], address: 0x03000000, size: 0x8000 },
      { names: ["GbaSaveRam"], address: 0x0e000000, size: 0x10000 },
    ],
  },
};

const ENTRY = /^([a-z]\w*):([\da-f]{1,8})(?:-([\da-f]{1,8}))?:([^:]*)/i;

function placeOf(cartridge: Cartridge, memory: string, offset: number): Place | undefined {
  const { rom = [], bus = [], windows = [] } = MEMORIES[cartridge.platform.id] ?? {};
  const isIn = (names: string[]) => names.some((name) => name.toLowerCase() === memory.toLowerCase());
  if (isIn(rom)) return cartridge.atOffset(offset);
  if (isIn(bus)) return cartridge.at(offset);
  const window = windows.find(({ names }) => isIn(names));
  if (!window) return undefined;
  const { address, size, bankSize = size } = window;
  return { address: address + (offset < size ? offset : size - bankSize + (offset % bankSize)) };
}

export const mesen: TextFormat = {
  reader: ({ cartridge, labels }) => ({
    take(line) {
      const [, memory, first, last, name = ""] = ENTRY.exec(line) ?? [];
      const place = memory && placeOf(cartridge, memory, fromHex(first));
      const size = last === undefined ? undefined : Math.max(1, fromHex(last) - fromHex(first) + 1);
      if (place && name.trim()) labels.push({ name: name.trim(), ...place, ...dataOfSize(size) });
      return Boolean(place);
    },
  }),
};

/** Undefined for a platform that Mesen does not run. */
export function mesenLine(
  { name, address, romOffset, size = 1 }: Label,
  cartridge: Cartridge,
  homes: Homes,
): string | undefined {
  const memories = MEMORIES[cartridge.platform.id];
  if (!memories) return undefined;
  const line = ([memory]: string[], offset: number) =>
    `${memory}:${hexDigits(offset, 4)}${size > 1 ? `-${hexDigits(offset + size - 1, 4)}` : ""}:${name.replace(/[^\w@]/g, "_")}`;
  if (romOffset !== undefined) return line(memories.rom, romOffset - cartridge.layout.start);
  const [home = address] = homes(address);
  const window = memories.windows.find((near) => home >= near.address && home < near.address + near.size);
  return window ? line(window.names, home - window.address) : line(memories.bus, address);
}
