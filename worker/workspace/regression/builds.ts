import type { Files } from "../../base/calls/files.ts";
import { sha1Hex } from "../../base/hash.ts";
import type { NamedFile } from "../../base/named-file.ts";
import { BOOT_TIME } from "../../cores/libretro/core.ts";
import { type FileReader, symbolsInArchive } from "../../engine/media/companions.ts";
import type { IdentifiedRom } from "../../engine/media/identify.ts";
import { type PreparedRom, prepareRom } from "../../engine/media/prepare-rom.ts";
import { findInLibrary, romOf } from "../../engine/storage/games.ts";
import { loadedSymbols } from "../../engine/storage/records.ts";
import { newRun } from "../../engine/storage/runs.ts";
import type { Scenario } from "../../features/regression/format.ts";
import type { Companions } from "../../features/regression/play-scenario.ts";
import type { Build } from "../../features/regression/playback.ts";
import { cartridgeOf, pathsBeside, readEach, readWithSources } from "../../features/symbols/load-symbols.ts";
import type { SymbolFile } from "../../formats/symbols/symbol-file.ts";
import { startingOptions } from "../../platforms/contract/starting-options.ts";
import { titleOf } from "../library/add-rom.ts";

/** A ROM's file. Symbol files are looked for among its `neighbours`, or given as `symbolFiles` if it is the library's. */
export interface RomFile extends NamedFile {
  path?: string | undefined;
  neighbours?: { romPath: string; symbolPaths?: string[]; read(path: string): Promise<NamedFile> };
  symbolFiles?: SymbolFile[] | undefined;
}

export async function libraryRom(wanted: string): Promise<RomFile> {
  const found = await findInLibrary(wanted, ([first]) => first);
  const loaded = await loadedSymbols.get(found.game.id, found.revision.sha1);
  return { name: found.revision.name, bytes: await romOf(found), symbolFiles: loaded?.files };
}

/** Reads the ROM at a path or, if there is no such file, that of the library's game with that name. */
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
  archive: PreparedRom["archive"],
): Promise<SymbolFile[]> {
  if (!neighbours) return symbolFiles;
  const cartridge = cartridgeOf(rom.platform, rom.bytes);
  const { symbolPaths = [], read } = neighbours;
  const own: FileReader = { read: async (path) => ({ ...(await read(path)), path }) };
  const opener = (files: FileReader) => async (path: string) =>
    readWithSources(files, await files.read(path), cartridge);
  const listed = await Promise.all(symbolPaths.map(opener(own)));
  const packed = archive && symbolsInArchive(own, neighbours.romPath, archive);
  const { files, romPath } = packed ?? { files: own, romPath: neighbours.romPath };
  const { found } = await readEach(pathsBeside(romPath, cartridge), opener(files));
  return [...listed.map(({ file }) => file), ...found];
}

/** A file from before format 2 plays with the options that it was written for, and not with today's. */
async function optionsOf(rom: IdentifiedRom, { format = 1, exactOptions, coreOptions }: Scenario) {
  if (exactOptions) return { coreOptions, notes: [] };
  const usual = await startingOptions(rom, coreOptions);
  if (format > 1) return usual;
  const missing = Object.entries(usual.coreOptions).filter(([name]) => !(name in coreOptions));
  const note = `This file plays without ${JSON.stringify(Object.fromEntries(missing))}, which loadMedia would give this ROM. To play as loadMedia does, set "format": 2.`;
  return { coreOptions, notes: missing.length > 0 ? [note] : [] };
}

export async function buildOf(file: RomFile, scenario: Scenario, companions: Companions): Promise<Build> {
  const { platform, entry, clock = BOOT_TIME } = scenario;
  const patches = scenario.patches.map((name) => ({ name, bytes: companions.get(name) as Uint8Array }));
  const { rom, name, archive } = await prepareRom(file, { platform, entry, patches });
  const { coreOptions, notes } = await optionsOf(rom, scenario);
  const { bytes, extension } = rom;
  const game = { id: "", title: titleOf({ rom, name }), platform: rom.platform.id, paths: [], revisions: [] };
  const revision = { sha1: sha1Hex(bytes), name, extension, size: bytes.length, addedAt: 0 };
  const battery = companions.get(scenario.battery ?? "") ?? new Uint8Array();
  const run = newRun({ game, revision }, "", { bytes: battery, clock }, coreOptions);
  return {
    run,
    rom: bytes,
    symbolFiles: await symbolsBeside(file, rom, archive),
    format: scenario.format,
    notes,
  };
}
