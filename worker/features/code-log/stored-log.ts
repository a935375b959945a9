/** Puts the stored logs of a revision and of its relatives together, for the ROM that a caller is working on. */

import { equalBytes } from "../../base/bytes.ts";
import { withEdits } from "../../engine/journal/differences.ts";
import {
  codeLogs,
  games,
  type Run,
  roms,
  type StoredLog,
  workingCopies,
} from "../../engine/storage/records.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { type CodeLog, emptyLog, Logged } from "../../formats/code-log/code-log.ts";
import { packLog, unpackInto } from "../../formats/code-log/packed-log.ts";
import { changedBytes, describeEdits, fitLog, hasAny, hasEdits, takeCode } from "./changed-bytes.ts";

/** Of the other ROMs that were patched from the same one, only the latest few still have much in common with it. */
const SIBLINGS = 8;

const lastMade = new WeakMap<Timeline, { stamps: string; bytes: Uint8Array; log: Required<CodeLog> }>();

/** Lists the run's revision, and then the unpatched ROM that it comes from and the others that were patched from that. */
export async function relativesOf({ game, sha1 }: Run): Promise<string[]> {
  const revisions = (await games.get(game))?.revisions ?? [];
  const base = revisions.find((revision) => revision.sha1 === sha1)?.base;
  const others =
    base === undefined ? [] : revisions.filter((revision) => revision.base === base).slice(-SIBLINGS);
  return [...new Set([sha1, base ?? sha1, ...others.map((revision) => revision.sha1).reverse()])];
}

export async function romOfRevision(
  { run, emulator }: Timeline,
  sha1: string,
): Promise<Uint8Array | undefined> {
  return sha1 === run.sha1 ? emulator.rom : (await roms.get(sha1))?.bytes;
}

export async function workingCopyOf({ run, emulator }: Timeline): Promise<Uint8Array> {
  const stored = await workingCopies.get(run.id);
  return stored ? withEdits(emulator.rom, stored.edits, stored.size) : emulator.image.edited;
}

async function recordsOf(game: string, sha1: string): Promise<StoredLog[]> {
  const records = await Promise.all([
    codeLogs.get(game, sha1, "played"),
    codeLogs.get(game, sha1, "imported"),
  ]);
  return records.filter((record) => record !== undefined);
}

/** With `base`, the revision is another patch of it, whose code counts only if `bytes` has the patched code that ran. */
function logOfRevision(
  records: StoredLog[],
  rom: Uint8Array,
  bytes: Uint8Array,
  base?: Uint8Array,
): Required<CodeLog> {
  const own = emptyLog(rom.length);
  for (const { log } of records) unpackInto(own, log);
  const run = base ? changedBytes(base, rom).filter((extent) => hasAny(own, extent, Logged.CODE)) : [];
  if (!hasEdits(bytes, describeEdits(rom, run))) takeCode(own);
  const fitted = fitLog(own, rom, bytes);
  for (const { edits, log } of records.flatMap(({ edited }) => edited)) {
    if (!hasEdits(bytes, edits)) continue;
    const edited = emptyLog(rom.length);
    unpackInto(edited, log);
    const played = edits.map(({ offset, length }) => ({
      offset,
      bytes: bytes.subarray(offset, offset + length),
    }));
    unpackInto(fitted, packLog(fitLog(edited, withEdits(rom, played), bytes)));
  }
  return fitted;
}

/**
 * Gives what is known without replaying anything. The log fits `bytes`, which is the working copy by default. It is the
 * same object for as long as neither changes, and must not be written to.
 */
export async function storedLogOf(timeline: Timeline, bytes?: Uint8Array): Promise<Required<CodeLog>> {
  const { run } = timeline;
  const [wanted, relatives] = await Promise.all([bytes ?? workingCopyOf(timeline), relativesOf(run)]);
  const stored = await Promise.all(relatives.map((sha1) => recordsOf(run.game, sha1)));
  const stamps = stored.flatMap((records) => records.map(({ stamp }) => stamp)).join();
  const known = lastMade.get(timeline);
  if (known?.stamps === stamps && (known.bytes === wanted || equalBytes(known.bytes, wanted)))
    return known.log;
  const base = relatives[2] === undefined ? undefined : await romOfRevision(timeline, relatives[1] as string);
  let log: Required<CodeLog> | undefined;
  for (const [nth, records] of stored.entries()) {
    const rom = records.length > 0 && (await romOfRevision(timeline, relatives[nth] as string));
    if (!rom) continue;
    const fitted = logOfRevision(records, rom, wanted, nth > 1 ? base : undefined);
    if (log) unpackInto(log, packLog(fitted));
    else log = fitted;
  }
  log ??= emptyLog(wanted.length);
  lastMade.set(timeline, { stamps, bytes: wanted, log });
  return log;
}
