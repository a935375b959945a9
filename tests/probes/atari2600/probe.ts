import { atari2600 } from "../../../worker/platforms/atari-2600/index.ts";
import { bits, variablesFrom } from "../../support/probe.ts";

const STICK = ["up", "down", "left", "right"];
const NIBBLE = [null, null, null, null];

/** Each side of a switch flips the bit once the other side has been pressed. */
function twoWay(one, other, mask) {
  return [
    { port: 0, name: one, after: other, address: 0x99, mask },
    { port: 0, name: other, after: one, address: 0x99, mask },
  ];
}

export default {
  platform: atari2600,
  rom: new URL("probe.a26", import.meta.url),
  bootFrames: 5,
  ...variablesFrom(0x90),
  scratchMirrors: [0x0194, 0x0494, 0x2094],
  constants: [
    [0xf100, 0xb0],
    [0x1ff0, 0xc0],
  ],
  hidden: 0x280,
  debug: {
    counterWriter: "e690",
    scratchReader: "a594",
    portWrite: [0x00, 2],
    portRead: 0x282,
    copied: "a",
    stack: [0x1ff, 0x1ff],
    routine: { address: 0xf180, inner: 0xf187, bytes: 11, instructions: 9 },
    regions: [
      ["palette", 0, "44c8"],
      ["riot", 0, "00140014"],
      ["sram", 0, "5a"],
    ],
  },
  buttons: [
    ...bits(0, 0x98, [...NIBBLE, ...STICK]),
    ...bits(1, 0x98, STICK),
    { port: 0, name: "fire", address: 0x9a, mask: 0x80 },
    { port: 1, name: "fire", address: 0x9b, mask: 0x80 },
    ...bits(0, 0x99, ["reset", "select"]),
    ...twoWay("color", "blackWhite", 0x08),
    ...twoWay("leftDifficultyA", "leftDifficultyB", 0x40),
    ...twoWay("rightDifficultyA", "rightDifficultyB", 0x80),
  ],
  picture: {
    width: 160,
    height: 210,
    points: [
      [15, 100, "red"],
      [16, 100, "green"],
      [47, 100, "green"],
      [48, 100, "red"],
    ],
  },
};
