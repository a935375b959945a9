import { fields } from "../../cores/gambatte/layout.json";
import { QUIRK_STATE } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import type { Quirks } from "../contract/quirks.ts";
import { CGB_FLAG, CGB_ONLY, SGB_FLAG, usesColour } from "./header.ts";
import { cpuOf } from "./memory.ts";

const LICENSEE = 0x14b;
/** A Super Game Boy takes commands only from a game whose header has both of these values. */
const [USES_SGB, NEW_LICENSEE] = [0x03, 0x33];
/** This flag is set if power-on and reset should load the registers that the Game Boy Color's boot ROM leaves. */
const HAS_COLOUR_REGISTERS = QUIRK_STATE;
/** The values of C, D, E, H and L, from Pan Docs' "Console state after boot ROM hand-off". */
const COLOUR_C_TO_L = [0x00, 0xff, 0x56, 0x00, 0x0d];

/** Gambatte starts a Game Boy Color with the original Game Boy's values in all but A and B. */
function handOff(core: Core): void {
  const { bytes } = core.heap;
  if (!bytes[HAS_COLOUR_REGISTERS]) return;
  const cpu = cpuOf(core);
  bytes.set(COLOUR_C_TO_L, cpu + fields.CPU.c);
  for (const flag of [fields.CPU.hf2, fields.CPU.cf]) bytes.fill(0, cpu + flag, cpu + flag + 4);
}

function missingHardware(rom: Uint8Array, isColour: boolean): string[] {
  if (isColour && usesColour(rom)) return [];
  if (isColour) return ["It has no CGB flag, so it runs in grey, as on the original Game Boy."];
  if (rom[CGB_FLAG] === CGB_ONLY) return ['It needs a Game Boy Color, which is platform "gbc".'];
  return rom[SGB_FLAG] === USES_SGB && rom[LICENSEE] === NEW_LICENSEE
    ? ["It runs as on a plain Game Boy, without its Super Game Boy colours, border, sound or further pads."]
    : [];
}

export const quirks: Quirks = {
  options: { romtab_registers: ["core", "boot ROM"] },
  defaults: (rom) => (usesColour(rom) ? { romtab_registers: "boot ROM" } : undefined),
  attach: ({ core, rom, options }) => ({
    powerOn() {
      const isColour = options.gambatte_gb_hwmode === "GBC" && usesColour(rom);
      core.heap.bytes[HAS_COLOUR_REGISTERS] = Number(isColour && options.romtab_registers === "boot ROM");
      handOff(core);
      return missingHardware(rom, options.gambatte_gb_hwmode !== "GB");
    },
    afterReset: () => handOff(core),
  }),
};
