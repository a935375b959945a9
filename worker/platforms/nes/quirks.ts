import { holds } from "../../base/bytes.ts";
import type { Quirks } from "../contract/quirks.ts";

const Header = { FORMAT: 7, DEVICE: 15 } as const;
const [FORMAT_BITS, NES_2, DEVICE_BITS] = [0x0c, 0x08, 0x3f];
/** By the number of an NES 2.0 header's default expansion device. */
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
      const isNes2 = holds(rom, 0, "NES") && ((rom[Header.FORMAT] ?? 0) & FORMAT_BITS) === NES_2;
      const device = isNes2 && MISSING_DEVICES[(rom[Header.DEVICE] ?? 0) & DEVICE_BITS];
      return device ? [`Its header asks for ${device}, and only two controllers can be played.`] : [];
    },
  }),
};
