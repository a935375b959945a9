import type { CoreDescription } from "../libretro/description.ts";

export const genesisPlusGx: CoreDescription = {
  name: "genesis_plus_gx",
  libraryName: "Genesis Plus GX",
  licence: { name: "Genesis Plus GX licence", commercialUse: false },
  source: "https://github.com/EmulatorJS/Genesis-Plus-GX",
  // gamepad_1_read, gamepad_2_read, and the case for the Game Gear's Start button in io_gg_read.
  padReads: [0x300435, 0x300370, 0x216c5e],
};
