/** The forms of a game that a `.cdl` file may have been made for. */

import { equalBytes } from "../../base/bytes.ts";
import { withEdits } from "../../engine/journal/differences.ts";
import { withFixedChecksums } from "../../engine/media/checksums.ts";
import type { Batch } from "../../engine/storage/database.ts";
import { games, type Run, runs, type StoredCopy, workingCopies } from "../../engine/storage/records.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { romOfRevision, workingCopyOf } from "./stored-log.ts";

const MOST_EXPORTS = 100;
const MOST_EXPORTED_BYTES = 4 * 2 ** 20;

type Form = Pick<StoredCopy, "size" | "edits">;

export interface KnownRom {
  rom: Uint8Array;
  fileCrc?: string | undefined;
  /** Its SHA-1, if it is the run's revision or the unpatched one, whose logs count whole. */
  keptUnder?: string | undefined;
}

const isSame = (a: Form, b: Form) =>
  a.size === b.size &&
  a.edits.length === b.edits.length &&
  a.edits.every(
    ({ offset, bytes }, at) => offset === b.edits[at]?.offset && equalBytes(bytes, b.edits[at].bytes),
  );

/** Remembers the working copy as it is, since a log of it may come back when the undo steps no longer lead there. */
export function noteExport(batch: Batch, run: Run): void {
  workingCopies.update(batch, [run.id], (stored) => {
    if (!stored) return undefined;
    const earlier = (stored.exported ?? []).filter((form) => !isSame(form, stored)).slice(1 - MOST_EXPORTS);
    let total = 0;
    const tooOld = earlier.findLastIndex(({ edits }) => {
      total += edits.reduce((sum, { bytes }) => sum + bytes.length, 0);
      return total > MOST_EXPORTED_BYTES;
    });
    return {
      ...stored,
      exported: [...earlier.slice(tooOld + 1), { size: stored.size, edits: stored.edits }],
    };
  });
}

/** Gives the working copy, then what it and those of the `family`'s other runs were exported as, and then its history. */
async function* editedRoms(timeline: Timeline, family: string[]): AsyncGenerator<Uint8Array> {
  const { run } = timeline;
  const current = await workingCopyOf(timeline);
  yield current;
  for (const [id] of await workingCopies.keys()) {
    const other = await runs.get(id);
    if (other?.game !== run.game || !family.includes(other.sha1)) continue;
    const [stored, rom] = await Promise.all([workingCopies.get(id), romOfRevision(timeline, other.sha1)]);
    if (!stored || !rom) continue;
    for (const { edits, size } of [stored, ...(stored.exported ?? []).toReversed()])
      yield withEdits(rom, edits, size);
  }
  const { undo = [], redo = [] } = (await workingCopies.get(run.id))?.history ?? {};
  for (const steps of [undo, redo]) {
    let rom = current;
    for (const { edits, size } of steps.toReversed()) {
      rom = withEdits(rom, edits, size);
      yield rom;
    }
  }
}

/** Gives the run's revision, the unpatched ROM, and every patched or edited form of that, the likeliest first. */
export async function* knownRoms(timeline: Timeline): AsyncGenerator<KnownRom> {
  const { run, emulator } = timeline;
  const revisions = (await games.get(run.game))?.revisions ?? [];
  const revisionOf = (wanted: string) => revisions.find(({ sha1 }) => sha1 === wanted);
  const root = revisionOf(run.sha1)?.base ?? run.sha1;
  const patched = revisions.filter(({ base }) => base === root).map(({ sha1 }) => sha1);
  const family = [...new Set([run.sha1, root, ...patched.reverse()])];
  for (const sha1 of family) {
    const rom = await romOfRevision(timeline, sha1);
    const keptUnder = sha1 === run.sha1 || sha1 === root ? sha1 : undefined;
    if (rom) yield { rom, fileCrc: revisionOf(sha1)?.file?.crc32, keptUnder };
  }
  for await (const edited of editedRoms(timeline, family))
    yield { rom: (await withFixedChecksums(emulator.platform, edited)).bytes };
}
