/** Other people's ROMs, which are never committed. `docs/development.md` says where each comes from. */
import { existsSync } from "node:fs";
import { join } from "node:path";

export function corpusPath(file) {
  const path = process.env.ROMTAB_CORPUS && join(process.env.ROMTAB_CORPUS, file);
  return path && existsSync(path) ? path : undefined;
}

/** Each with its platform. The first of a platform is the one that the benchmark runs. */
export const GAMES = [
  ["nes/thwaite.nes", "nes"],
  ["nes/starter.nes", "nes"],
  ["gb/tobu.gb", "gb"],
  ["gb/pyboy_default_rom.gb", "gb"],
  ["gbc/ucity.gbc", "gbc"],
  ["gba/anguna.gba", "gba"],
  ["snes/uwol.sfc", "snes"],
  ["genesis/airstriker.md", "genesis"],
  ["genesis/sgdk_hello.bin", "genesis"],
  ["sms/gravitybeam.sms", "sms"],
  ["gg/sega_tween.gg", "gg"],
  ["pce/bughunt.pce", "pce"],
  ["pce/512_colours.pce", "pce"],
  ["a2600/oystron.a26", "atari2600"],
  ["a7800/worm.a78", "atari7800"],
  ["a7800/sprites_headerless.bin", "atari7800"],
  ["lynx/raycast.lnx", "lynx"],
  ["c64/climber.prg", "c64"],
];
