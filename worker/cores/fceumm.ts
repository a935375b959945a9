import type { CoreDescription } from "../libretro/description.ts";
import { padRead, skipLoop } from "../wasm/insertions.ts";

const hex = (value: number, digits: number) => value.toString(16).padStart(digits, "0");

export const fceumm: CoreDescription = {
  name: "fceumm",
  libraryName: "FCEUmm",
  licence: { name: "GPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/libretro-fceumm",
  insertions: [
    // The start of ReadGP, which shifts out one bit of a pad.
    padRead(0x2a4bbb),
    // In DoLine: CopySprites, greyscale, and the three cases of colour emphasis.
    ...[0x2b1522, 0x2b1658, 0x2b170f, 0x2b17ae, 0x2b1846].map(skipLoop),
    // The palette lookup in retro_run_blit.
    skipLoop(0x2b5321),
  ],
  readCheats: {
    most: 256,
    spell: (address, value, compare) =>
      `${hex(address, 4)}${compare === undefined ? "" : `?${hex(compare, 2)}`}:${hex(value, 2)}`,
  },
};
