import { CallError, quote } from "../../base/errors.ts";
import { extensionOf, type NamedFile } from "../../base/named-file.ts";
import { openArchive } from "../../formats/archives/archive-formats.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import { byEntry, listed, PATCH_FILE, SAVE_FILE } from "./companions.ts";
import { fitOf } from "./identify.ts";
import { otherSystemOf } from "./other-systems.ts";

/** Files that often come with a ROM, and may by chance look like one that has no signature. */
const CLUTTER =
  /\.(txt|nfo|diz|html?|pdf|png|jpe?g|gif|sav|srm|ips|bps|ups|sym|dbg|map|json|xml|exe|dll)$|(^|\/)(readme|licen[cs]e|changelog)[^/]*$/i;
const PC_PROGRAM = /\.(exe|com)$/i;

function isNamedAsRom({ name }: NamedFile, platforms: Platform[]): boolean {
  return platforms.some(({ extensions }) => extensions.includes(extensionOf(name)));
}

/** The files of an archive or a folder that are ROMs. */
export function romsIn(files: NamedFile[], platforms: Platform[]): NamedFile[] {
  // Among a PC game's many data files, one is apt to look a little like a ROM.
  const hasProgram = files.some(({ name }) => PC_PROGRAM.test(name));
  return files.filter((file) => {
    const fit = fitOf(file, platforms);
    if (fit.confidence === "no" || otherSystemOf(file, platforms, fit)) return false;
    const isDoubtful = CLUTTER.test(file.name) || (hasProgram && !isNamedAsRom(file, platforms));
    return !isDoubtful || fit.confidence === "certain";
  });
}

function noRomIn(archive: string, files: NamedFile[], platforms: Platform[]): CallError {
  const start = `${quote(archive)} holds no ROM that romtab knows.`;
  const programs = files.filter(({ name }) => PC_PROGRAM.test(name));
  for (const file of programs.length > 0 ? programs : files.filter(({ name }) => !CLUTTER.test(name))) {
    const other = otherSystemOf(file, platforms);
    if (other?.isSure || (other && programs.length > 0))
      return new CallError(`${start} ${quote(file.name)} is ${other.kind}, which romtab does not run.`);
  }
  return new CallError(`${start} ${files.length > 0 ? `It has: ${listed(files)}.` : "It is empty."}`);
}

function onlyRom(archive: string, files: NamedFile[], platforms: Platform[]): NamedFile {
  const others = files.filter(
    ({ name }) => ![CLUTTER, SAVE_FILE, PATCH_FILE].some((kind) => kind.test(name)),
  );
  const hasProgram = files.some(({ name }) => PC_PROGRAM.test(name));
  // A damaged or headerless ROM is still picked, so that its own error is the one given.
  const named = others.filter(
    (file) => isNamedAsRom(file, platforms) && !otherSystemOf(file, platforms)?.isSure,
  );
  // The tracks of a disc are named ".bin" too.
  const isDisc = files.some(({ name }) => extensionOf(name) === "cue");
  const lone = others.length === 1 && !hasProgram ? others : [];
  const roms = [romsIn(files, platforms), isDisc ? [] : named, lone].find(({ length }) => length > 0) ?? [];
  if (roms.length > 1)
    throw new CallError(
      `${quote(archive)} holds ${roms.length} ROMs. Pick one with "entry": ${listed(roms)}.`,
    );
  if (roms[0]) return roms[0];
  throw noRomIn(archive, files, platforms);
}

export interface Unpacked extends NamedFile {
  entry?: string;
  /** The archive's other files. */
  beside: NamedFile[];
  notes: string[];
}

/** The ROM in an archive, or the file itself if it is no archive. */
export async function unpack(
  file: NamedFile,
  platforms: Platform[],
  { entry, platform }: { entry?: string | undefined; platform?: Platform | undefined },
): Promise<Unpacked> {
  const files = await openArchive(file);
  if (!files) {
    if (entry !== undefined) throw new CallError(`${quote(file.name)} is not an archive. Leave out "entry".`);
    return { name: file.name, bytes: file.bytes, beside: [], notes: [] };
  }
  const rom =
    entry === undefined
      ? onlyRom(file.name, files, platform ? [platform] : platforms)
      : byEntry(files, entry);
  const beside = files.filter((other) => other !== rom);
  return { ...rom, entry: rom.name, beside, notes: [`Took ${quote(rom.name)} out of the archive.`] };
}
