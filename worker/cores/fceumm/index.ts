import { hexDigits } from "../../base/hex.ts";
import type { CoreDescription } from "../libretro/description.ts";

const hex = (value: number, digits: number) => hexDigits(value, digits).toLowerCase();

export const fceumm: CoreDescription = {
  name: "fceumm",
  version: "4.2.3",
  libraryName: "FCEUmm",
  licence: { name: "GPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/libretro-fceumm",
  readCheats: {
    most: 256,
    spell: (address, value, compare) =>
      `${hex(address, 4)}${compare === undefined ? "" : `?${hex(compare, 2)}`}:${hex(value, 2)}`,
  },
};
