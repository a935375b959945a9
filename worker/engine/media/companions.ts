/** The files that travel with a ROM in an archive: its save, patches and symbols. */

import { strFromU8, strToU8 } from "fflate";
import type { Files } from "../../base/calls/files.ts";
import { CallError, quote, unknownName } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { NamedFile } from "../../base/named-file.ts";
import { openArchive } from "../../formats/archives/archive-formats.ts";
import { SYMBOL_FILE } from "../../formats/symbols/file-names.ts";

export type FileReader = Pick<Files, "read">;

export const SAVE_FILE = /\.(sav|srm|sram|sra|sps|xps|gsv|eep|eeprom|fla)$/i;
export const PATCH_FILE = /\.(ips|bps|ups)$/i;
const MAX_LISTED = 20;

export function listed(files: { name: string }[]): string {
  const names = files.slice(0, MAX_LISTED).map(({ name }) => quote(name));
  return names.join(", ") + (files.length > MAX_LISTED ? ` and ${files.length - MAX_LISTED} more` : "");
}

export function byEntry(files: NamedFile[], entry: string): NamedFile {
  const wanted = entry.normalize().toLowerCase();
  const loosely = files.filter(({ name }) => `/${name.normalize().toLowerCase()}`.endsWith(`/${wanted}`));
  // Stored paths and regression files may hold a UTF-8 name that was read as Latin-1.
  const exactly = files.find(({ name }) => [name, strFromU8(strToU8(name), true)].includes(entry));
  const found = exactly ?? (loosely.length === 1 ? loosely[0] : undefined);
  if (found) return found;
  throw unknownName(
    "entry",
    entry,
    files.map(({ name }) => name),
    404,
  );
}

/** Reads a file or, given `archive#entry`, one file of an archive. */
export async function readFileOrEntry(files: Files, path: string): Promise<NamedFile> {
  const [, archive, entry = ""] = /^(.*\.(?:zip|7z))#(.+)$/i.exec(path) ?? [];
  try {
    return await files.read(path);
  } catch (error) {
    if (archive === undefined || !(error instanceof CallError) || error.status !== 404) throw error;
    return byEntry((await openArchive(await files.read(archive))) ?? [], entry);
  }
}

/** The one patch in an archive, or the file itself if it is no archive. */
export async function unpackPatch(file: NamedFile): Promise<NamedFile> {
  const entries = await openArchive(file);
  if (!entries) return file;
  const patches = entries.length === 1 ? entries : entries.filter(({ name }) => PATCH_FILE.test(name));
  const [only, ...others] = patches;
  if (!only) throw new CallError(`${quote(file.name)} holds no IPS, BPS or UPS patch.`);
  if (others.length === 0) return only;
  throw new CallError(
    `${quote(file.name)} holds ${patches.length} patches: ${listed(patches)}. Take out the one that you need, or give loadMedia its path as ${quote(`${file.name}#${only.name}`)}.`,
  );
}

/** If an archive has symbols named after its ROM, this returns a reader that treats the archive as one more folder. */
export function symbolsInArchive(
  files: FileReader,
  path = "archive",
  { entry, beside }: { entry: string; beside: NamedFile[] },
): { files: FileReader; romPath: string } | undefined {
  const stem = entry.toLowerCase().replace(/\.[^./]*$/, "");
  if (!beside.some(({ name }) => SYMBOL_FILE.test(name) && name.toLowerCase().startsWith(`${stem}.`)))
    return undefined;
  const folder = `${path.replaceAll("\\", "/")}/`;
  const entries = new Map(beside.map((file) => [(folder + file.name).toLowerCase(), file.bytes]));
  const read: FileReader["read"] = async (wanted, maxBytes = limits.fileBytes) => {
    if (!wanted.startsWith(folder)) return files.read(wanted, maxBytes);
    const bytes = entries.get(wanted.toLowerCase());
    if (!bytes) throw new CallError(`${quote(wanted)} is not in the archive.`, 404);
    if (bytes.length > maxBytes) throw new CallError(`${quote(wanted)} is too large.`, 413);
    return { path: wanted, name: wanted.slice(wanted.lastIndexOf("/") + 1), bytes };
  };
  return { files: { read }, romPath: folder + entry };
}

/** As with loose files, a tool uses a save or a patch only when told to. These notes say that they are there. */
export function unusedNotes(
  entries: NamedFile[],
  path: string | undefined,
  given: { patches: string[]; saveRam?: string | undefined },
): string[] {
  const kinds = [
    { pattern: PATCH_FILE, argument: "patches", isGiven: given.patches.length > 0 },
    { pattern: SAVE_FILE, argument: "saveRam", isGiven: given.saveRam !== undefined },
  ];
  return kinds.flatMap(({ pattern, argument, isGiven }) => {
    const found = entries.filter(({ name }) => pattern.test(name));
    if (isGiven || !found[0]) return [];
    const remedy =
      path === undefined
        ? ""
        : ` To use it, give loadMedia ${JSON.stringify(`${path}#${found[0].name}`)} in "${argument}".`;
    return [`The archive also holds ${listed(found)}, which was not used.${remedy}`];
  });
}
