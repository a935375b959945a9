import { gg } from "../../../worker/platforms/master-system/index.ts";
import { bits } from "../../support/probe.ts";
import sms from "../sms/probe.ts";

export default {
  ...sms,
  platform: gg,
  rom: new URL("probe.gg", import.meta.url),
  debug: {
    ...sms.debug,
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
