import type { Files } from "../calls/files.ts";
import { findInLibrary, romOf } from "../library/games.ts";
import { intake } from "../library/intake.ts";
import { newRun } from "../library/runs.ts";
import { titleOf } from "../library/shelve.ts";
import { BOOT_TIME } from "../libretro/core.ts";
import { sha1Hex } from "../media/hash.ts";
import type { IdentifiedRom, NamedFile } from "../media/identify.ts";
import { loadedSymbols } from "../storage/records.ts";
import { Cartridge, pathsBeside, readEach } from "../symbols/load-symbols.ts";
import { openSymbols } from "../symbols/open-symbols.ts";
import type { SymbolFile } from "../symbols/symbol-file.ts";
import type { Scenario } from "./format.ts";
import type { Companions } from "./play-scenario.ts";
import type { Build } from "./playback.ts";

/** A ROM from the library has no neighbours, but the symbols that were loaded for it. */
export interface RomFile extends NamedFile {
  neighbours?: { romPath: string; symbolPaths?: string[]; read(path: string): Promise<NamedFile> };
  symbolFiles?: SymbolFile[] | undefined;
}

export async function libraryRom(wanted: string): Promise<RomFile> {
  const found = await findInLibrary(wanted, ([first]) => first);
  const loaded = await loadedSymbols.get(found.game.id, found.revision.sha1);
  return { name: found.revision.name, bytes: await romOf(found), symbolFiles: loaded?.files };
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

async function symbolsBeside(
  { neighbours, symbolFiles = [] }: RomFile,
  rom: IdentifiedRom,
): Promise<SymbolFile[]> {
  if (!neighbours) return symbolFiles;
  const { romPath, symbolPaths = [], read } = neighbours;
  const cartridge = new Cartridge(rom.platform, rom.bytes);
  const open = async (path: string) => openSymbols({ ...(await read(path)), path }, cartridge, read);
  const listed = await Promise.all(symbolPaths.map(open));
  const { found } = await readEach(pathsBeside(romPath, cartridge), open);
  return [...listed.map(({ file }) => file), ...found];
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
  return { run, rom: bytes, symbolFiles: await symbolsBeside(file, rom), format: scenario.format };
}
