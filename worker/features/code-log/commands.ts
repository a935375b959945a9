/** The `disasm` op that gives the log's totals, and imports and exports `.cdl` files. */

import { equalBytes } from "../../base/bytes.ts";
import type { FileInput } from "../../base/calls/files.ts";
import { notesIfAny } from "../../base/calls/notes.ts";
import { type PageRequest, pageAs } from "../../base/calls/paging.ts";
import { CallError } from "../../base/errors.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { instrumentationOf } from "../../engine/emulator/instrumented-core.ts";
import { withEdits } from "../../engine/journal/differences.ts";
import { withFixedChecksums } from "../../engine/media/checksums.ts";
import { addToLog } from "../../engine/storage/code-logs.ts";
import { Batch } from "../../engine/storage/database.ts";
import { codeLogs, games } from "../../engine/storage/records.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { type CdlFormat, writeFceux, writeMesen } from "../../formats/code-log/cdl-file.ts";
import { type CodeLog, emptyLog } from "../../formats/code-log/code-log.ts";
import { NOTHING_LOGGED, packLog, unpackInto } from "../../formats/code-log/packed-log.ts";
import { FORMAT_NAMES, formatsOf, layoutOf, mesenCrcs } from "./cdl-layout.ts";
import { changedBytes, describeEdits, fitLog } from "./changed-bytes.ts";
import { codeLogOf } from "./code-log.ts";
import { type KnownRom, knownRoms, noteExport } from "./known-roms.ts";
import { type ImportedCdl, readCdl } from "./read-cdl.ts";
import { relativesOf, workingCopyOf } from "./stored-log.ts";
import { countBytes, totalsByBank } from "./totals.ts";

interface LogRequest extends FileInput, PageRequest {
  import?: boolean | undefined;
  format?: CdlFormat | undefined;
  timeBudget?: number | undefined;
}

async function fileCrcOf({ run }: Timeline, sha1: string): Promise<string | undefined> {
  return (await games.get(run.game))?.revisions.find((revision) => revision.sha1 === sha1)?.file?.crc32;
}

/** The working copy as another emulator would be given it, if it has any edits. */
async function editedRom(timeline: Timeline): Promise<Uint8Array | undefined> {
  const { platform, rom } = timeline.emulator;
  const bytes = await workingCopyOf(timeline);
  return equalBytes(bytes, rom) ? undefined : (await withFixedChecksums(platform, bytes)).bytes;
}

/** Finds the form of the game that a log is of. A file with no CRC-32 is taken for the one whose code it fits best. */
async function readForKnownRom(timeline: Timeline, file: Uint8Array) {
  const { platform } = timeline.emulator;
  const { instructionSet } = await instrumentationOf(platform);
  let refusal: unknown;
  let best: (ImportedCdl & KnownRom) | undefined;
  for await (const known of knownRoms(timeline)) {
    try {
      const read = await readCdl(file, { platform, instructionSet, ...known });
      if (!best || read.misfits < best.misfits) best = { ...read, ...known };
      if (best.misfits === 0) break;
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      refusal ??= error;
    }
  }
  if (!best) throw refusal;
  return best;
}

/** Gives flags for `to` that say nothing of the bytes in which `from` differs. */
function whereUnchanged(flags: Uint8Array, from: Uint8Array, to: Uint8Array): Uint8Array {
  const kept = withEdits(flags, [], to.length);
  for (const { offset, length } of changedBytes(from, to)) kept.fill(0, offset, offset + length);
  return kept;
}

function logFor(to: Uint8Array, { log, rom }: ImportedCdl & KnownRom): Required<CodeLog> {
  const fitted = fitLog({ copies: [], ...structuredClone(log) }, rom, to);
  return { ...fitted, flags: whereUnchanged(fitted.flags, rom, to) };
}

async function importLog({ timeline, files, batch }: MachineContext, args: FileInput) {
  const { run, emulator } = timeline;
  formatsOf(emulator.platform);
  const read = await readForKnownRom(timeline, await files.receive(args));
  const { format, bits, rom, keptUnder } = read;
  const [sha1, own] = keptUnder ? [keptUnder, rom] : [run.sha1, emulator.rom];
  const log = logFor(own, read);
  // What the log says of edits that the working copy still has is kept with those edits.
  const copy = await workingCopyOf(timeline);
  const changes = keptUnder || copy.length !== own.length ? [] : changedBytes(own, copy);
  const ofCopy = changes.length > 0 ? logFor(copy, read) : undefined;
  const edited = ofCopy ? [{ edits: describeEdits(copy, changes), log: packLog(ofCopy) }] : [];
  addToLog(batch, [run.game, sha1, "imported"], { log: packLog(log), edited });
  if (bits) {
    const flags = whereUnchanged(bits, rom, own);
    addToLog(batch, [run.game, sha1, format], { log: packLog({ ...emptyLog(0), flags }), edited: [] });
  }
  const { unseen: _, ...counts } = countBytes((ofCopy ?? log).flags);
  return { imported: { format, ...counts } };
}

async function exportLog(timeline: Timeline, log: CodeLog, format: CdlFormat): Promise<Uint8Array> {
  const { run, emulator } = timeline;
  const { platform } = emulator;
  const edited = await editedRom(timeline);
  const rom = edited ?? emulator.rom;
  const batch = new Batch();
  noteExport(batch, run);
  // Full storage must not stop an export.
  await batch.commit().catch(() => {});
  const imported = emptyLog(rom.length);
  for (const sha1 of await relativesOf(run))
    unpackInto(imported, (await codeLogs.get(run.game, sha1, format))?.log ?? NOTHING_LOGGED);
  const layout = await layoutOf(platform, rom, format);
  const content = { log, rom, layout, imported: imported.flags };
  if (format === "fceux") return writeFceux(content, platform.addressMap(rom).addressOf);
  const [crc = 0] = mesenCrcs(
    platform,
    rom,
    layout,
    edited ? undefined : await fileCrcOf(timeline, run.sha1),
  );
  return writeMesen(content, crc);
}

function chooseFormat({ emulator: { platform } }: Timeline, wanted: CdlFormat | undefined): CdlFormat {
  const formats = formatsOf(platform);
  if (wanted === undefined || formats.includes(wanted)) return wanted ?? formats[0];
  throw new CallError(
    `${FORMAT_NAMES[wanted]} does not run the ${platform.name}. Leave out "format" for Mesen's.`,
  );
}

export async function log(context: MachineContext, args: LogRequest) {
  const { timeline, files } = context;
  if (args.import || args.base64) {
    if (args.format) throw new CallError('An imported log shows its own format, so leave out "format".');
    return importLog(context, args);
  }
  const format = (args.path ?? args.format) === undefined ? undefined : chooseFormat(timeline, args.format);
  const bytes = await workingCopyOf(timeline);
  const { log, isComplete, framesLeft, stopped, blindSpots } = await codeLogOf(context, {
    bytes,
    timeBudget: args.timeBudget,
  });
  const banks = totalsByBank(log.flags, timeline.emulator.platform.addressMap(bytes));
  return {
    ...countBytes(log.flags),
    ...(format
      ? { format, ...(await files.deliver(args.path, await exportLog(timeline, log, format))) }
      : pageAs("banks", banks, args)),
    stopped,
    notes: notesIfAny([
      !isComplete && `${framesLeft} frames of play are not in the log yet. Call again to go on.`,
      ...blindSpots,
    ]),
  };
}
