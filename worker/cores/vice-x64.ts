import type { CoreDescription } from "../libretro/description.ts";
import { padRead } from "../wasm/insertions.ts";

export const viceX64: CoreDescription = {
  name: "vice_x64",
  libraryName: "VICE x64",
  licence: { name: "GPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/vice-libretro",
  insertions: [
    // The starts of CIA 1's read_ciapa and read_ciapb.
    ...[0x40dfb5, 0x40e69a].map(padRead),
  ],
};
