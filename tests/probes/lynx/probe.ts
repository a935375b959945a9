import { lynx } from "../../../worker/platforms/lynx/index.ts";
import { bits, GREEN_BOX, variablesFrom } from "../../support/probe.ts";

export default {
  platform: lynx,
  rom: new URL("probe.o", import.meta.url),
  bootFrames: 5,
  ...variablesFrom(0x10),
  scratchMirrors: [],
  constants: [
    [0x0400, 0x78],
    [0xfc04, 0x56],
  ],
  hidden: 0xfcb0,
  debug: {
    counterWriter: "e610",
    scratchReader: "a514",
    portWrite: [0xfdb0, 0x0f],
    portRead: 0xfcb0,
    copied: "a",
    stack: [0x1ff, 0x1ff],
    routine: { address: 0x04b9, inner: 0x04c0, bytes: 11, instructions: 9, inRam: true },
    regions: [
      ["palette", 0, "f0000000"],
      ["maths", 0, "030034129c36"],
    ],
  },
  buttons: [
    ...bits(0, 0x18, ["a", "b", "option2", "option1", "right", "left", "down", "up"]),
    ...bits(0, 0x19, ["pause"]),
  ],
  picture: { width: 160, height: 102, points: GREEN_BOX },
};
