import { BOX, store } from "../../support/hardware.ts";
import { mos } from "../../support/machine-code.ts";

export const tone = {
  // Only the first tap feeds back, so the output flips each time that the timer runs out.
  edits: {
    "sta VOLUME3": store([
      [0xfd50, 0],
      [0xfd20, 0x40],
      [0xfd21, 1],
      [0xfd23, 0],
      [0xfd24, 141],
      [0xfd25, 0x1b],
    ]),
  },
  hz: 1_000_000 / 8 / 142 / 2,
};

export const writes = {
  pictures: {
    palette: ["palette@4=000f0000", [...BOX, "blue"]],
    ports: ["FDA1=00 FDB1=f0", [...BOX, "blue"]],
  },
  tone: "FD50=00 FD20=4001 FD23=008d1b",
  banks: { MAPCTL: ["ram@FC04=5a FFF9=01", 0xfc04, 0x5a] },
};

export const program = { cpu: mos, origin: 0x3000 };
