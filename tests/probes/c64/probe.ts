import { c64 } from "../../../worker/platforms/c64/index.ts";
import { bits, variablesFrom } from "../../support/probe.ts";

const STICK = ["up", "down", "left", "right", "fire"];
/** A row for each bit of $DC00, and a key for each bit of $DC01. */
const MATRIX = [
  "instDel return cursorRight f7 f1 f3 f5 cursorDown",
  "3 w a 4 z s e leftShift",
  "5 r d 6 c f t x",
  "7 y g 8 b h u v",
  "9 i j 0 m k o n",
  "plus p l minus period colon at comma",
  "pound asterisk semicolon clrHome rightShift equals upArrow slash",
  "1 leftArrow ctrl 2 space commodore q runStop",
];

export default {
  platform: c64,
  rom: new URL("probe.prg", import.meta.url),
  bootFrames: 165,
  ...variablesFrom(0x10),
  scratchMirrors: [],
  constants: [
    [0x0001, 0x37],
    [0x0805, 0x9e],
    [0xd020, 2],
    [0xd3e1, 2],
    [0xd400, 0x0b],
    [0xd7e0, 0x0b],
    [0xd800, 5],
  ],
  hidden: 0xdc00,
  debug: {
    counterWriter: "e610",
    scratchReader: "a514",
    portWrite: [0xdc00, 0xfe],
    portRead: 0xd012,
    copied: "a",
    stack: [0x1e0, 0x1ff],
    routine: { address: 0x08da, inner: 0x08e1, bytes: 11, instructions: 9, inRam: true },
    regions: [
      ["vic", 0x20, "0202"],
      ["sid", 0, "0b"],
      ["colour", 0, "0505"],
      // The directions are the KERNAL's.
      ["cia1", 2, "ff00"],
      ["cia2", 2, "3f00"],
    ],
  },
  buttons: [
    ...bits(0, 0x18, STICK),
    ...bits(1, 0x19, STICK),
    ...bits(0, 0x1a, ["restore"]),
    ...bits(0, 0x20, [null, null, "cursorLeft", "f8", "f2", "f4", "f6", "cursorUp"]),
    ...MATRIX.flatMap((row, index) => bits(0, 0x20 + index, row.split(" "))),
  ],
  picture: {
    width: 384,
    height: 272,
    points: [
      [0, 0, "red"],
      [95, 99, "red"],
      [96, 98, "red"],
      [96, 99, "green"],
      [127, 130, "green"],
      [128, 130, "red"],
    ],
  },
};
