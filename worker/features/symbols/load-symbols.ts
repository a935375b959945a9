/** Brings symbol files into a revision's record. Tools fetch this module when they first need it. */

import { CallError, quote } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { NamedFile } from "../../base/named-file.ts";
import type { FileReader } from "../../engine/media/companions.ts";
import type { Batch } from "../../engine/storage/database.ts";
import { games, loadedSymbols, type Run, type Signed } from "../../engine/storage/records.ts";
import type { PlatformCartridge } from "../../engine/symbols/cartridge.ts";
import { dialectOf } from "../../formats/c-declarations/dialects.ts";
import { nameListPath } from "../../formats/symbols/fceux.ts";
import { noiBeside, SYMBOL_EXTENSIONS } from "../../formats/symbols/file-names.ts";
import { WorkingFile } from "../../formats/symbols/format.ts";
import type { ReadSymbols } from "../../formats/symbols/read-symbols.ts";
import type { SymbolFile } from "../../formats/symbols/symbol-file.ts";
import { adoptDefinitions } from "./adopt-definitions.ts";
import { addSourceText, tidyPath } from "./sources.ts";

export { cartridgeOf } from "../../engine/symbols/cartridge.ts";

const MAX_NAME_LISTS = 64;

type Revision = Pick<Run, "game" | "sha1">;

export async function readWithSources(
  files: FileReader,
  given: NamedFile & { path?: string },
  cartridge: PlatformCartridge,
): Promise<ReadSymbols> {
  const { openSymbols } = await import("./open-symbols.ts");
  const read = await openSymbols(given, cartridge, files);
  // SDCC's records cannot be read without its sources, so it has them already.
  if (given.path !== undefined && !read.sdcc)
    read.notes.push(...(await addSourceText(files, given.path, read)));
  if (read.compiled) {
    const { addDeclarations } = await import("../../formats/symbols/ca65-declared.ts");
    read.notes.push(...addDeclarations(read.file, read.compiled));
  }
  const { sources } = read.file;
  for (const source of sources) source.name = tidyPath(source.name);
  if (given.path !== undefined && sources.length > 0) {
    const { addMacroConstants } = await import("./macro-constants.ts");
    await addMacroConstants(files, given.path, read, dialectOf(cartridge.platform.cpus[0]));
  }
  return read;
}

/** A file replaces the one of its name, and its names hide those of earlier files. */
export async function keepSymbols(
  batch: Batch,
  { game, sha1 }: Revision,
  added: Signed<SymbolFile>[],
): Promise<void> {
  const before = (await loadedSymbols.get(game, sha1))?.files ?? [];
  const kept = before.filter((file) => !added.some(({ name }) => name === file.name));
  loadedSymbols.put(batch, [game, sha1], { files: [...added, ...kept] });
  await adoptDefinitions(batch, game, sha1);
}

/** FCEUX keeps one list for RAM, and one for each bank. */
function nameListsBeside(romPath: string, { platform, rom }: PlatformCartridge): string[] {
  if (!platform.otherEmulators?.fceux) return [];
  const { start, end, bankSize } = platform.addressMap(rom);
  const banks = Array(Math.min(MAX_NAME_LISTS, Math.floor((end - start) / bankSize))).keys();
  return [undefined, ...banks].map((bank) => nameListPath(romPath, bank));
}

export function pathsBeside(romPath: string, cartridge: PlatformCartridge): string[] {
  const stem = romPath.replace(/\.[^.\\/]*$/, "");
  // What has an upper-case extension came from a system that gave its neighbours one too.
  const isUpper = /\.[A-Z\d]+$/.test(romPath);
  const endings = SYMBOL_EXTENSIONS.flatMap((ending) => (isUpper ? [ending, ending.toUpperCase()] : ending));
  const named = endings.flatMap((ending) => [`${stem}.${ending}`, `${romPath}.${ending}`]);
  return [...new Set([...named, ...nameListsBeside(romPath, cartridge)])].filter((path) => path !== romPath);
}

/** A file that cannot be used gives a note, as the game can run without it. */
export async function readEach(
  paths: string[],
  read: (path: string) => Promise<ReadSymbols>,
): Promise<{ found: SymbolFile[]; notes: string[] }> {
  type Attempt = { file?: SymbolFile; notes: string[] };
  const attempt = async (path: string): Promise<Attempt> => {
    try {
      return await read(path);
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      const isExpected = error.status === 404 || error instanceof WorkingFile;
      return { notes: isExpected ? [] : [`Left out a symbol file. ${error.message}`] };
    }
  };
  const started = new Map(
    paths.filter((path) => !noiBeside(path, paths)).map((path) => [path, attempt(path)]),
  );
  const attempts = await Promise.all(
    paths.map(async (path): Promise<Attempt> => {
      const noi = await started.get(noiBeside(path, paths) ?? "");
      return started.get(path) ?? (noi?.file ? { notes: [] } : attempt(path));
    }),
  );
  const notes = attempts.flatMap((attempt) => attempt.notes).slice(0, 5);
  // A disk that ignores case gives one file under two names.
  const found = attempts
    .flatMap(({ file }) => file ?? [])
    .filter(
      (file, at, all) => all.findIndex(({ name }) => name.toLowerCase() === file.name.toLowerCase()) === at,
    );
  return { found, notes };
}

interface Loading {
  batch: Batch;
  files: FileReader;
}

/** The files of the revision that was loaded last, less those that the new one has of its own. */
async function leftBehind({ game, sha1 }: Revision, found: SymbolFile[]) {
  const previous = (await games.get(game))?.revisions.at(-1)?.sha1 ?? sha1;
  const isSameRom = previous === sha1;
  const before = (await loadedSymbols.get(game, previous))?.files ?? [];
  const own = isSameRom ? [] : ((await loadedSymbols.get(game, sha1))?.files ?? []);
  const present = new Set([...found, ...own].map(({ name }) => name));
  return {
    behind: before.filter(({ name }) => !present.has(name)),
    isBare: !isSameRom && present.size === 0,
    isSameRom,
  };
}

/** A file that someone loaded by hand goes with the game to its next build. */
async function bringAlong(
  file: Signed<SymbolFile>,
  romPath: string,
  isSameRom: boolean,
  read: (path: string) => Promise<ReadSymbols>,
): Promise<{ file: Signed<SymbolFile>; note: string }> {
  const { origin, by } = file;
  const name = quote(file.name);
  // The page knows its files by name alone, and such a name means another file to the relay.
  const isReachable = origin && /[\\/]/.test(origin.path) === /[\\/]/.test(romPath);
  const [fresh] = (await readEach(isReachable ? [origin.path] : [], read)).found;
  if (fresh && fresh.origin?.sha1 !== origin?.sha1)
    return { file: { ...fresh, by }, note: `Reloaded ${name}, which has changed.` };
  if (isSameRom) return { file, note: `Kept ${name}.` };
  const why = fresh ? "It has not changed" : "It cannot be read again";
  return {
    file: { ...(fresh ?? file), by },
    note: `Kept ${name} from the build before. ${why}, so its names are wrong if anything has moved. Op "remove" of symbols forgets it.`,
  };
}

/** Loads the files at `paths` that exist, and those that were loaded by hand for the revision before. */
export async function loadFiles(
  context: Loading,
  revision: Revision,
  romPath: string,
  cartridge: PlatformCartridge,
  paths: string[],
): Promise<{ loaded: SymbolFile[]; found: SymbolFile[]; notes: string[] }> {
  const { batch, files } = context;
  const read = async (path: string) =>
    readWithSources(files, await files.read(path, limits.symbolFileBytes), cartridge);
  const { found, notes } = await readEach(paths, read);
  const { behind, isBare, isSameRom } = await leftBehind(revision, found);
  const byHand = behind.filter(({ by }) => by !== undefined);
  const brought = await Promise.all(byHand.map((file) => bringAlong(file, romPath, isSameRom, read)));
  const loaded = [...found, ...brought.map(({ file }) => file)];
  if (loaded.length > 0) await keepSymbols(batch, revision, loaded);
  notes.push(...brought.map(({ note }) => note));
  const dropped = behind.find(({ by }) => by === undefined);
  if (dropped && isBare && notes.length === 0)
    notes.push(
      `The names of ${quote(dropped.name)} belong to another build, and no such file was found for this one.`,
    );
  return { loaded, found, notes };
}

export async function loadBeside(
  context: Loading,
  revision: Revision,
  romPath: string,
  cartridge: PlatformCartridge,
): Promise<{ symbolFiles?: string[]; notes: string[] }> {
  const paths = pathsBeside(romPath, cartridge);
  const { loaded, found, notes } = await loadFiles(context, revision, romPath, cartridge, paths);
  const [first, ...others] = found;
  if (first) {
    const count = found.reduce((sum, { labels }) => sum + labels.length, 0);
    const from = `${quote(first.name)}${others.length > 0 ? ` and ${others.length} more` : ""}`;
    notes.unshift(`Loaded ${count} ${count === 1 ? "name" : "names"} from ${from}.`);
  }
  return loaded.length > 0 ? { symbolFiles: loaded.map(({ name }) => name), notes } : { notes };
}
