import { viewOf } from "../../base/bytes.ts";
import { type BusWindow, locateIn, type MemoryMap, type Region } from "../../base/memory/map.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import { fields, statics } from "../../cores/handy/layout.json";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { ramRegion, registerRegion, usualWindows, videoRegion } from "../shared/regions.ts";
import { BLOCKS, eepromSize, isBs93, isLnx, LNX_HEADER_SIZE, Lnx } from "./formats.ts";

const { CEEPROM, CMemMap, CMikie, CSusie, CSystem } = fields;
const TIMER_SIZE = CMikie.mTIM_1_BKUP - CMikie.mTIM_0_BKUP;
const CHANNEL_SIZE = CMikie.mAUDIO_1_BKUP - CMikie.mAUDIO_0_BKUP;
const CHANNEL_VOLUME = CMikie.mAUDIO_0_VOLUME - CMikie.mAUDIO_0_BKUP;

/** Follows one of the pointers in Handy's `CSystem`. */
export function partOf({ heap }: Core, part: number): number {
  return heap.u32(heap.u32(statics.lynx) + part);
}

function shown(start: number, size: number, region: Region, offset: number): BusWindow {
  return { start, end: start + size - 1, region, offset };
}

/** A live view, empty where the cartridge has no EEPROM. */
export function eeprom(core: Core, rom: Uint8Array): Uint8Array {
  return core.heap.span(partOf(core, CSystem.mEEPROM) + CEEPROM.romdata, eepromSize(rom));
}

export function memory(core: Core, rom: Region): MemoryMap {
  const { heap } = core;
  const inMikey = (offset: number, size: number) => heap.span(partOf(core, CSystem.mMikie) + offset, size);
  const inSuzy = (offset: number, size: number) => heap.span(partOf(core, CSystem.mSusie) + offset, size);
  const ram = ramRegion(
    "ram",
    "All RAM, with the screen and what lies under the chips",
    core.memory(MemoryId.SYSTEM_RAM),
    0,
  );
  const suzy = registerRegion(
    "suzy",
    "The sprite engine's words, from TMPADR to VSIZACUM",
    inSuzy(CSusie.mTMPADR, 0x28),
    0xfc00,
  );
  const sprite = registerRegion(
    "sprite",
    "HSIZOFF, VSIZOFF, SCBADR and PROCADR",
    inSuzy(CSusie.mHSIZOFF, 8),
    0xfc28,
  );
  const maths = registerRegion("maths", "MATHD to A, H to E, M to J, P and N", inSuzy(CSusie.mMATHABCD, 14));
  const timers = registerRegion(
    "timers",
    "8 timers of 44 bytes, which start with 32-bit backup, reload flag, count flag, clock and count",
    inMikey(CMikie.mTIM_0_BKUP, 8 * TIMER_SIZE),
  );
  const sound = registerRegion(
    "sound",
    "4 channels of 56 bytes, which start as a timer does; the volume is at 44",
    inMikey(CMikie.mAUDIO_0_BKUP, 4 * CHANNEL_SIZE),
  );
  const mixer = registerRegion(
    "mixer",
    "Each channel's output, then each one's attenuation",
    inMikey(CMikie.mAUDIO_OUTPUT, 8),
  );
  const whileMapped = (flag: number, ...windows: BusWindow[]) =>
    heap.u32(partOf(core, CSystem.mMemMap) + flag) ? windows : [];

  return {
    regions: [
      ram,
      suzy,
      ramRegion("eeprom", "The cartridge's EEPROM", eeprom(core, rom.bytes)),
      videoRegion("palette", "16 colours, each a 32-bit $0BRG", inMikey(CMikie.mPalette, 64)),
      videoRegion("display", "DISPADR: where the screen is in RAM", inMikey(CMikie.mDisplayAddress, 2)),
      timers,
      sound,
      mixer,
      sprite,
      maths,
      videoRegion("pens", "The colour of each pen of the last sprite", inSuzy(CSusie.mPenIndex, 16)),
    ],
    locate: locateIn([
      ...whileMapped(
        CMemMap.mSusieEnabled,
        ...usualWindows([suzy, sprite]),
        shown(0xfc52, 4, maths, 0),
        shown(0xfc56, 2, maths, 12),
        shown(0xfc60, 4, maths, 4),
        shown(0xfc6c, 4, maths, 8),
        { start: 0xfc30, end: 0xfcff, hidden: "one of Suzy's registers" },
      ),
      ...whileMapped(
        CMemMap.mMikieEnabled,
        ...Array.from({ length: 8 }, (_, timer) => shown(0xfd00 + 4 * timer, 1, timers, timer * TIMER_SIZE)),
        ...[0, 1, 2, 3].flatMap((channel) => [
          shown(0xfd20 + 8 * channel, 1, sound, channel * CHANNEL_SIZE + CHANNEL_VOLUME),
          shown(0xfd22 + 8 * channel, 1, mixer, channel),
          shown(0xfd24 + 8 * channel, 1, sound, channel * CHANNEL_SIZE),
        ]),
        shown(0xfd40, 4, mixer, 4),
        { start: 0xfd00, end: 0xfdff, hidden: "one of Mikey's registers" },
      ),
      ...whileMapped(CMemMap.mRomEnabled, {
        start: 0xfe00,
        end: 0xfff7,
        hidden: "a stand-in for the boot ROM",
      }),
      ...whileMapped(CMemMap.mVectorsEnabled, {
        start: 0xfffa,
        end: 0xffff,
        hidden: "the boot ROM's vectors",
      }),
      { start: 0xfff9, end: 0xfff9, hidden: "MAPCTL" },
      { start: 0x0000, end: 0xffff, region: ram },
    ]),
  };
}

export function romChips(core: Core, rom: Uint8Array): RomChip[] {
  const { heap } = core;
  // A BS93 program is copied to RAM, and there is no cartridge.
  if (isBs93(rom)) return [];
  const chip = (bank: number, offset: number, size: number): RomChip => ({
    offset,
    bytes: heap.span(heap.u32(partOf(core, CSystem.mCart) + fields.CCart.mCartBank0 + bank * 4), size),
  });
  if (!isLnx(rom)) return [chip(0, 0, rom.length)];
  const sizeOf = (bank: number) => viewOf(rom).getUint16(Lnx.BLOCK_SIZES + bank * 2, true) * BLOCKS;
  return [chip(0, LNX_HEADER_SIZE, sizeOf(0)), chip(1, LNX_HEADER_SIZE + sizeOf(0), sizeOf(1))];
}
