/** Working copies as the library holds them, whether or not their machines are awake. */
import { CallError, quote } from "../calls/errors.ts";
import { type Run, roms, runs, type StoredCopy, workingCopies } from "../storage/records.ts";
import { withEdits } from "./differences.ts";

const MOST_LISTED = 5;

/** The run's own ROM, and what its working copy makes of that. */
export async function readStoredCopy(run: Run): Promise<{ rom: Uint8Array; bytes: Uint8Array } | undefined> {
  const [stored, rom] = await Promise.all([workingCopies.get(run.id), roms.get(run.sha1)]);
  return stored && rom && { rom: rom.bytes, bytes: withEdits(rom.bytes, stored.edits, stored.size) };
}

/** Those that the game's other runs have, such as the one that loading it again replaced. Newest first. */
export async function otherCopies(run: Run): Promise<{ copy: string; edits: number; savedAt: string }[]> {
  const found: [string, StoredCopy][] = [];
  for (const [id] of await workingCopies.keys()) {
    const isKin = id !== run.id && (await runs.get(id))?.game === run.game;
    const stored = isKin ? await workingCopies.get(id) : undefined;
    if (stored?.edits.length) found.push([id, stored]);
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
