import { messageOf } from "../../worker/calls/errors.ts";
import { romsIn } from "../../worker/media/archive.ts";
import { openArchive } from "../../worker/media/archive-formats.ts";
import type { NamedFile } from "../../worker/media/identify.ts";
import { platforms } from "../../worker/platforms/index.ts";
import { limits, megabytes } from "../../worker/protocol/limits.ts";
import { SOURCE_FILE, SYMBOL_FILE } from "../../worker/symbols/file-names.ts";
import { unarmour } from "../../worker/timeline/armour.ts";

export type Kind =
  "rom" | "patch" | "state" | "battery" | "backup" | "run" | "test" | "cheats" | "symbols" | "source";

export interface Sorted {
  kind: Kind;
  file: File;
}

const SAVE_FILE = /\.(sav|srm|sram|sra|sps|xps|gsv|eep|eeprom|fla)$/i;
/** What macOS adds to an archive under each real file's name. */
const RESOURCE_FORK = /(^|\/)(__MACOSX\/|\._)/;

const BY_NAME: [RegExp, Kind][] = [
  [/\.(ips|bps|ups)$/i, "patch"],
  [SAVE_FILE, "battery"],
  [/\.(fm2|bk2)$/i, "run"],
  [/\.playtest ?(\(\d+\))?\.zip$/i, "test"],
  [/\.cht$/i, "cheats"],
  [SYMBOL_FILE, "symbols"],
];
/** romtab's own zips, by the entry that marks each. */
const BY_ENTRY: [RegExp, Kind][] = [
  [/^state\.json$/, "state"],
  [/^run\.json$|\.(fm2|bk2)$/i, "run"],
];

async function sortFile(file: File, isAlone: boolean): Promise<Sorted[]> {
  const named = BY_NAME.find(([pattern]) => pattern.test(file.name));
  if (named) return [{ kind: named[1], file }];
  if (!isAlone && SOURCE_FILE.test(file.name)) return [{ kind: "source", file }];
  if (/^PK/.test(await file.slice(0, 2).text())) {
    const { isBackup } = await import("../../worker/library/backup.ts");
    if (await isBackup(file)) return [{ kind: "backup", file }];
  }
  if (file.size > limits.fileBytes)
    throw new Error(`"${file.name}" is larger than ${megabytes(limits.fileBytes)}.`);
  const whole: NamedFile = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
  if (/\.txt$/i.test(file.name) && unarmour(whole.bytes)) return [{ kind: "run", file }];
  const entries = await openArchive(whole);
  const marked = BY_ENTRY.find(([pattern]) => entries?.some(({ name }) => pattern.test(name)));
  if (marked) return [{ kind: marked[1], file }];
  const unpacked = (kind: Kind, { name, bytes }: NamedFile): Sorted => ({
    kind,
    file: new File([bytes as BlobPart], `${file.name}/${name}`),
  });
  const saves = (entries ?? [])
    .filter(({ name }) => SAVE_FILE.test(name) && !RESOURCE_FORK.test(name))
    .map((entry) => unpacked("battery", entry));
  const roms = romsIn(entries?.filter(({ name }) => !SAVE_FILE.test(name)) ?? [whole], platforms);
  if (roms.length > 1) return [...roms.map((entry) => unpacked("rom", entry)), ...saves];
  // A file that was opened by itself goes on, so that the person hears what is wrong with it.
  return roms.length === 1 || (isAlone && saves.length === 0) ? [{ kind: "rom", file }, ...saves] : saves;
}

/** Tells what each file is, and leaves out the clutter of a folder. */
export async function sortFiles(files: File[]): Promise<{ sorted: Sorted[]; failures: string[] }> {
  const sorted: Sorted[] = [];
  const failures: string[] = [];
  for (const file of files) {
    await sortFile(file, files.length === 1).then(
      (found) => sorted.push(...found),
      (error) => failures.push(messageOf(error)),
    );
  }
  return { sorted, failures };
}
