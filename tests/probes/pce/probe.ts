import { pce } from "../../../worker/platforms/pc-engine/index.ts";
import { bits, GREEN_BOX, variablesFrom } from "../../support/probe.ts";

const PAD = ["i", "ii", "select", "run", "up", "right", "down", "left"];

export default {
  platform: pce,
  rom: new URL("probe.pce", import.meta.url),
  bootFrames: 20,
  ...variablesFrom(0x2010),
  saved: 0x4010,
  scratchMirrors: [0x6014],
  constants: [
    [0xe000, 0xb0],
    [0x8000, 0xb1],
  ],
  hidden: 0x1000,
  debug: {
    counterWriter: "ee1020",
    scratchReader: "ad1420",
    portWrite: [0x0000, 7],
    portRead: 0x1000,
    copied: "a",
    stack: [0x21f0, 0x21ff],
    routine: { address: 0xe183, inner: 0xe18a, bytes: 12, instructions: 9, inInterrupt: true },
    regions: [
      ["palette", 0, "3800c001"],
      ["psg", 0, "01"],
      ["psg", 20 + 92 + 88, "5603"],
    ],
  },
  buttons: [0, 1, 2, 3, 4].flatMap((port) => bits(port, 0x2018 + port, PAD)),
  picture: { width: 256, height: 240, points: [...GREEN_BOX, [255, 239, "red"]] },
};
