import { mos } from "../../support/machine-code.ts";

export { tone } from "../atari2600/hardware.ts";

export const writes = {
  pictures: { palette: ["23=86", [68, 100, "blue"]] },
  tone: "15=04 17=1d 19=0f",
  banks: { mapper: ["bus@8000=02", 0x8000, 0xb2] },
};

export const program = { cpu: mos, origin: 0x2400 };
