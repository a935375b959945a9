import { CallError, quote, unknownName } from "../calls/errors.ts";
import type { Platform } from "../platforms/platform.ts";
import { openArchive } from "./archive-formats.ts";
import { candidatesFor, extensionOf, type NamedFile } from "./identify.ts";

/** What macOS adds to an archive under each real file's name. */
const RESOURCE_FORK = /(^|\/)(__MACOSX\/|\._)/;
/** What travels with a ROM, and may by chance look like one that has no signature. */
const CLUTTER =
  /\.(txt|nfo|diz|html?|pdf|png|jpe?g|gif|sav|srm|ips|bps|ups|sym|dbg|map|json|xml|exe|dll)$|(^|\/)(readme|licen[cs]e|changelog)[^/]*$/i;
const MAX_LISTED = 20;

function listed(files: NamedFile[]): string {
  const more = files.length > MAX_LISTED ? ` and ${files.length - MAX_LISTED} more` : "";
  return (
    files
      .slice(0, MAX_LISTED)
      .map(({ name }) => quote(name))
      .join(", ") + more
  );
}

/** The files of an archive or a folder that are ROMs. */
export function romsIn(files: NamedFile[], platforms: Platform[]): NamedFile[] {
  return files.filter((file) => {
    if (RESOURCE_FORK.test(file.name)) return false;
    const candidates = candidatesFor(file, platforms);
    return CLUTTER.test(file.name)
      ? candidates.some(({ detect }) => detect(file.bytes) === "certain")
      : candidates.length > 0;
  });
}

function byEntry(files: NamedFile[], entry: string): NamedFile {
  const wanted = entry.normalize().toLowerCase();
  const loosely = files.filter(({ name }) => `/${name.normalize().toLowerCase()}`.endsWith(`/${wanted}`));
  const found = files.find(({ name }) => name === entry) ?? (loosely.length === 1 ? loosely[0] : undefined);
  if (found) return found;
  throw unknownName(
    "entry",
    entry,
    files.map(({ name }) => name),
    404,
  );
}

function onlyRom(archive: string, files: NamedFile[], platforms: Platform[]): NamedFile {
  const named = (file: NamedFile) =>
    platforms.some(({ extensions }) => extensions.includes(extensionOf(file.name)));
  const others = files.filter(({ name }) => !CLUTTER.test(name));
  // A damaged or headerless ROM is still picked, so that its own error is the one given.
  const roms =
    [romsIn(files, platforms), others.filter(named), others.length === 1 ? others : []].find(
      (found) => found.length > 0,
    ) ?? [];
  if (roms.length > 1)
    throw new CallError(
      `${quote(archive)} holds ${roms.length} ROMs. Pick one with "entry": ${listed(roms)}.`,
    );
  if (roms[0]) return roms[0];
  throw new CallError(
    `${quote(archive)} holds no ROM that romtab knows. ${files.length > 0 ? `It has: ${listed(files)}.` : "It is empty."}`,
  );
}

/** The ROM in an archive, or the file itself if it is no archive. */
export async function unpack(
  file: NamedFile,
  platforms: Platform[],
  { entry, platform }: { entry?: string | undefined; platform?: Platform | undefined },
): Promise<NamedFile & { entry?: string; notes: string[] }> {
  const files = (await openArchive(file))?.filter(({ name }) => !RESOURCE_FORK.test(name));
  if (!files) {
    if (entry !== undefined) throw new CallError(`${quote(file.name)} is not an archive. Leave out "entry".`);
    return { name: file.name, bytes: file.bytes, notes: [] };
  }
  const rom =
    entry === undefined
      ? onlyRom(file.name, files, platform ? [platform] : platforms)
      : byEntry(files, entry);
  return { ...rom, entry: rom.name, notes: [`Took ${quote(rom.name)} out of the archive.`] };
}
