/**
 * A save is the cartridge's RAM, and its extra part is the clock of an S-RTC or an SPC7110: Snes9x's 20 bytes, the
 * machine's time (32 bits), and 1 for an S-RTC. In a file the 20 bytes, which are also Snes9x's `.rtc`, follow the RAM.
 */
import { concatBytes } from "@noble/hashes/utils.js";
import { viewOf } from "../../base/bytes.ts";
import { MemoryId } from "../../cores/libretro/api.ts";
import { joinSave, littleEndian, splitSave } from "../../formats/saves/save-parts.ts";
import { fillBattery } from "../contract/battery.ts";
import type { Battery } from "../contract/platform.ts";
import { hasSrtc } from "./header.ts";

/** The core has sixteen digits, which it updates only when the game reads them, and the time of that update. */
const Clock = { UPDATED_AT: 16, CORE_SIZE: 20, SAVED_AT: 20, IS_SRTC: 24, SIZE: 25 } as const;
const SMALLEST_RAM = 1024;

function clockOf(registers: Uint8Array, savedAt: number, rom: Uint8Array | undefined): Uint8Array {
  return concatBytes(registers, littleEndian(savedAt), Uint8Array.of(Number(!!rom && hasSrtc(rom))));
}

function split(save: Uint8Array): { ram: Uint8Array; clock?: Uint8Array | undefined } {
  const { main, extra } = splitSave(save);
  return { ram: main, clock: extra?.length === Clock.SIZE ? extra : undefined };
}

/** Returns the core's 20 bytes, adjusted so that the clock resumes at `now` from its saved time. */
function registersAt(clock: Uint8Array, now: number): Uint8Array {
  const age = viewOf(clock).getUint32(Clock.SAVED_AT, true) - viewOf(clock).getUint32(Clock.UPDATED_AT, true);
  return concatBytes(clock.subarray(0, Clock.UPDATED_AT), littleEndian(now - age));
}

/** Returns an S-RTC's offset from the machine's time. It changes only when the game sets the clock. */
function srtcSetting(clock: Uint8Array): Uint8Array {
  const digit = (at: number) => clock[at] as number;
  const pair = (at: number) => digit(at) + digit(at + 1) * 10;
  const shown = Date.UTC(1000 + pair(9) + digit(11) * 100, digit(8) - 1, pair(6), pair(4), pair(2), pair(0));
  return littleEndian(shown / 1000 - viewOf(clock).getUint32(Clock.UPDATED_AT, true));
}

export const battery: Battery = {
  read(core, rom) {
    const [ram, registers] = [core.memory(MemoryId.SAVE_RAM), core.memory(MemoryId.RTC)];
    return registers.length > 0 ? joinSave(ram, clockOf(registers, core.seconds, rom)) : ram.slice();
  },

  write(core, _rom, save) {
    const [{ ram, clock }, registers] = [split(save), core.memory(MemoryId.RTC)];
    if (!clock || registers.length === 0) return fillBattery(core.memory(MemoryId.SAVE_RAM), ram);
    const notes = ram.length > 0 ? fillBattery(core.memory(MemoryId.SAVE_RAM), ram) : [];
    registers.set(registersAt(clock, core.seconds));
    return notes;
  },

  // A game stops an SPC7110's clock to read it, which looks the same as setting it, so that clock is ignored.
  withoutClock(save) {
    const { ram, clock } = split(save);
    return clock?.[Clock.IS_SRTC] ? concatBytes(ram, srtcSetting(clock)) : ram;
  },

  clockKind: (core) => (core.memory(MemoryId.RTC).length > 0 ? "counter" : undefined),

  fromFile(file, rom) {
    if (file.length < SMALLEST_RAM || file.length % SMALLEST_RAM !== Clock.CORE_SIZE) return undefined;
    const registers = file.subarray(-Clock.CORE_SIZE);
    const updatedAt = viewOf(registers).getUint32(Clock.UPDATED_AT, true);
    const bytes = joinSave(file.subarray(0, -Clock.CORE_SIZE), clockOf(registers, updatedAt, rom));
    return { bytes, notes: [], realTime: updatedAt > 0 ? updatedAt * 1000 : undefined };
  },

  toFile(save, _rom, realTime) {
    const { ram, clock } = split(save);
    return clock ? concatBytes(ram, registersAt(clock, Math.floor(realTime / 1000))) : ram;
  },
};
