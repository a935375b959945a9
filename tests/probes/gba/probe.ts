import { gba } from "../../../worker/platforms/gba/index.ts";
import { bits, variablesFrom } from "../../support/probe.ts";

export default {
  platform: gba,
  rom: new URL("probe.gba", import.meta.url),
  bootFrames: 5,
  ...variablesFrom(0x03000010),
  saved: 0x0e000000,
  scratchMirrors: [0x03008014, 0x03ff8014],
  constants: [
    [0x08000200, 0xb0],
    [0x0a000200, 0xb0],
    [0x0c000200, 0xb0],
    [0x02000001, 0xe7],
    [0x02040001, 0xe7],
    [0x04000001, 0x04],
    [0x05000400, 0x1f],
    [0x06010000, 0x01],
    [0x06038000, 0x01],
  ],
  hidden: 0x04000100,
  debug: {
    counterWriter: "1000c4e5",
    scratchReader: "1400d4e5",
    portWrite: [0x04000014, 2],
    portRead: 0x04000130,
    copied: "r0",
    stack: [0x03007e00, 0x03007f00],
    routine: { address: 0x08000380, inner: 0x0800038e, bytes: 20, instructions: 13, thumb: true },
    regions: [
      ["wave", 16, "c0c1c2c3"],
      ["palette", 0, "1f00e003"],
    ],
  },
  buttons: [
    ...bits(0, 0x03000018, ["a", "b", "select", "start", "right", "left", "up", "down"]),
    ...bits(0, 0x03000019, ["r", "l"]),
  ],
  picture: {
    width: 240,
    height: 160,
    points: [
      [63, 64, "red"],
      [64, 63, "red"],
      [64, 64, "green"],
      [65, 64, "green"],
      [66, 64, "red"],
      [239, 159, "red"],
    ],
  },
};
