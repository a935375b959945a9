import { messageOf } from "../../../../worker/base/errors.ts";
import { limits, megabytes } from "../../../../worker/base/limits.ts";
import type { NamedFile } from "../../../../worker/base/named-file.ts";
import { TEST_FILE } from "../../../../worker/base/protocol/verdict.ts";
import { romsIn } from "../../../../worker/engine/media/archive.ts";
import { listed, PATCH_FILE, SAVE_FILE } from "../../../../worker/engine/media/companions.ts";
import { otherSystemOf } from "../../../../worker/engine/media/other-systems.ts";
import { decodeBugReport } from "../../../../worker/engine/timeline/files/bug-report.ts";
import { openArchive } from "../../../../worker/formats/archives/archive-formats.ts";
import { noiBeside, SOURCE_FILE, SYMBOL_FILE } from "../../../../worker/formats/symbols/file-names.ts";
import { platforms } from "../../../../worker/platforms/index.ts";

export type Kind =
  "rom" | "patch" | "state" | "battery" | "backup" | "run" | "test" | "cheats" | "symbols" | "source";

export interface Sorted {
  kind: Kind;
  file: File;
  /** The file came in an archive with a ROM, so the person may not know that it is there. */
  isBundled?: boolean;
}

const BY_NAME: [RegExp, Kind][] = [
  [PATCH_FILE, "patch"],
  [SAVE_FILE, "battery"],
  [/\.(fm2|bk2)$/i, "run"],
  [/\.cht$/i, "cheats"],
  [SYMBOL_FILE, "symbols"],
];
/** romtab's own zips are recognised by these entries. */
const BY_ENTRY: [RegExp, Kind][] = [
  [/^state\.json$/, "state"],
  [/^run\.json$|\.(fm2|bk2)$/i, "run"],
];

function kindByName(name: string): Kind | undefined {
  // Only a zipped test holds its ROM and pictures, and so can be opened by itself.
  if (TEST_FILE.test(name) && /\.zip$/i.test(name)) return "test";
  return BY_NAME.find(([pattern]) => pattern.test(name))?.[1];
}

/** Sorts an archive like a folder. An archive with one ROM counts as the ROM, so that the game takes its name. */
function sortArchive(file: File, entries: NamedFile[]): Sorted[] {
  const roms = romsIn(
    entries.filter(({ name }) => !kindByName(name)),
    platforms,
  );
  const unpacked = (kind: Kind, { name, bytes }: NamedFile): Sorted => ({
    kind,
    file: new File([bytes as BlobPart], `${file.name}/${name}`),
    isBundled: roms.length > 0,
  });
  const hasSymbols = entries.some(({ name }) => SYMBOL_FILE.test(name));
  const others = entries.flatMap((entry) => {
    const kind =
      kindByName(entry.name) ?? (hasSymbols && SOURCE_FILE.test(entry.name) ? "source" : undefined);
    return kind ? [unpacked(kind, entry)] : [];
  });
  const patches = others.filter(({ kind }) => kind === "patch");
  // Several patches in a release may be alternatives or a series, so the person must choose.
  if (roms.length === 0 && patches.length > 1)
    throw new Error(severalPatches(patches.map((patch) => patch.file)));
  return [
    ...(roms.length === 1 ? [{ kind: "rom" as const, file }] : roms.map((rom) => unpacked("rom", rom))),
    ...others,
  ];
}

export function severalPatches(patches: File[]): string {
  return `Left out the patches ${listed(patches)}. Take the ones that you want out of the archive, and drop those.`;
}

async function sortFile(file: File, isAlone: boolean): Promise<Sorted[]> {
  const named = kindByName(file.name);
  if (named) return [{ kind: named, file }];
  if (!isAlone && SOURCE_FILE.test(file.name)) return [{ kind: "source", file }];
  if (/^PK/.test(await file.slice(0, 2).text())) {
    const { isBackup } = await import("../../../../worker/workspace/library/backup.ts");
    if (await isBackup(file)) return [{ kind: "backup", file }];
  }
  if (file.size > limits.fileBytes)
    throw new Error(`"${file.name}" is larger than ${megabytes(limits.fileBytes)}.`);
  const whole: NamedFile = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
  if (/\.txt$/i.test(file.name) && decodeBugReport(whole.bytes)) return [{ kind: "run", file }];
  const entries = await openArchive(whole);
  const marked = BY_ENTRY.find(([pattern]) => entries?.some(({ name }) => pattern.test(name)));
  if (marked) return [{ kind: marked[1], file }];
  const found = entries
    ? sortArchive(file, entries)
    : romsIn([whole], platforms).map((): Sorted => ({ kind: "rom", file }));
  if (found.length > 0) return found;
  // An unknown file that was opened by itself is tried as a ROM, so that the person learns what is wrong with it.
  if (isAlone) return [{ kind: "rom", file }];
  const other = otherSystemOf(whole, platforms);
  if (other?.isSure) throw new Error(`"${file.name}" is ${other.kind}, which romtab does not run.`);
  return [];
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
  const names = sorted.map(({ file }) => file.name);
  for (const each of sorted) if (noiBeside(each.file.name, names)) each.kind = "source";
  return { sorted, failures };
}
