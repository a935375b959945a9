/** The `disasm` op that gives the log's totals, and imports and exports `.cdl` files. */

import { equalBytes } from "../../base/bytes.ts";
import type { FileInput } from "../../base/calls/files.ts";
import { notesIfAny } from "../../base/calls/notes.ts";
import { type PageRequest, pageAs } from "../../base/calls/paging.ts";
import { CallError } from "../../base/errors.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { instrumentationOf } from "../../engine/emulator/instrumented-core.ts";
import { withFixedChecksums } from "../../engine/media/checksums.ts";
import { addToLog } from "../../engine/storage/code-logs.ts";
import { codeLogs, games } from "../../engine/storage/records.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { type CdlFormat, writeFceux, writeMesen } from "../../formats/code-log/cdl-file.ts";
import { type CodeLog, emptyLog } from "../../formats/code-log/code-log.ts";
import { NOTHING_LOGGED, packLog, unpackInto } from "../../formats/code-log/packed-log.ts";
import { FORMAT_NAMES, formatsOf, layoutOf, mesenCrcs } from "./cdl-layout.ts";
import { fitLog } from "./changed-bytes.ts";
import { codeLogOf } from "./code-log.ts";
import { readCdl } from "./read-cdl.ts";
import { relativesOf, romOfRevision, workingCopyOf } from "./stored-log.ts";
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

/** A log may be of this revision, of the ROM that it was patched from or another patch of that, or of the working copy. */
async function readForAnyRelative(timeline: Timeline, file: Uint8Array) {
  const { emulator, run } = timeline;
  const { platform } = emulator;
  const { instructionSet } = await instrumentationOf(platform);
  let refusal: unknown;
  const attempt = (rom: Uint8Array | undefined, fileCrc?: string) =>
    rom &&
    readCdl(file, { platform, instructionSet, rom, fileCrc }).catch((error) => {
      if (!(error instanceof CallError)) throw error;
      refusal ??= error;
    });
  for (const sha1 of await relativesOf(run)) {
    const read = await attempt(await romOfRevision(timeline, sha1), await fileCrcOf(timeline, sha1));
    if (read) return { ...read, sha1 };
  }
  const edited = await editedRom(timeline);
  const read = await attempt(edited);
  if (!edited || !read) throw refusal;
  return { ...read, log: fitLog({ copies: [], ...read.log }, edited, emulator.rom), sha1: run.sha1 };
}

async function importLog({ timeline, files, batch }: MachineContext, args: FileInput) {
  formatsOf(timeline.emulator.platform);
  const { format, log, bits, sha1 } = await readForAnyRelative(timeline, await files.receive(args));
  const { game } = timeline.run;
  addToLog(batch, [game, sha1, "imported"], { log: packLog(log), edited: [] });
  if (bits)
    addToLog(batch, [game, sha1, format], { log: packLog({ ...emptyLog(0), flags: bits }), edited: [] });
  const { unseen: _, ...counts } = countBytes(log.flags);
  return { imported: { format, ...counts } };
}

async function exportLog(timeline: Timeline, log: CodeLog, format: CdlFormat): Promise<Uint8Array> {
  const { run, emulator } = timeline;
  const { platform } = emulator;
  const edited = await editedRom(timeline);
  const rom = edited ?? emulator.rom;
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
