import type { Files } from "../calls/files.ts";
import { findInLibrary, romOf } from "../library/games.ts";
import { intake } from "../library/intake.ts";
import { newRun } from "../library/runs.ts";
import { titleOf } from "../library/shelve.ts";
import { BOOT_TIME } from "../libretro/core.ts";
import { sha1Hex } from "../media/hash.ts";
import type { IdentifiedRom, NamedFile } from "../media/identify.ts";
import { Cartridge, findBeside } from "../symbols/load-symbols.ts";
import { readSymbols } from "../symbols/read-symbols.ts";
import type { SymbolFile } from "../symbols/symbol-file.ts";
import type { Scenario } from "./format.ts";
import type { Companions } from "./play-scenario.ts";
import type { Build } from "./playback.ts";

/** A ROM from the library has no neighbours. */
export interface RomFile extends NamedFile {
  neighbours?: { romPath: string; read(path: string): Promise<NamedFile> };
}

export async function libraryRom(wanted: string): Promise<NamedFile> {
  const found = await findInLibrary(wanted, ([first]) => first);
  return { name: found.revision.name, bytes: await romOf(found) };
}

/** A path or, where there is no such file, a game in the library. */
export function namedRom(files: Files, wanted: string): Promise<RomFile> {
  return files.read(wanted).then(
    (file) => {
      files.protect(file.path);
      return { ...file, neighbours: { romPath: file.path, read: (path) => files.read(path) } };
    },
    (error) => libraryRom(wanted).catch(() => Promise.reject(error)),
  );
}

async function symbolsBeside({ neighbours }: RomFile, rom: IdentifiedRom): Promise<SymbolFile[]> {
  if (!neighbours) return [];
  const cartridge = new Cartridge(rom.platform, rom.bytes);
  const read = async (path: string) => readSymbols(await neighbours.read(path), cartridge);
  return (await findBeside(neighbours.romPath, cartridge, read)).found;
}

export async function buildOf(file: RomFile, scenario: Scenario, companions: Companions): Promise<Build> {
  const { platform, entry, coreOptions, clock = BOOT_TIME } = scenario;
  const patches = scenario.patches.map((name) => ({ name, bytes: companions.get(name) as Uint8Array }));
  const { rom, name } = await intake(file, { platform, entry, patches });
  const { bytes, extension } = rom;
  const game = { id: "", title: titleOf({ rom, name }), platform: rom.platform.id, paths: [], revisions: [] };
  const revision = { sha1: sha1Hex(bytes), name, extension, size: bytes.length, addedAt: 0 };
  const battery = companions.get(scenario.battery ?? "") ?? new Uint8Array();
  const run = newRun({ game, revision }, "", { bytes: battery, clock }, coreOptions);
  return { run, rom: bytes, symbolFiles: await symbolsBeside(file, rom) };
}
