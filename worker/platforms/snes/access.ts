import { type Span, writeRegion } from "../../base/memory/bus.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { Slot } from "../../cores/snes9x/index.ts";
import { statics } from "../../cores/snes9x/layout.json";
import {
  type Access,
  byBytes,
  byPorts,
  byUnits,
  call,
  keeping,
  type RegionWriter,
  touches,
  WRITE_ONLY,
} from "../contract/access.ts";
import { CARTRIDGE_TYPE, hasCoprocessor } from "./header.ts";
import { Block } from "./heap.ts";

/**
 * The size of a tile for each kind in `IPPU.TileCached`. The last four kinds are for the hi-res modes, in which a
 * tile's pixels also come from the next tile.
 */
const TILE_SIZES = [16, 32, 64, 16, 16, 32, 32];
const FIRST_HI_RES_KIND = 3;
const VRAM_SIZE = 0x10000;
const [OAMDATA, CGADD, CGDATA] = [0x2104, 0x2121, 0x2122];
/** The first and last address of each run of registers that take a write. */
const PORTS = [
  [0x2100, 0x2133],
  [0x2140, 0x2183],
  [0x4016, 0x4016],
  [0x4200, 0x420d],
  [0x4300, 0x437f],
] as const;

const blockAt = ({ heap }: Core, address: number) => heap.u32(statics.Memory.WriteMap + (address >> 12) * 4);
const lastWritten = ({ heap }: Core, address: number) => heap.u32(statics.Memory.FillRAM) + address;

/** Registers avoid S9xSetByte, which would spend CPU cycles and so could run into the next line. */
const writePort = byBytes(({ core }, address, value) => {
  const block = blockAt(core, address);
  if (block === Block.PPU) call(core, Slot.S9xSetPPU, value, address & 0xffff);
  else if (block === Block.CPU) call(core, Slot.S9xSetCPU, value, address & 0xffff);
  else
    keeping(core, [[statics.CPU.InDMA, 1]], () => {
      core.heap.bytes[statics.CPU.InDMA] = 1;
      call(core, Slot.S9xSetByte, value, address);
    });
});

const vram: RegionWriter = ({ core }, region, offset, bytes) => {
  const { heap } = core;
  // The core draws lines late, and those that the beam has passed must not show the change.
  if (heap.u32(statics.IPPU.PreviousLine) !== heap.u32(statics.IPPU.CurrentLine))
    call(core, Slot.S9xUpdateScreen);
  writeRegion(region, offset, bytes);
  for (const [kind, size] of TILE_SIZES.entries()) {
    const flags = heap.span(heap.u32(statics.IPPU.TileCached + kind * 4), VRAM_SIZE / size);
    const first = Math.floor(offset / size);
    flags.fill(0, first, Math.ceil((offset + bytes.length) / size));
    if (kind >= FIRST_HI_RES_KIND) flags[(first || flags.length) - 1] = 0;
  }
};

function sendWord(core: Core, port: number, word: number): void {
  for (const byte of [word & 0xff, word >> 8]) call(core, Slot.S9xSetPPU, byte, port);
}

/** The latches of the palette and of OAM lie just before their data, and the game may be in the middle of using them. */
const palette = byUnits(2, ({ core }, index, colour) =>
  keeping(
    core,
    [
      [statics.PPU.CGFLIP, statics.PPU.CGDATA - statics.PPU.CGFLIP],
      [lastWritten(core, CGADD), 2],
    ],
    () => {
      call(core, Slot.S9xSetPPU, index, CGADD);
      sendWord(core, CGDATA, colour);
    },
  ),
);

const oam = byUnits(2, ({ core }, index, word) =>
  keeping(
    core,
    [
      [statics.PPU.OAMAddr, statics.PPU.OAMData - statics.PPU.OAMAddr],
      [statics.PPU.FirstSprite, 1],
      [lastWritten(core, OAMDATA), 1],
    ],
    () => {
      core.heap.view.setUint16(statics.PPU.OAMAddr, index, true);
      core.heap.bytes[statics.PPU.OAMFlip] = 0;
      sendWord(core, OAMDATA, word);
    },
  ),
);

const dsp = byUnits(1, ({ core }, register, value) =>
  keeping(core, [[statics.smp.dsp_addr, 4]], () => {
    call(core, Slot.SMP_mmio_write, 0xf2, register);
    call(core, Slot.SMP_mmio_write, 0xf3, value);
  }),
);

/** Whether a span overlaps the sound CPU's registers, apart from the four ports, which the core keeps in its RAM. */
const isUnderRegisters = (span: Span) =>
  span.region.name === "aram" && (touches(span, 0xf0, 0xf3) || touches(span, 0xf8, 0xff));

export const access: Access = {
  isPort({ core, bus }, address) {
    if (address < 0 || address > 0xffffff) return false;
    const [block, inBank] = [blockAt(core, address), address & 0xffff];
    if (block === Block.PPU || block === Block.CPU) {
      // The SA-1, the Super FX, the S-RTC, the S-DD1 and the SPC7110 have their registers here too.
      const isCoprocessors = (inBank >= 0x2200 && inBank < 0x3300) || (inBank >= 0x4800 && inBank < 0x4850);
      if (isCoprocessors) return !bus.find(CARTRIDGE_TYPE) || hasCoprocessor(bus.readByte(CARTRIDGE_TYPE));
      return PORTS.some(([first, last]) => inBank >= first && inBank <= last);
    }
    return block < Block.NONE && !bus.find(address);
  },
  writePort,
  writers: {
    vram,
    palette,
    oam,
    dsp,
    ppu: byPorts(writePort, (offset) => 0x2100 + offset),
    io: byPorts(writePort, (offset) => 0x4200 + offset),
  },
  writeNote: (_, span) =>
    span && isUnderRegisters(span)
      ? `The sound CPU's registers at $F0-$FF did not take the write, only the RAM under them. Region "dsp" reaches the DSP.`
      : undefined,
  readNote(span) {
    const { name } = span.region;
    if (name === "ppu" || (name === "io" && touches(span, 0, 0x0d))) return WRITE_ONLY;
    if (name === "io" && touches(span, 0x11, 0x12))
      return "$4211 and $4212 are stale here: the core works them out as the game reads them.";
    if (isUnderRegisters(span))
      return "At $F0-$FF this is the RAM under the sound CPU's registers, and not what it reads there.";
    return undefined;
  },
};
