/** Working copies as the library holds them, whether or not their machines are awake. */

import { equalBytes } from "../../base/bytes.ts";
import { CallError, quote } from "../../base/errors.ts";
import type { RomEdit } from "../../engine/journal/mods.ts";
import { discard, type Remover } from "../../engine/storage/bin.ts";
import { type Run, roms, runs, type StoredCopy, workingCopies } from "../../engine/storage/records.ts";
import { differences, editsOf, withEdits } from "./differences.ts";

const MOST_LISTED = 5;
/** Storing a few unchanged bytes costs less than another edit. */
const STORED_GAP = 32;

interface CopyChange {
  /** The run's own ROM, and the unpatched one that it comes from. */
  rom: Uint8Array;
  base: Uint8Array;
  before: Uint8Array;
  after: Uint8Array;
}

/** The stretches of `before` that someone had edited, and that `after` no longer has. */
function lostEdits({ base, before, after }: CopyChange): RomEdit[] {
  return editsOf(before, differences(after, before)).filter(
    ({ offset, bytes }) => !equalBytes(bytes, base.subarray(offset, offset + bytes.length)),
  );
}

/** Edits that the change overwrites or takes back go to the bin. Returns their id there. */
export async function storeCopy(remover: Remover, run: Run, change: CopyChange): Promise<string | undefined> {
  const { rom, before, after } = change;
  const stored = await workingCopies.get(run.id);
  const isOnlyEditor = !stored?.edits.length || stored.by === remover.session;
  workingCopies.put(remover.batch, [run.id], {
    size: after.length,
    edits: editsOf(after, differences(rom, after, STORED_GAP)),
    savedAt: Date.now(),
    by: isOnlyEditor ? remover.session : undefined,
  });
  const edits = lostEdits(change);
  if (edits.length === 0) return undefined;
  const maker = stored?.edits.length ? stored.by : run.by;
  return discard(remover, run.game, { kind: "romEdits", run: run.id, edits, size: before.length }, maker);
}

/** Returns the run's own ROM, and that ROM with the working copy's edits. */
export async function readStoredCopy(run: Run): Promise<{ rom: Uint8Array; bytes: Uint8Array } | undefined> {
  const [stored, rom] = await Promise.all([workingCopies.get(run.id), roms.get(run.sha1)]);
  return stored && rom && { rom: rom.bytes, bytes: withEdits(rom.bytes, stored.edits, stored.size) };
}

/** Lists the working copies of the game's other runs, newest first. Loading a game again leaves one behind. */
export async function otherCopies(run: Run): Promise<{ copy: string; edits: number; savedAt: string }[]> {
  const found: [string, StoredCopy][] = [];
  for (const [id] of await workingCopies.keys()) {
    const isKin = id !== run.id && (await runs.get(id))?.game === run.game;
    const stored = isKin ? await workingCopies.get(id) : undefined;
    if (stored?.edits.length && stored.bootedAs === undefined) found.push([id, stored]);
  }
  return found
    .sort(([, a], [, b]) => b.savedAt - a.savedAt)
    .slice(0, MOST_LISTED)
    .map(([copy, { edits, savedAt }]) => ({
      copy,
      edits: edits.length,
      savedAt: new Date(savedAt).toISOString(),
    }));
}

export async function readOtherCopy({ game }: Run, id: string): Promise<Uint8Array> {
  const other = await runs.get(id);
  const stored = other?.game === game ? await readStoredCopy(other) : undefined;
  if (stored) return stored.bytes;
  throw new CallError(
    `This game has no working copy ${quote(id)}. Op "info" lists them, as "otherCopies".`,
    404,
  );
}
