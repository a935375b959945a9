import { genesis } from "../../../worker/platforms/genesis/index.ts";
import { bits, GREEN_BOX, variablesFrom } from "../../support/probe.ts";

const pad = (port, address) => [
  ...bits(port, address, ["up", "down", "left", "right", "b", "c"]),
  ...bits(port, address + 1, [null, null, null, null, "a", "start"]),
  ...bits(port, address + 2, ["z", "y", "x", "mode"]),
];

export default {
  platform: genesis,
  rom: new URL("probe.gen", import.meta.url),
  bootFrames: 20,
  ...variablesFrom(0xff0010),
  saved: 0x200001,
  scratchMirrors: [0xe00014, 0xfe0014],
  constants: [
    [0x200, 0xb0],
    [0x201, 0xb1],
    [0x7fff, 0xb2],
  ],
  hidden: 0xc00004,
  debug: {
    counterWriter: "523900ff0010",
    scratchReader: "103900ff0014",
    portWrite: [0xa10003, 0x40],
    portRead: 0xa10005,
    copied: "d0",
    stack: [0xfffdf0, 0xfffe00],
    routine: { address: 0x0400, inner: 0x040a, bytes: 20, instructions: 9, inInterrupt: true },
    regions: [
      ["palette", 0, "00070038"],
      ["psg", 0, "5a010000"],
      ["io", 4, "4040"],
    ],
  },
  buttons: [...pad(0, 0xff0018), ...pad(1, 0xff001b)],
  picture: { width: 320, height: 224, points: [...GREEN_BOX, [319, 223, "red"]] },
};
