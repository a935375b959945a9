import type { Quirks } from "../contract/quirks.ts";
import { isNes2 } from "./ines.ts";
import { isUnif } from "./unif.ts";

const [DEVICE, DEVICE_BITS] = [15, 0x3f];
/** The devices that cannot be played, by their number in an NES 2.0 header. */
const MISSING_DEVICES: Record<number, string> = {
  2: "a Four Score",
  3: "a four-player adapter",
  7: "a Zapper",
  8: "a Zapper",
  9: "two Zappers",
  11: "a Power Pad",
  12: "a Power Pad",
  15: "an Arkanoid paddle",
  16: "an Arkanoid paddle",
};

export const quirks: Quirks = {
  attach: ({ rom }) => ({
    powerOn() {
      const device = !isUnif(rom) && isNes2(rom) && MISSING_DEVICES[(rom[DEVICE] ?? 0) & DEVICE_BITS];
      return device ? [`Its header asks for ${device}, and only two controllers can be played.`] : [];
    },
  }),
};
