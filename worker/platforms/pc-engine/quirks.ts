import { holds } from "../../base/bytes.ts";
import { QUIRK_STATE } from "../../cores/libretro/api.ts";
import { statics } from "../../cores/mednafen-pce/layout.json";
import type { BootedCore, Quirks } from "../contract/quirks.ts";

/** This flag is set if the multitap may be unplugged automatically. */
const TAP_IS_LOOSE = QUIRK_STATE;
/** A game that supports the multitap returns to the first pad before each scan, and so never steps this far. */
const PAST_EVERY_PAD = 10;
/** The opcodes of absolute STA and STZ. */
const STORES = [0x8d, 0x9c];
/** Only a SuperGrafx has these: the two priority registers, and the second VDC's address and data. */
const [PRIORITY_1, PRIORITY_2, VDC_2, VDC_2_DATA] = [0x08, 0x09, 0x10, 0x12];
const NEARBY_BYTES = 24;

/** Any three bytes can occur in graphics, so the second store must follow closely after the first. */
function storesToBoth(rom: Uint8Array, first: number, second: number): boolean {
  const isStore = (at: number, port: number) =>
    rom[at + 1] === port && STORES.some((opcode) => holds(rom, at, [opcode, port, 0]));
  const isFollowed = (at: number) =>
    Array.from({ length: NEARBY_BYTES }, (_, after) => at + after).some((next) => isStore(next, second));
  return rom.some((_, at) => isStore(at, first) && isFollowed(at));
}

function followMultitap({ core, tell }: BootedCore): void {
  const { bytes } = core.heap;
  if (!bytes[TAP_IS_LOOSE] || (bytes[statics.read_index] ?? 0) < PAST_EVERY_PAD) return;
  const isWanted = core.input.pads.slice(1).some((pad) => pad !== 0);
  if (isWanted && bytes[statics.MultiTapEnabled]) {
    const message =
      "This game does not scan a multitap, so it sees no controller while a button of the second to fifth is down.";
    tell({ kind: "buttonUnseen", nature: "event", message });
  }
  bytes[statics.MultiTapEnabled] = Number(isWanted);
}

export const quirks: Quirks = {
  options: { romtab_multitap: ["always", "auto"], romtab_console: ["by checksum", "SuperGrafx"] },
  defaults: (rom, given) => ({
    ...(given.pce_multitap === undefined && { romtab_multitap: "auto" }),
    ...(storesToBoth(rom, PRIORITY_1, PRIORITY_2) &&
      storesToBoth(rom, VDC_2, VDC_2_DATA) && { romtab_console: "SuperGrafx" }),
  }),
  extension: (options) => (options.romtab_console === "SuperGrafx" ? "sgx" : undefined),
  attach: (booted) => ({
    powerOn() {
      const { core, options } = booted;
      core.heap.bytes[TAP_IS_LOOSE] = Number(options.romtab_multitap === "auto");
      return options.romtab_console === "SuperGrafx"
        ? ["It runs on a SuperGrafx, whose second VDC is in the picture but not in graphics or memory."]
        : [];
    },
    beforeFrame: () => followMultitap(booted),
    afterReset() {
      const message =
        "The PC Engine has no reset button, so this cycled the power and cleared RAM. Most games restart on run and select together.";
      booted.tell({ kind: "resetClearedRam", nature: "event", message });
    },
  }),
};
