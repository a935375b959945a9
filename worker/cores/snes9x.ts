import type { CoreDescription } from "../libretro/description.ts";
import { padRead, skipFunction } from "../wasm/insertions.ts";

export const snes9x: CoreDescription = {
  name: "snes9x",
  libraryName: "Snes9x",
  licence: { name: "Snes9x licence", commercialUse: false },
  source: "https://github.com/EmulatorJS/snes9x",
  insertions: [
    // In S9xGetCPU: the serial ports ($4016, $4017), and the automatic read's results ($4218 to $421F).
    ...[0xf3387, 0xf3b47].map(padRead),
    // RenderScreen. The core's own frame skip would change when the sprite overflow flags are set.
    skipFunction(0x2427f0),
  ],
};
