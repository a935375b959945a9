import { holds } from "../../base/bytes.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { boardField } from "./board.ts";

const GAME_CODE = 0xac;
/** The starts of the game codes that mGBA's `overrides.c` gives a clock. */
const CODES_WITH_CLOCK = ["AXP", "AXV", "BKA", "BLJ", "BLV", "BPE", "BR4", "U32", "U33", "U3I"];
const HW_RTC = 1;

/** The core attaches a cartridge's devices in its first frame, and only then gives Pokémon hacks a clock as well. */
export function hasClock(core: Core, rom: Uint8Array): boolean {
  if (!core.frameBuffer) return CODES_WITH_CLOCK.some((code) => holds(rom, GAME_CODE, code));
  return (core.heap.u32(boardField(core, "devices")) & HW_RTC) !== 0;
}
