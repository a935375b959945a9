import { ENTRY_POINTS, FIRST_ENTRY_SLOT } from "../../cores/libretro/api.ts";
import { slots, statics } from "../../cores/mgba/layout.json";
import {
  type Access,
  byUnits,
  call,
  type PortWriter,
  type Target,
  touches,
  WRITE_ONLY,
} from "../contract/access.ts";
import { boardField } from "./board.ts";
import { COMPUTED, IO, WAVE_RAM } from "./memory.ts";

const STORES = { 1: slots.GBAStore8, 2: slots.GBAStore16, 4: slots.GBAStore32 };
const SERIALIZE_SIZE = FIRST_ENTRY_SLOT - Object.keys(ENTRY_POINTS).indexOf("serializeSize");
const IO_SIZE = 0x400;
const KEYINPUT = IO + 0x130;
/** The data, direction and control registers of a cartridge's clock or sensor. */
const GPIO = { START: 0x080000c4, END: 0x080000c9, DEVICES: 0x1f } as const;
/** The first and last offset of each run of write-only registers, from GBATEK's I/O map. */
const WRITE_ONLY_RUNS: [number, number][] = [
  [0x10, 0x47],
  [0x4c, 0x4d],
  [0x54, 0x55],
  [0xa0, 0xa7],
  ...[0, 1, 2, 3].map((channel): [number, number] => [0xb0 + channel * 12, 0xb9 + channel * 12]),
];

function storeValue({ core }: Target, address: number, width: keyof typeof STORES, value: number): void {
  // The last argument is a null cycle counter, so the store takes no cycles.
  call(core, STORES[width], core.heap.u32(boardField(core, "cpu")), address, value, 0);
}

/** Uses the widest stores that fit, since a register may react to each store. */
const writePort: PortWriter = (target, address, bytes) => {
  for (let at = 0; at < bytes.length; ) {
    const width =
      ([4, 2] as const).find((size) => (address + at) % size === 0 && at + size <= bytes.length) ?? 1;
    const value = bytes.subarray(at, at + width).reduceRight((sum, byte) => (sum << 8) | byte, 0);
    storeValue(target, address + at, width, value);
    at += width;
  }
};

/** The CPU cannot store one byte of video memory. */
const byHalfwords = (start: number) =>
  byUnits(2, (target, index, value) => storeValue(target, start + index * 2, 2, value));

export const access: Access = {
  isPort({ core }, address) {
    if (address >= GPIO.START && address <= GPIO.END)
      return (core.heap.u8(boardField(core, "devices")) & GPIO.DEVICES) !== 0;
    return address >= IO && address < IO + IO_SIZE && (address & ~1) !== KEYINPUT;
  },
  writePort,
  writers: {
    io: (target, _, offset, bytes) => writePort(target, IO + offset, bytes),
    palette: byHalfwords(0x05000000),
    vram: byHalfwords(0x06000000),
    oam: byHalfwords(0x07000000),
  },
  // The core resets the console when it is first run, or first asked for the size of a state.
  setUp: {
    isDue: ({ heap }) => heap.u8(statics.deferredSetup) !== 0,
    run: (core) => call(core, SERIALIZE_SIZE),
  },
  readNote(span) {
    if (span.region.name !== "io") return undefined;
    const stale = [...COMPUTED, { start: WAVE_RAM, end: WAVE_RAM + 0xf }];
    if (stale.some(({ start, end }) => touches(span, start - IO, end - IO)))
      return "The timers' counters, KEYINPUT, SIOCNT, RCNT and wave RAM are stale here, and write-only registers show what was last written.";
    return WRITE_ONLY_RUNS.some(([first, last]) => touches(span, first, last)) ? WRITE_ONLY : undefined;
  },
};
