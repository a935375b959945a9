import { snes } from "../../../worker/platforms/snes/index.ts";
import { bits, variablesFrom } from "../../support/probe.ts";

const pad = (port, address) => [
  ...bits(port, address, [null, null, null, null, "r", "l", "x", "a"]),
  ...bits(port, address + 1, ["right", "left", "down", "up", "start", "select", "y", "b"]),
];

export default {
  platform: snes,
  rom: new URL("probe.sfc", import.meta.url),
  bootFrames: 8,
  ...variablesFrom(0x7e0010),
  saved: 0x700000,
  scratchMirrors: [0x000014, 0x3f0014, 0x800014],
  constants: [
    [0x008003, 0xb0],
    [0x018000, 0xb1],
    [0x818000, 0xb1],
    [0x7f0000, 0xe7],
    [0x802107, 0x04],
    [0x002141, 0xbb],
    [0x004313, 0x34],
  ],
  hidden: 0x002139,
  debug: {
    counterWriter: "e610",
    scratchReader: "a514",
    portWrite: [0x2100, 0x0f],
    portRead: 0x4218,
    copied: "a",
    stack: [0x1ff0, 0x1fff],
    routine: { address: 0x80db, inner: 0x80e2, bytes: 11, instructions: 9 },
    regions: [
      ["palette", 0, "1f00e003"],
      ["oam", 0, "a1a2"],
      ["ppu", 0x07, "04"],
      ["io", 0, "01"],
      ["dma", 22 + 8, "5634"],
      // The sound CPU's boot ROM says that it is ready, and the DSP's FLG is as after a reset.
      ["aram", 0xf4, "aabb"],
      ["dsp", 0x6c, "e0"],
    ],
  },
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
