import { atari7800 } from "../../../worker/platforms/atari-7800/index.ts";
import { bits, variablesFrom } from "../../support/probe.ts";

const STICK = ["up", "down", "left", "right"];

export default {
  platform: atari7800,
  rom: new URL("probe.a78", import.meta.url),
  coreOptions: { romtab_difficulty: "latched" },
  bootFrames: 5,
  ...variablesFrom(0x50),
  scratchMirrors: [0x2054],
  constants: [
    [0x8000, 0xb0],
    [0xc000, 0xb3],
    [0x0020, 0x34],
  ],
  hidden: 0x15,
  debug: {
    counterWriter: "e650",
    scratchReader: "a554",
    portWrite: [0x20, 0x34],
    portRead: 0x282,
    copied: "a",
    stack: [0x1ff, 0x1ff],
    routine: { address: 0xc0b1, inner: 0xc0b8, bytes: 11, instructions: 9 },
    regions: [
      ["maria", 3, "c8"],
      ["sound", 0, "040009"],
    ],
  },
  buttons: [
    ...bits(0, 0x58, [null, null, null, null, ...STICK]),
    ...bits(1, 0x58, STICK),
    ...bits(0, 0x59, ["reset", "select", null, "pause"]),
    { port: 0, name: "leftDifficultyB", after: "leftDifficultyA", address: 0x59, mask: 0x40 },
    { port: 0, name: "rightDifficultyB", address: 0x59, mask: 0x80 },
    { port: 0, name: "leftDifficultyA", after: "leftDifficultyB", address: 0x59, mask: 0x40 },
    { port: 0, name: "rightDifficultyA", after: "rightDifficultyB", address: 0x59, mask: 0x80 },
    { port: 0, name: "button2", address: 0x5a, mask: 0x80 },
    { port: 0, name: "button1", address: 0x5b, mask: 0x80 },
    { port: 1, name: "button2", address: 0x5c, mask: 0x80 },
    { port: 1, name: "button1", address: 0x5d, mask: 0x80 },
  ],
  picture: {
    width: 320,
    height: 223,
    points: [
      [63, 100, "red"],
      [64, 100, "green"],
      [95, 100, "green"],
      [96, 100, "red"],
    ],
  },
};
