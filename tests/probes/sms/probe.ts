import { IO_SPACE } from "../../../worker/formats/instructions/instruction.ts";
import { sms } from "../../../worker/platforms/master-system/index.ts";
import { bits, GREEN_BOX, variablesFrom } from "../../support/probe.ts";

const PAD = ["up", "down", "left", "right", "1", "2"];

export default {
  platform: sms,
  rom: new URL("probe.sms", import.meta.url),
  bootFrames: 20,
  ...variablesFrom(0xc010),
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
      ["palette", 0, "03000c00"],
      ["psg", 0, "5a010000"],
    ],
  },
  buttons: [
    ...bits(0, 0xc018, PAD),
    ...bits(1, 0xc018, [...Array(6).fill(null), ...PAD.slice(0, 2)]),
    ...bits(1, 0xc019, PAD.slice(2)),
    ...bits(0, 0xc01b, ["pause"]),
  ],
  picture: { width: 256, height: 192, points: [...GREEN_BOX, [255, 191, "red"]] },
};
