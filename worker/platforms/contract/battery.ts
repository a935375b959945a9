import { CallError } from "../../base/errors.ts";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Battery, Platform } from "./platform.ts";

/** Flash carts and emulators dump whole chips of up to this size, with arbitrary bytes in the unused part. */
const LARGEST_CHIP = 128 * 1024;
/** Headers often declare the next size or two above what the game uses. */
const SMALLEST_SHARE = 1 / 4;

export function noBattery(): CallError {
  return new CallError("This cartridge has no battery RAM, so it cannot take a save.");
}

/** Copies a save file into battery RAM. Emulators and flash carts pad these files or cut them short. */
export function fillBattery(ram: Uint8Array, file: Uint8Array): string[] {
  if (ram.length === 0) throw noBattery();
  ram.set(file.subarray(0, ram.length));
  if (file.length === ram.length) return [];
  const rest = file.length > ram.length ? "the rest was left out" : "the rest is unchanged";
  return [`The save has ${file.length} bytes and the battery RAM ${ram.length}; ${rest}.`];
}

/** Throws unless a save has one of the cartridge's sizes, is padded from one, or has a plausible chip size. */
export function checkSaveSize(save: Uint8Array, sizes: number[]): void {
  const { length } = save;
  const [least, most] = [Math.min(...sizes), Math.max(...sizes)];
  if (most === 0) throw noBattery();
  const isChip = Number.isInteger(Math.log2(length)) && length >= least * SMALLEST_SHARE;
  const isPadded = (size: number) =>
    length >= size && save.subarray(size).every((byte) => byte === save[size]);
  if ((isChip && length <= Math.max(most, LARGEST_CHIP)) || sizes.some(isPadded)) return;
  throw new CallError(
    `A file of ${length} bytes is not a battery save of this cartridge, which keeps ${sizes.join(" or ")} bytes.`,
  );
}

/** The default, for cores whose RETRO_MEMORY_SAVE_RAM block is the usual save file. */
const plainBattery: Battery = {
  read: (core) => core.memory(MemoryId.SAVE_RAM).slice(),
  write: (core, _rom, file) => fillBattery(core.memory(MemoryId.SAVE_RAM), file),
};

export function batteryOf(platform: Platform): Battery {
  return platform.battery ?? plainBattery;
}

/** Strips the ticking clock from a save, so that saves can be compared. The result cannot be loaded. */
export function saveDataOf(platform: Platform, save: Uint8Array): Uint8Array {
  return platform.battery?.withoutClock?.(save) ?? save;
}
