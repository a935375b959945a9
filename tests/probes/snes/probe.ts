import { snes } from "../../../worker/platforms/snes/index.ts";
import { bits } from "../../support/probe.ts";

const pad = (port, address) => [
  ...bits(port, address, [null, null, null, null, "r", "l", "x", "a"]),
  ...bits(port, address + 1, ["right", "left", "down", "up", "start", "select", "y", "b"]),
];

export default {
  platform: snes,
  rom: new URL("probe.sfc", import.meta.url),
  bootFrames: 8,
  counter: 0x7e0010,
  signature: 0x7e0012,
  scratch: 0x7e0014,
  echo: 0x7e0015,
  skipPads: 0x7e0016,
  saved: 0x700000,
  scratchMirrors: [0x000014, 0x3f0014, 0x800014],
  constants: [
    [0x008003, 0xb0],
    [0x018000, 0xb1],
    [0x818000, 0xb1],
    [0x7f0000, 0xe7],
  ],
  hidden: 0x002100,
  buttons: [...pad(0, 0x7e0018), ...pad(1, 0x7e001a)],
  picture: {
    width: 256,
    height: 224,
    points: [
      [63, 64, "red"],
      [64, 63, "red"],
      [64, 64, "green"],
      [71, 71, "green"],
      [72, 71, "red"],
    ],
  },
};
