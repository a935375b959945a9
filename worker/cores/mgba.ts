import type { CoreDescription } from "../libretro/description.ts";
import { padRead, skipFunction } from "../wasm/insertions.ts";

export const mgba: CoreDescription = {
  name: "mgba",
  libraryName: "mGBA",
  licence: { name: "MPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/mgba",
  insertions: [
    // The case for KEYINPUT in GBAIORead.
    padRead(0x6c716),
    // mInterpolatorSincInterpolate, the resampler.
    skipFunction(0x20d5a8, 0),
    // GBAVideoSoftwareRendererDrawScanline, which the core's own frame skip leaves out too.
    skipFunction(0x24b5e5),
  ],
};
