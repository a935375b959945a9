import { romChips as atari2600 } from "./atari-2600/rom-chips.ts";
import { romChips as atari7800 } from "./atari-7800/rom-chips.ts";
import { romChips as c64 } from "./c64/rom-chips.ts";
import type { Platform } from "./contract/platform.ts";
import { romChips as gameBoy } from "./game-boy/rom-chips.ts";
import { romChips as gba } from "./gba/rom-chips.ts";
import { romChips as genesis } from "./genesis/rom-chips.ts";
import { romChips as lynx } from "./lynx/rom-chips.ts";
import { romChips as masterSystem } from "./master-system/rom-chips.ts";
import { romChips as nes } from "./nes/rom-chips.ts";
import { romChips as pce } from "./pc-engine/rom-chips.ts";
import { romChips as snes } from "./snes/rom-chips.ts";

const BY_PLATFORM = {
  atari2600,
  atari7800,
  c64,
  gb: gameBoy,
  gbc: gameBoy,
  gba,
  genesis,
  lynx,
  sms: masterSystem,
  gg: masterSystem,
  nes,
  pce,
  snes,
};

export const romChipsOf = ({ id }: Platform): typeof nes => BY_PLATFORM[id as keyof typeof BY_PLATFORM];
