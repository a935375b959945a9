import type { CoreDescription } from "../libretro/description.ts";
import { padRead } from "../wasm/insertions.ts";

export const handy: CoreDescription = {
  name: "handy",
  libraryName: "Handy",
  licence: { name: "Zlib", commercialUse: true },
  source: "https://github.com/EmulatorJS/libretro-handy",
  insertions: [
    // The cases for JOYSTICK and SWITCHES in CSusie::Peek.
    ...[0x1f5a68, 0x1f5a9f].map(padRead),
  ],
  frameCopyBytes: 0x40000,
};
