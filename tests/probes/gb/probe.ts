import { gb } from "../../../worker/platforms/game-boy/index.ts";
import { bits, variablesFrom } from "../../support/probe.ts";

export default {
  platform: gb,
  rom: new URL("probe.gb", import.meta.url),
  bootFrames: 15,
  ...variablesFrom(0xc010),
  saved: 0xa000,
  scratchMirrors: [0xe014],
  constants: [
    [0x3fff, 0xb0],
    [0x4000, 0xb1],
    [0x9908, 1],
    [0xff31, 0xc3],
    [0xff47, 0xe4],
    [0xffff, 1],
  ],
  hidden: 0xff44,
  debug: {
    counterWriter: "34",
    scratchReader: "fa14c0",
    portWrite: [0xff00, 0x20],
    portRead: 0xff00,
    copied: "a",
    stack: [0xcff0, 0xd000],
    routine: { address: 0x0300, inner: 0x0307, bytes: 12, instructions: 9 },
    regions: [
      ["wave", 1, "c3"],
      ["vram", 0x10, "ffff"],
    ],
  },
  buttons: bits(0, 0xc018, ["a", "b", "select", "start", "right", "left", "up", "down"]),
  picture: {
    width: 160,
    height: 144,
    points: [
      [63, 64, "light"],
      [64, 63, "light"],
      [64, 64, "dark"],
      [71, 71, "dark"],
      [72, 71, "light"],
    ],
  },
};
