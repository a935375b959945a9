import { holds } from "../../base/bytes.ts";
import type { Quirks } from "../contract/quirks.ts";
import { damageOf } from "./damage.ts";
import { GAME_CODE } from "./header.ts";

/** The sensors by game code without its region letter, as in mGBA's own list of cartridges. */
const SENSORS = { KYG: "tilt", KHP: "tilt", RZW: "rotation", U3I: "light", U32: "light", U33: "light" };

export const quirks: Quirks = {
  attach: ({ rom }) => ({
    powerOn: () => [
      ...damageOf(rom),
      ...Object.entries(SENSORS)
        .filter(([code]) => holds(rom, GAME_CODE, code))
        .map(([, sensor]) => `Its cartridge has a ${sensor} sensor, which no input reaches.`),
    ],
  }),
};
