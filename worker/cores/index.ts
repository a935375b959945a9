import { fceumm } from "./fceumm/index.ts";
import { gambatte } from "./gambatte/index.ts";
import { genesisPlusGx } from "./genesis-plus-gx/index.ts";
import { handy } from "./handy/index.ts";
import { mednafenPce } from "./mednafen-pce/index.ts";
import { mgba } from "./mgba/index.ts";
import { prosystem } from "./prosystem/index.ts";
import { snes9x } from "./snes9x/index.ts";
import { stella2014 } from "./stella2014/index.ts";
import { viceX64 } from "./vice-x64/index.ts";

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
