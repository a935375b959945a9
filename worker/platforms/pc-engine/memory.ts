import { locatePointer, type MemoryMap, OPEN_BUS, type Region } from "../../base/memory/map.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { fields, sizes, statics } from "../../cores/mednafen-pce/layout.json";
import { ramRegion, registerRegion, videoRegion } from "../shared/regions.ts";
import { BANK_SIZE } from "./hucard.ts";

/** The region "psg" starts with the chip's global registers, and its six channels start at this offset. */
export const PSG_CHANNELS = fields.PCE_PSG.channel - fields.PCE_PSG.select;
export const Bank = {
  CARD_UPPER_HALF: 0x40,
  CARD_END: 0x80,
  BACKUP_RAM: 0xf7,
  RAM: 0xf8,
  HARDWARE: 0xff,
} as const;
const BACKUP_RAM_SIZE = 0x800;
export const SUPERGRAFX_RAM_SIZE = 0x8000;
/** From this size up, the core gives a card Street Fighter II's mapper. */
export const SF2_ROM_SIZE = 0x200000;
const SF2_BANK_SIZE = 0x80000;
const PAGES = [1, 0, 2, 3, 4, 5, 6, 7];

export const vceOf = ({ heap }: Core) => heap.u32(statics.vce);
export const vdcOf = (core: Core) => vceOf(core) + fields.VCE.vdc;

export function memory(core: Core, rom: Region): MemoryMap {
  const { heap } = core;
  const [vce, chip] = [vceOf(core), vdcOf(core)];
  const pointerTo = (bank: number) => heap.u32(statics.HuCPU.FastMap + bank * 4);
  const isSuperGrafx = pointerTo(Bank.RAM) !== pointerTo(Bank.RAM + 1);
  // MPR1 is undefined at power-on, and every game starts by putting RAM there.
  const bankAt = (page: number) =>
    page === 1 && !core.frameBuffer ? Bank.RAM : heap.u8(statics.HuCPU.MPR + page);

  /** The zero page and the stack are in page 1, so that is the usual place of RAM that is mapped twice. */
  const addressIn = (firstBank: number) => (offset: number) => {
    const page = PAGES.find((at) => bankAt(at) === firstBank + Math.floor(offset / BANK_SIZE));
    return page === undefined ? undefined : page * BANK_SIZE + (offset % BANK_SIZE);
  };
  const ram = ramRegion(
    "ram",
    "Work RAM",
    // The size that the core reports fits neither console.
    heap.span(pointerTo(Bank.RAM), isSuperGrafx ? SUPERGRAFX_RAM_SIZE : BANK_SIZE),
    addressIn(Bank.RAM),
  );
  const saved = core.memory(MemoryId.SAVE_RAM);
  const hasBackupRam = saved.length === BACKUP_RAM_SIZE;
  const sram = ramRegion(
    "sram",
    hasBackupRam ? "Backup RAM" : "The card's own RAM",
    saved,
    addressIn(hasBackupRam ? Bank.BACKUP_RAM : Bank.CARD_UPPER_HALF),
  );
  const mpr = registerRegion(
    "mpr",
    "The bank in each 8 KB page of the bus",
    heap.span(statics.HuCPU.MPR, PAGES.length),
  );
  const vdc = registerRegion(
    "vdc",
    "Words: MAWR, MARR, CR, CR as latched, RCR, BXR, BYR, MWR, HSR, HDR, VSR, VDR, VCR, DCR, SOUR, DESR, LENR, DVSSR",
    heap.span(chip + fields.VDC.MAWR, 36),
  );
  const psg = registerRegion(
    "psg",
    "Channel, volume, LFO frequency and control; from 20, 92 bytes a channel: wave at 0, control 34, noise 35, frequency 88, balance 90",
    heap.span(heap.u32(statics.psg) + fields.PCE_PSG.select, PSG_CHANNELS + 6 * sizes.psg_channel),
  );

  const locate: MemoryMap["locate"] = (address) => {
    const bank = bankAt(Math.floor(address / BANK_SIZE));
    const offset = address % BANK_SIZE;
    if (bank === Bank.HARDWARE) return { hidden: "the video, sound, timer and controller ports (bank $FF)" };
    if (bank === Bank.BACKUP_RAM && hasBackupRam) return { region: sram, offset };
    if (bank >= Bank.CARD_UPPER_HALF && bank < Bank.CARD_END && rom.bytes.length >= SF2_ROM_SIZE) {
      const switched = heap.u8(statics.HuCSF2Latch) & heap.u8(statics.HuCSF2BankMask);
      return { region: rom, offset: switched * SF2_BANK_SIZE + bank * BANK_SIZE + offset };
    }
    if (pointerTo(bank) === 0) return OPEN_BUS;
    const pointer = pointerTo(bank) + offset;
    const inRom = pointer - heap.u32(statics.HuCROM);
    if (inRom >= 0 && inRom < rom.bytes.length) return { region: rom, offset: inRom };
    return locatePointer([ram, sram], pointer) ?? OPEN_BUS;
  };

  return {
    regions: [
      ram,
      sram,
      videoRegion(
        "vram",
        "The map and tiles; a VDC address is half the offset",
        heap.span(chip + fields.VDC.VRAM, 0x10000),
      ),
      videoRegion(
        "palette",
        "256 background colours, then 256 for sprites: words of GGGRRRBBB",
        heap.span(vce + fields.VCE.color_table, 1024),
      ),
      videoRegion("oam", "The VDC's own copy of the sprite table", heap.span(chip + fields.VDC.SAT, 512)),
      vdc,
      mpr,
      psg,
    ],
    locate,
  };
}

export function romChips({ heap }: Core, rom: Uint8Array): RomChip[] {
  return [{ offset: 0, bytes: heap.span(heap.u32(statics.HuCROM), rom.length) }];
}

export const PAGE_COUNT = 8;

/** Maps a bank into a page of the bus, as the TAM instruction does. */
export function setMpr(heap: DataView, page: number, bank: number): void {
  const pointer = heap.getUint32(statics.HuCPU.FastMap + bank * 4, true);
  // A ninth page repeats the first, for code that runs past $FFFF.
  for (const at of page === 0 ? [0, PAGE_COUNT] : [page]) {
    heap.setUint8(statics.HuCPU.MPR + at, bank);
    heap.setUint32(statics.HuCPU.FastPageR + at * 4, pointer && pointer - at * BANK_SIZE, true);
  }
}
