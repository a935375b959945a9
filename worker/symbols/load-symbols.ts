/** Brings symbol files into a revision's record. Tools fetch this module when they first need it. */

import { CallError, quote } from "../calls/errors.ts";
import type { Files } from "../calls/files.ts";
import type { NamedFile } from "../media/identify.ts";
import { limits } from "../protocol/limits.ts";
import type { Batch } from "../storage/database.ts";
import { loadedSymbols, type Run, type Signed } from "../storage/records.ts";
import type { Cartridge } from "./cartridge.ts";
import { SYMBOL_EXTENSIONS } from "./file-names.ts";
import { nameListPath } from "./formats/fceux.ts";
import type { ReadSymbols } from "./read-symbols.ts";
import { addSourceText } from "./sources.ts";
import type { SymbolFile } from "./symbol-file.ts";

export { Cartridge } from "./cartridge.ts";

const MAX_NAME_LISTS = 64;

type Revision = Pick<Run, "game" | "sha1">;

export async function readWithSources(
  files: Files,
  given: NamedFile & { path?: string },
  cartridge: Cartridge,
): Promise<ReadSymbols> {
  const read = (await import("./read-symbols.ts")).readSymbols(given, cartridge);
  if (given.path !== undefined) read.notes.push(...(await addSourceText(files, given.path, read)));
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
}

function pathsBeside(romPath: string, cartridge: Cartridge): string[] {
  const stem = romPath.replace(/\.[^.\\/]*$/, "");
  // What has an upper-case extension came from a system that gave its neighbours one too.
  const isUpper = /\.[A-Z\d]+$/.test(romPath);
  const endings = SYMBOL_EXTENSIONS.flatMap((ending) => (isUpper ? [ending, ending.toUpperCase()] : ending));
  const { hasNameLists, end } = cartridge.layout;
  const banks = Array.from({ length: Math.min(MAX_NAME_LISTS, cartridge.bankOf(end)) }, (_, bank) => bank);
  const lists = hasNameLists ? [undefined, ...banks].map((bank) => nameListPath(romPath, bank)) : [];
  const named = endings.flatMap((ending) => [`${stem}.${ending}`, `${romPath}.${ending}`]);
  return [...new Set([...named, ...lists])].filter((path) => path !== romPath);
}

/** A file that cannot be used gives a note, as the game can run without it. */
export async function findBeside(
  romPath: string,
  cartridge: Cartridge,
  read: (path: string) => Promise<ReadSymbols>,
): Promise<{ found: SymbolFile[]; notes: string[] }> {
  const attempts = await Promise.all(
    pathsBeside(romPath, cartridge).map(async (path): Promise<{ file?: SymbolFile; notes: string[] }> => {
      try {
        return await read(path);
      } catch (error) {
        if (!(error instanceof CallError)) throw error;
        return { notes: error.status === 404 ? [] : [`Left out a symbol file. ${error.message}`] };
      }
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

export async function loadBeside(
  { batch, files }: { batch: Batch; files: Files },
  revision: Revision,
  romPath: string,
  cartridge: Cartridge,
): Promise<{ symbolFiles?: string[]; notes: string[] }> {
  const { found, notes } = await findBeside(romPath, cartridge, async (path) =>
    readWithSources(files, await files.read(path, limits.symbolFileBytes), cartridge),
  );
  const [first, ...others] = found;
  if (!first) return { notes };
  await keepSymbols(batch, revision, found);
  const count = found.reduce((sum, { labels }) => sum + labels.length, 0);
  const from = `${quote(first.name)}${others.length > 0 ? ` and ${others.length} more` : ""}`;
  return {
    symbolFiles: found.map(({ name }) => name),
    notes: [`Loaded ${count} ${count === 1 ? "name" : "names"} from ${from}.`, ...notes],
  };
}
