/** Battery saves as files: those that people bring from other programs, and those that they take away. */
import { CallError, quote } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { NamedFile } from "../../base/named-file.ts";
import { openArchive } from "../../formats/archives/archive-formats.ts";
import { isRzip, unpackRzip } from "../../formats/saves/rzip.ts";
import { splitSave } from "../../formats/saves/save-parts.ts";
import { batteryOf, checkSaveSize } from "../../platforms/contract/battery.ts";
import type { ImportedSave, Platform } from "../../platforms/contract/platform.ts";
import type { Emulator } from "../emulator/emulator.ts";
import { listed, SAVE_FILE } from "../media/companions.ts";
import { realTimeOf } from "../timeline/real-time.ts";
import type { Timeline } from "../timeline/timeline.ts";
import { otherKindOf } from "./not-a-save.ts";

/** Files with these extensions count as saves only if an archive has no other. */
const OTHER_SAVE_FILE = /\.(ram|d64)$/i;
const OWN_ARCHIVES = {
  "state.json": 'a romtab state, not a battery save. Load it with state op "import"',
  "run.json": 'a romtab run, not a battery save. Load it with timeline op "import"',
};

function onlySave(archive: string, entries: NamedFile[]): NamedFile {
  const own = Object.entries(OWN_ARCHIVES).find(([entry]) => entries.some(({ name }) => name === entry));
  if (own) throw new CallError(`${quote(archive)} is ${own[1]}.`);
  const kinds = [SAVE_FILE, OTHER_SAVE_FILE].map((pattern) =>
    entries.filter(({ name }) => pattern.test(name)),
  );
  const [only, ...others] =
    kinds.find(({ length }) => length > 0) ?? entries.filter((file) => !otherKindOf(file));
  if (!only) throw new CallError(`${quote(archive)} holds no battery save.`);
  if (others.length === 0) return only;
  throw new CallError(
    `${quote(archive)} holds ${others.length + 1} saves: ${listed([only, ...others])}. Take out the one that you need.`,
  );
}

async function unpack(given: NamedFile): Promise<NamedFile & { notes: string[] }> {
  const entries = await openArchive(given);
  const file = entries ? onlySave(given.name, entries) : given;
  const notes = entries ? [`Took ${quote(file.name)} out of the archive.`] : [];
  if (!isRzip(file.bytes)) return { ...file, notes };
  const bytes = unpackRzip(file, limits.batteryBytes);
  return { name: file.name, bytes, notes: [...notes, "Unpacked the save from RetroArch's compressed form."] };
}

/**
 * Unpacks and converts a save, and refuses a file of another kind. Give `rom` where it is at hand: a Genesis save
 * of odd bytes and a written C64 disk can be converted only with it.
 */
export async function unwrapSaveFile(
  platform: Platform,
  given: NamedFile,
  rom?: Uint8Array,
): Promise<ImportedSave> {
  const { notes, ...file } = await unpack(given);
  const refuse = (what: string) => new CallError(`${quote(file.name)} is ${what}, not a battery save.`);
  if (file.bytes.length === 0) throw refuse("empty");
  const { fromFile, isWrittenMedium } = batteryOf(platform);
  const other = isWrittenMedium?.(file.bytes) ? undefined : otherKindOf(file);
  if (other) throw refuse(other);
  if (file.bytes.length > limits.batteryBytes) throw refuse(`a file of ${file.bytes.length} bytes`);
  const converted = fromFile?.(file.bytes, rom);
  return { bytes: file.bytes, ...converted, notes: [...notes, ...(converted?.notes ?? [])] };
}

/**
 * Does what `unwrapSaveFile` does, and also refuses a size that this cartridge cannot have. The machine is not changed.
 */
export async function readSaveFile(emulator: Emulator, file: NamedFile): Promise<ImportedSave> {
  const { platform, core, rom } = emulator;
  const save = await unwrapSaveFile(platform, file, rom);
  const { checkSize } = batteryOf(platform);
  if (checkSize) checkSize(core, rom, save.bytes);
  else checkSaveSize(splitSave(save.bytes).main, [splitSave(emulator.readBattery()).main.length]);
  return save;
}

/**
 * Returns the save as a file, which is empty if there is none. Its clock is dated now, and includes a person's time
 * away.
 */
export function exportedSave(timeline: Timeline): Uint8Array {
  const { emulator } = timeline;
  const { core, platform, rom } = emulator;
  const [now, { clock }] = [Date.now(), core];
  core.clock += Math.max(0, now - (realTimeOf(timeline) ?? now));
  try {
    const save = emulator.readBattery();
    return (save.length > 0 && batteryOf(platform).toFile?.(save, rom, now)) || save;
  } finally {
    core.clock = clock;
  }
}
