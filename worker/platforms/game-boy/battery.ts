/** A save is the cartridge's RAM. An MBC3's clock follows it as a footer, and a HuC3's is its extra part. */
import { concatBytes } from "@noble/hashes/utils.js";
import { viewOf } from "../../base/bytes.ts";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { joinSave, splitSave } from "../../formats/saves/save-parts.ts";
import { checkSaveSize, fillBattery } from "../contract/battery.ts";
import type { Battery, ImportedSave } from "../contract/platform.ts";
import * as huc3 from "./huc3-clock.ts";
import { hasMapper } from "./mapper.ts";
import * as mbc3 from "./mbc3-clock.ts";

const MBC2_RAM_SIZE = 512;

function ramOf(core: Core, rom: Uint8Array): Uint8Array {
  const ram = core.memory(MemoryId.SAVE_RAM);
  return hasMapper(rom, "MBC2") ? ram.subarray(0, MBC2_RAM_SIZE) : ram;
}

function clockOf(core: Core, rom: Uint8Array, mapper: "MBC3" | "HuC3"): Uint8Array | undefined {
  const baseTime = core.memory(MemoryId.RTC);
  if (baseTime.length === 0 || !hasMapper(rom, mapper)) return undefined;
  return mapper === "MBC3" ? core.heap.span(baseTime.byteOffset, mbc3.Rtc.SIZE) : baseTime;
}

function splitFooter(file: Uint8Array, sizes = mbc3.FOOTER_SIZES): { ram: Uint8Array; footer?: Uint8Array } {
  const size = file.length % MBC2_RAM_SIZE;
  return sizes.includes(size)
    ? { ram: file.subarray(0, -size), footer: file.subarray(-size) }
    : { ram: file };
}

/** An MBC2 has 512 cells of four bits, which some emulators keep two to a byte. */
function unpackCells(file: Uint8Array): ImportedSave {
  return {
    bytes: new Uint8Array(MBC2_RAM_SIZE).map((_, at) => 0xf0 | ((file[at >> 1] as number) >> ((at % 2) * 4))),
    notes: ["The save holds two of the MBC2's cells in each byte, so they were spread out."],
  };
}

export const battery: Battery = {
  read(core, rom) {
    const [ram, rtc, baseTime] = [ramOf(core, rom), clockOf(core, rom, "MBC3"), clockOf(core, rom, "HuC3")];
    if (baseTime) return joinSave(ram, huc3.readClock(baseTime, core.seconds));
    return concatBytes(ram, rtc ? mbc3.readFooter(rtc, core.seconds) : new Uint8Array());
  },

  write(core, rom, save) {
    const [ram, rtc, baseTime] = [ramOf(core, rom), clockOf(core, rom, "MBC3"), clockOf(core, rom, "HuC3")];
    const { main, extra } = splitSave(save);
    const { ram: body, footer } = splitFooter(main);
    const notes = rtc && footer && ram.length === 0 ? [] : fillBattery(ram, body);
    if (baseTime && extra?.length === huc3.CLOCK_SIZE) huc3.writeClock(baseTime, extra, core.seconds);
    if (rtc && footer) mbc3.writeFooter(rtc, footer, core.seconds);
    else if (rtc) notes.push("The save has no clock footer, so the cartridge's clock is unchanged.");
    else if (footer) notes.push("Left out the save's clock footer: this cartridge has no MBC3 clock.");
    return notes;
  },

  withoutClock(save) {
    const { main, extra } = splitSave(save);
    if (extra?.length === huc3.CLOCK_SIZE) return concatBytes(main, huc3.settingOf(extra));
    const { ram, footer } = splitFooter(main);
    return footer ? concatBytes(ram, mbc3.settingOf(footer)) : ram;
  },

  clockKind: (core) => (core.memory(MemoryId.RTC).length > 0 ? "counter" : undefined),

  fromFile(file, rom) {
    if (file.length === MBC2_RAM_SIZE / 2 && (!rom || hasMapper(rom, "MBC2"))) return unpackCells(file);
    const { ram, footer } = splitFooter(file, [...mbc3.FOOTER_SIZES, huc3.FOOTER_SIZE]);
    if (!footer) return undefined;
    const isHuc3 = footer.length === huc3.FOOTER_SIZE;
    if (isHuc3 && rom && !hasMapper(rom, "HuC3")) return undefined;
    const stamp = viewOf(footer).getUint32(isHuc3 ? 0 : mbc3.STAMP, true);
    const bytes = isHuc3 ? joinSave(ram, huc3.fromFooter(footer)) : file;
    return { bytes, notes: [], realTime: stamp > 0 ? stamp * 1000 : undefined };
  },

  toFile(save, _rom, realTime) {
    const now = Math.floor(realTime / 1000);
    const { main, extra } = splitSave(save);
    if (extra) return concatBytes(main, huc3.toFooter(extra, now));
    const file = main.slice();
    const { footer } = splitFooter(file);
    if (footer) viewOf(footer).setUint32(mbc3.STAMP, now, true);
    return file;
  },

  checkSize(core, rom, save) {
    const { ram, footer } = splitFooter(splitSave(save).main);
    const { length } = ramOf(core, rom);
    const isOnlyClock = length === 0 && footer && clockOf(core, rom, "MBC3");
    if (!isOnlyClock) checkSaveSize(ram, [length]);
  },
};
