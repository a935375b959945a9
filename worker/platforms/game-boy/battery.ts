/**
 * A save file is the cartridge's RAM. An MBC3 with a clock adds the footer of VBA, BGB, SameBoy and mGBA: the
 * clock's five registers, their five latched copies, each as 32 bits, and a Unix time of 32 or 64 bits.
 */
import { concatBytes } from "@noble/hashes/utils.js";
import { MemoryId } from "../../libretro/api.ts";
import type { Core } from "../../libretro/core.ts";
import { viewOf } from "../../media/bytes.ts";
import { fillBattery } from "../battery.ts";
import type { Battery } from "../platform.ts";
import { hasMapper } from "./header.ts";

const FOOTER_SIZE = 48;
const SHORT_FOOTER_SIZE = 44;
const MBC2_RAM_SIZE = 512;
const DAY = 86400;
/** The bits of the last register, DH. */
const Dh = { DAY_HIGH: 0x01, HALT: 0x40, CARRY: 0x80 } as const;
/** Gambatte's `Rtc`, from the time at which the clock read zero. The latched registers run from DH down. */
const Rtc = { BASE_TIME: 0, HALT_TIME: 8, LATCHED: 17, SIZE: 22 } as const;

function ramOf(core: Core, rom: Uint8Array): Uint8Array {
  const ram = core.memory(MemoryId.SAVE_RAM);
  return hasMapper(rom, "MBC2") ? ram.subarray(0, MBC2_RAM_SIZE) : ram;
}

function clockOf(core: Core, rom: Uint8Array): Uint8Array | undefined {
  const baseTime = core.memory(MemoryId.RTC);
  if (baseTime.length === 0 || !hasMapper(rom, "MBC3")) return undefined;
  return core.heap.span(baseTime.byteOffset, Rtc.SIZE);
}

function secondsOf(core: Core): number {
  return Math.floor(core.clock / 1000);
}

function readFooter(rtc: Uint8Array, now: number): Uint8Array {
  const time = (field: number) => Number(viewOf(rtc).getBigInt64(field, true));
  const flags = viewOf(rtc).getUint8(Rtc.LATCHED) & (Dh.HALT | Dh.CARRY);
  const elapsed = (flags & Dh.HALT ? time(Rtc.HALT_TIME) : now) - time(Rtc.BASE_TIME);
  const days = Math.floor(elapsed / DAY);
  const dh = flags | ((days >> 8) & Dh.DAY_HIGH) | (days >= 512 ? Dh.CARRY : 0);
  const running = [elapsed % 60, (elapsed / 60) % 60, (elapsed / 3600) % 24, days & 0xff, dh].map(Math.floor);
  const latched = rtc.slice(Rtc.LATCHED).reverse();
  return new Uint8Array(Uint32Array.of(...running, ...latched, now, 0).buffer);
}

/** The footer's own time is ignored: the machine's clock is not the wall's, so the two cannot be compared. */
function writeFooter(rtc: Uint8Array, footer: Uint8Array, now: number): void {
  const registers = footer.filter((_, at) => at % 4 === 0);
  const [seconds = 0, minutes = 0, hours = 0, dayLow = 0, dh = 0] = registers;
  const elapsed = ((dh & Dh.DAY_HIGH) * 256 + dayLow) * DAY + hours * 3600 + minutes * 60 + seconds;
  viewOf(rtc).setBigInt64(Rtc.BASE_TIME, BigInt(now - elapsed), true);
  viewOf(rtc).setBigInt64(Rtc.HALT_TIME, BigInt(now), true);
  // The core has one DH for both, and the running one holds the flags.
  rtc.set([dh, ...registers.slice(5, 9).reverse()], Rtc.LATCHED);
}

export const battery: Battery = {
  read(core, rom) {
    const rtc = clockOf(core, rom);
    return concatBytes(ramOf(core, rom), rtc ? readFooter(rtc, secondsOf(core)) : new Uint8Array());
  },

  write(core, rom, file) {
    const ram = ramOf(core, rom);
    const rtc = clockOf(core, rom);
    const extra = file.length % MBC2_RAM_SIZE;
    const hasFooter = extra === FOOTER_SIZE || extra === SHORT_FOOTER_SIZE;
    const body = hasFooter ? file.subarray(0, -extra) : file;
    const notes = rtc && hasFooter && ram.length === 0 ? [] : fillBattery(ram, body);
    if (rtc && hasFooter) writeFooter(rtc, file.subarray(-extra), secondsOf(core));
    else if (rtc) notes.push("The save has no clock footer, so the cartridge's clock is unchanged.");
    else if (hasFooter) notes.push("Left out the save's clock footer: this cartridge has no MBC3 clock.");
    return notes;
  },
};
