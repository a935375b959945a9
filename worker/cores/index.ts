import { fceumm } from "./fceumm.ts";
import { gambatte } from "./gambatte.ts";
import { genesisPlusGx } from "./genesis-plus-gx.ts";
import { handy } from "./handy.ts";
import { mednafenPce } from "./mednafen-pce.ts";
import { mgba } from "./mgba.ts";
import { prosystem } from "./prosystem.ts";
import { snes9x } from "./snes9x.ts";
import { stella2014 } from "./stella2014.ts";
import { viceX64 } from "./vice-x64.ts";

export const cores = [
  fceumm,
  gambatte,
  mgba,
  snes9x,
  genesisPlusGx,
  mednafenPce,
  stella2014,
  prosystem,
  handy,
  viceX64,
];
