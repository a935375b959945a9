import { hexDigits } from "../../base/hex.ts";
import type { CoreDescription } from "../libretro/description.ts";

export const fceumm: CoreDescription = {
  name: "fceumm",
  version: "4.2.3",
  libraryName: "FCEUmm",
  licence: { name: "GPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/libretro-fceumm",
  readCheats: {
    most: 256,
    spell: (address, value, compare) =>
      `${hexDigits(address, 4)}${compare === undefined ? "" : `?${hexDigits(compare, 2)}`}:${hexDigits(value, 2)}`.toLowerCase(),
  },
};
