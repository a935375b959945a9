import { type BusWindow, locateIn, type MemoryMap, type Region } from "../../base/memory/map.ts";
import { fields, statics } from "../../cores/handy/layout.json";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { eepromSize } from "./formats.ts";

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
  const regionIn =
    (part: number) =>
    (name: string, kind: Region["kind"], offset: number, size: number, description: string): Region => ({
      name,
      description,
      kind,
      bytes: heap.span(partOf(core, part) + offset, size),
    });
  const [inMikey, inSuzy] = [regionIn(CSystem.mMikie), regionIn(CSystem.mSusie)];
  const ram: Region = {
    name: "ram",
    description: "All RAM, with the screen and what lies under the chips",
    kind: "ram",
    bytes: core.memory(MemoryId.SYSTEM_RAM),
    address: 0,
  };
  const suzy = {
    ...inSuzy(
      "suzy",
      "registers",
      CSusie.mTMPADR,
      0x28,
      "The sprite engine's words, from TMPADR to VSIZACUM",
    ),
    address: 0xfc00,
  };
  const sprite = {
    ...inSuzy("sprite", "registers", CSusie.mHSIZOFF, 8, "HSIZOFF, VSIZOFF, SCBADR and PROCADR"),
    address: 0xfc28,
  };
  const maths = inSuzy("maths", "registers", CSusie.mMATHABCD, 14, "MATHD to A, H to E, M to J, P and N");
  const timers = inMikey(
    "timers",
    "registers",
    CMikie.mTIM_0_BKUP,
    8 * TIMER_SIZE,
    "8 timers of 44 bytes, which start with 32-bit backup, reload flag, count flag, clock and count",
  );
  const sound = inMikey(
    "sound",
    "registers",
    CMikie.mAUDIO_0_BKUP,
    4 * CHANNEL_SIZE,
    "4 channels of 56 bytes, which start as a timer does; the volume is at 44",
  );
  const mixer = inMikey(
    "mixer",
    "registers",
    CMikie.mAUDIO_OUTPUT,
    8,
    "Each channel's output, then each one's attenuation",
  );
  const whileMapped = (flag: number, ...windows: BusWindow[]) =>
    heap.u32(partOf(core, CSystem.mMemMap) + flag) ? windows : [];

  return {
    regions: [
      ram,
      suzy,
      { name: "eeprom", description: "The cartridge's EEPROM", kind: "ram", bytes: eeprom(core, rom.bytes) },
      inMikey("palette", "video", CMikie.mPalette, 64, "16 colours, each a 32-bit $0BRG"),
      inMikey("display", "video", CMikie.mDisplayAddress, 2, "DISPADR: where the screen is in RAM"),
      timers,
      sound,
      mixer,
      sprite,
      maths,
      inSuzy("pens", "video", CSusie.mPenIndex, 16, "The colour of each pen of the last sprite"),
    ],
    locate: locateIn([
      ...whileMapped(
        CMemMap.mSusieEnabled,
        shown(0xfc00, 0x28, suzy, 0),
        shown(0xfc28, 8, sprite, 0),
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
