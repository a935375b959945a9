/** A checkout of Sterophonick/Homebrew-Hub, which has a folder for each system. `ROMTAB_COLLECTION` says where it is. */
import { readdirSync, readFileSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import { CallError } from "../../worker/base/errors.ts";
import { prepareRom } from "../../worker/engine/media/prepare-rom.ts";

export const COLLECTION = process.env.ROMTAB_COLLECTION;

const PLATFORMS = {
  "Atari 2600": ["atari2600"],
  "Atari 7800": ["atari7800"],
  "Atari Lynx": ["lynx"],
  "NEC TurboGrafx-16": ["pce"],
  "Nintendo Entertainment System": ["nes"],
  "Nintendo Game Boy": ["gb", "gbc"],
  "Nintendo Game Boy Advance": ["gba"],
  "Sega Game Gear": ["gg"],
  "Sega Genesis": ["genesis"],
  "Sega Master System": ["sms"],
  "Super Nintendo Entertainment System": ["snes"],
  "Commodore 64": ["c64"],
};
const NO_GAME = /^\.|\.(txt|ini)$|^README\.md$/i;

/** `platforms` is undefined for a system that romtab lacks. */
export function collectionFiles() {
  return readdirSync(COLLECTION, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(COLLECTION, join(parentPath, name)))
    .filter((path) => !NO_GAME.test(path))
    .sort()
    .map((path) => ({ path, system: path.split(sep)[0], platforms: PLATFORMS[path.split(sep)[0]] }));
}

/** What `loadMedia` makes of a file: `rom`, or the `error` that it gives. */
export async function openFile(path) {
  const bytes = new Uint8Array(readFileSync(join(COLLECTION, path)));
  return prepareRom({ name: basename(path), bytes }, {}).catch((error) => {
    if (!(error instanceof CallError)) throw error;
    return { error: error.message };
  });
}
