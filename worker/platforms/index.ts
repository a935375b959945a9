import { unknownName } from "../base/errors.ts";
import { atari2600 } from "./atari-2600/index.ts";
import { atari7800 } from "./atari-7800/index.ts";
import { c64 } from "./c64/index.ts";
import type { Platform } from "./contract/platform.ts";
import { gb, gbc } from "./game-boy/index.ts";
import { gba } from "./gba/index.ts";
import { genesis } from "./genesis/index.ts";
import { lynx } from "./lynx/index.ts";
import { gg, sms } from "./master-system/index.ts";
import { nes } from "./nes/index.ts";
import { pce } from "./pc-engine/index.ts";
import { snes } from "./snes/index.ts";

export const platforms: Platform[] = [
  nes,
  gb,
  gbc,
  gba,
  snes,
  genesis,
  sms,
  gg,
  pce,
  atari2600,
  atari7800,
  lynx,
  c64,
];

export function platformById(id: string): Platform {
  const platform = platforms.find((candidate) => candidate.id === id.toLowerCase());
  if (platform) return platform;
  throw unknownName(
    "platform",
    id,
    platforms.map((known) => known.id),
  );
}
