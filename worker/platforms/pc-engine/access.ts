import { hexDigits } from "../../base/hex.ts";
import { type Span, writeRegion } from "../../base/memory/bus.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { Slot } from "../../cores/mednafen-pce/index.ts";
import { fields, sizes, statics } from "../../cores/mednafen-pce/layout.json";
import {
  type Access,
  byBytes,
  byUnits,
  call,
  keeping,
  type RegionWriter,
  type Target,
  WRITE_ONLY,
} from "../contract/access.ts";
import { BANK_SIZE } from "./hucard.ts";
import { Bank, PSG_CHANNELS, SF2_ROM_SIZE, setMpr, vceOf, vdcOf } from "./memory.ts";

const REPEAT_SPRITE_DMA = 0x10;
/** The register number for each word of the region "vdc". The latched copy of CR has none. */
const VDC_REGISTERS = [0, 1, 5, undefined, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19];
const WAVE_SIZE = 32;
/** The ports behind the bytes of the region "psg": the chip's own, and each channel's. */
const PSG_PORTS: Record<number, number> = { 0: 0x800, 1: 0x801, 2: 0x808, 3: 0x809 };
const CHANNEL_PORTS: Record<number, number> = { 34: 0x804, 35: 0x807, 88: 0x802, 89: 0x803, 90: 0x805 };
/** From here up, bank $FF has only the CD-ROM drive's ports. */
const PORTS_END = 0x1800;
const SF2_MAPPER = 0x1ff0;

const bankAt = ({ heap }: Core, address: number) =>
  heap.u8(statics.HuCPU.MPR + Math.floor(address / BANK_SIZE));

function writeBank(core: Core, bank: number, offset: number, value: number): void {
  call(core, core.heap.u32(statics.HuCPU.WriteMap + bank * 4), bank * BANK_SIZE + offset, value);
}

const vram: RegionWriter = ({ core }, region, offset, bytes) => {
  writeRegion(region, offset, bytes);
  for (let word = offset >> 1; word * 2 < offset + bytes.length; word++)
    call(core, Slot.FixTileCache, vdcOf(core), word);
};

/** The offset in VRAM from which the VDC will next load its sprite table, if it will. */
function spriteSource(core: Core): number | undefined {
  const { heap } = core;
  const vdc = vdcOf(core);
  const isDue = heap.u8(vdc + fields.VDC.DCR) & REPEAT_SPRITE_DMA || heap.u8(vdc + fields.VDC.SATBPending);
  const offset = heap.view.getUint16(vdc + fields.VDC.DVSSR, true) * 2;
  return isDue && offset + 512 <= 0x10000 ? offset : undefined;
}

const oam: RegionWriter = (target, region, offset, bytes) => {
  writeRegion(region, offset, bytes);
  const source = spriteSource(target.core);
  if (source !== undefined) vram(target, target.bus.region("vram"), source + offset, bytes);
};

const palette = byUnits(2, ({ core }, index, colour) => {
  core.heap.view.setUint16(vceOf(core) + fields.VCE.color_table + index * 2, colour & 0x1ff, true);
  call(core, Slot.FixPCache, vceOf(core), index);
});

const vdc = byUnits(1, ({ core }, offset, value, region) => {
  const register = VDC_REGISTERS[offset >> 1];
  if (register === undefined) region.bytes[offset] = value;
  else
    keeping(core, [[vdcOf(core) + fields.VDC.select, 1]], () => {
      call(core, Slot.VDC_Write, vdcOf(core), 0, register);
      call(core, Slot.VDC_Write, vdcOf(core), 2 + (offset % 2), value);
    });
});

/** The region's other bytes are the core's counters and pointers. A wrong value would hang it, so they are skipped. */
const psg = byUnits(1, ({ core }, offset, value, { bytes }) => {
  const [channel, field] = [
    Math.floor((offset - PSG_CHANNELS) / sizes.psg_channel),
    (offset - PSG_CHANNELS) % sizes.psg_channel,
  ];
  const port = channel < 0 ? PSG_PORTS[offset] : CHANNEL_PORTS[field];
  if (port !== undefined)
    keeping(core, channel < 0 ? [] : [[bytes.byteOffset, 1]], () => {
      if (channel >= 0) bytes[0] = channel;
      writeBank(core, Bank.HARDWARE, port, value);
    });
  else if (channel >= 0 && field < WAVE_SIZE) {
    const sum = bytes.byteOffset + offset - field + fields.psg_channel.samp_accum;
    core.heap.setU32(sum, core.heap.u32(sum) - (bytes[offset] as number) + (value & 0x1f));
    bytes[offset] = value & 0x1f;
  }
});

function writeNote({ core }: Target, span: Span | undefined): string | undefined {
  const source = span?.region.name === "oam" ? spriteSource(core) : undefined;
  if (source === undefined) return undefined;
  return `The VDC is about to load its sprite table from "vram" at offset 0x${hexDigits(source, 1)}, so the bytes went there too.`;
}

export const access: Access = {
  isPort({ core, bus }, address) {
    if (address < 0 || address > 0xffff) return false;
    const [bank, offset] = [bankAt(core, address), address % BANK_SIZE];
    if (bank === Bank.HARDWARE) return offset < PORTS_END && !bus.find(address);
    return bank === 0 && (offset & ~3) === SF2_MAPPER && bus.region("rom").bytes.length >= SF2_ROM_SIZE;
  },
  writePort: byBytes(({ core }, address, value) =>
    writeBank(core, bankAt(core, address), address % BANK_SIZE, value),
  ),
  writers: {
    vram,
    oam,
    palette,
    vdc,
    psg,
    mpr: byUnits(1, ({ core }, page, bank) => setMpr(core.heap.view, page, bank)),
  },
  writeNote,
  readNote: ({ region }) => (region.name === "vdc" || region.name === "psg" ? WRITE_ONLY : undefined),
};
