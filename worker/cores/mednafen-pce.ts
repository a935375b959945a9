import type { CoreDescription } from "../libretro/description.ts";
import { padRead, setLocal, skipLoop } from "../wasm/insertions.ts";

export const mednafenPce: CoreDescription = {
  name: "mednafen_pce",
  libraryName: "Beetle PCE",
  licence: { name: "GPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/beetle-pce-libretro",
  insertions: [
    // The end of INPUT_Read, within IORead.
    padRead(0x2109d7),
    // VDC::Run's own "skip", with which it still finds sprite collisions.
    setLocal(0x74019, 3, 1),
    // The filter in OwlResampler::Resample.
    skipLoop(0x2095a8),
    // In retro_run: the scaling of lines to one width, and their blending.
    skipLoop(0x277ca4),
    skipLoop(0x2782b4),
  ],
};
