import { IO_SPACE } from "../../../worker/formats/instructions/instruction.ts";
import { gg } from "../../../worker/platforms/master-system/index.ts";
import { bits } from "../../support/probe.ts";

export default {
  platform: gg,
  rom: new URL("probe.gg", import.meta.url),
  bootFrames: 20,
  counter: 0xc010,
  signature: 0xc012,
  scratch: 0xc014,
  echo: 0xc015,
  skipPads: 0xc016,
  saved: 0x8000,
  scratchMirrors: [0xe014],
  constants: [
    [0x0100, 0xb0],
    [0x4000, 0xb1],
  ],
  debug: {
    counterWriter: "34",
    scratchReader: "3a14c0",
    portWrite: [IO_SPACE + 0x7f, 0x8a],
    portRead: IO_SPACE + 0xdd,
    copied: "a",
    stack: [0xdfe0, 0xdff0],
    routine: { address: 0x0300, inner: 0x0307, bytes: 12, instructions: 9, inInterrupt: true },
    regions: [
      ["palette", 0, "0f00f000"],
      ["psg", 0, "5a010000"],
    ],
  },
  buttons: [
    ...bits(0, 0xc018, ["up", "down", "left", "right", "1", "2"]),
    { port: 0, name: "start", address: 0xc01b, mask: 0x80 },
  ],
  // The screen is the middle of the 256 by 192 pixels that the VDP draws.
  picture: {
    width: 160,
    height: 144,
    points: [
      [15, 40, "red"],
      [16, 39, "red"],
      [16, 40, "green"],
      [47, 71, "green"],
      [48, 71, "red"],
      [159, 143, "red"],
    ],
  },
};
