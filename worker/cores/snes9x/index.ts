import type { CoreDescription } from "../libretro/description.ts";

export const snes9x: CoreDescription = {
  name: "snes9x",
  version: "4.2.3",
  libraryName: "Snes9x",
  licence: { name: "Snes9x licence", commercialUse: false },
  source: "https://github.com/EmulatorJS/snes9x",
};
