import { CallError } from "../calls/errors.ts";
import { MemoryId } from "../libretro/api.ts";
import type { Battery } from "./platform.ts";

/** Copies a save file into battery RAM. Emulators and flash carts pad these files or cut them short. */
export function fillBattery(ram: Uint8Array, file: Uint8Array): string[] {
  if (ram.length === 0) throw new CallError("This cartridge has no battery RAM, so it cannot take a save.");
  ram.set(file.subarray(0, ram.length));
  if (file.length === ram.length) return [];
  const rest = file.length > ram.length ? "the rest was left out" : "the rest is unchanged";
  return [`The save has ${file.length} bytes and the battery RAM ${ram.length}; ${rest}.`];
}

/** For cores whose RETRO_MEMORY_SAVE_RAM block is the usual save file. */
export const plainBattery: Battery = {
  read: (core) => core.memory(MemoryId.SAVE_RAM).slice(),
  write: (core, _rom, file) => fillBattery(core.memory(MemoryId.SAVE_RAM), file),
};
