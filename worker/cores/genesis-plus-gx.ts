import type { CoreDescription } from "../libretro/description.ts";
import { callDirectly, clearLine, padRead, skipFunction } from "../wasm/insertions.ts";

/** The heap address of `m68k.aerr_enabled`. */
const ADDRESS_ERRORS_ARE_ON = 4106420;
/** That of the first pixel in `linebuf`. */
const LINE = 4663424;

export const genesisPlusGx: CoreDescription = {
  name: "genesis_plus_gx",
  libraryName: "Genesis Plus GX",
  licence: { name: "Genesis Plus GX licence", commercialUse: false },
  source: "https://github.com/EmulatorJS/Genesis-Plus-GX",
  insertions: [
    // gamepad_1_read, gamepad_2_read, and the case for the Game Gear's Start button in io_gg_read.
    ...[0x300435, 0x300370, 0x216c5e].map(padRead),
    // remap_line, the palette lookup.
    skipFunction(0xb6f5b),
    // The tiles of render_bg_m4, after the fine scroll. They wipe the marks by which sprites collide.
    clearLine(0x21e331, LINE, 1, 256),
    // blip_add_delta and blip_add_delta_fast.
    skipFunction(0xc766c),
    skipFunction(0x871ce),
    // The call of each instruction in m68k_run, which only an address error jumps out of.
    callDirectly(0x7d760, ADDRESS_ERRORS_ARE_ON, [5, 0]),
  ],
};
