import { nes } from "../../../worker/platforms/nes/index.ts";
import { bits, GREEN_BOX, variablesFrom } from "../../support/probe.ts";

const PAD = ["right", "left", "down", "up", "start", "select", "b", "a"];

export default {
  platform: nes,
  rom: new URL("probe.nes", import.meta.url),
  bootFrames: 10,
  ...variablesFrom(0x10),
  saved: 0x6000,
  scratchMirrors: [0x0814, 0x1814],
  constants: [
    [0x8000, 0xb0],
    [0xc000, 0xb1],
  ],
  hidden: 0x4016,
  debug: {
    counterWriter: "e610",
    scratchReader: "a514",
    portWrite: [0x4016, 1],
    portRead: 0x4017,
    copied: "a",
    stack: [0x1f0, 0x1ff],
    routine: { address: 0xc0b6, inner: 0xc0bd, bytes: 11, instructions: 9, inInterrupt: true },
    regions: [["palette", 0, "162a"]],
  },
  buttons: [...bits(0, 0x18, PAD), ...bits(1, 0x19, PAD)],
  picture: { width: 256, height: 240, points: GREEN_BOX },
};
