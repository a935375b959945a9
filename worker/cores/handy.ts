import type { CoreDescription } from "../libretro/description.ts";

export const handy: CoreDescription = {
  name: "handy",
  libraryName: "Handy",
  licence: { name: "Zlib", commercialUse: true },
  source: "https://github.com/EmulatorJS/libretro-handy",
  // The cases for JOYSTICK and SWITCHES in CSusie::Peek.
  padReads: [0x1f5a68, 0x1f5a9f],
  frameCopyBytes: 0x40000,
};
