/** Working copies as the library holds them, whether or not their machines are awake. */

import { equalBytes } from "../../base/bytes.ts";
import { CallError, quote } from "../../base/errors.ts";
import { differences, editsOf, withEdits } from "../../engine/journal/differences.ts";
import type { RomEdit } from "../../engine/journal/mods.ts";
import { discard, type Remover } from "../../engine/storage/bin.ts";
import {
  type Claim,
  type EditHistory,
  type EditStep,
  type Run,
  roms,
  runs,
  type StoredCopy,
  workingCopies,
} from "../../engine/storage/records.ts";
import { claimsLeft } from "./claims.ts";
import { type CopyState, claimsIn, NO_HISTORY, STORED_GAP, stepBetween, withStep } from "./edit-history.ts";

const MOST_LISTED = 5;

export interface EditNote {
  /** Says what the edit is, for op "undo". */
  label: string;
  /** All the space that is taken after the edit, if it takes or frees any. */
  claims?: Claim[] | undefined;
  /** This is set if the edit is the next step of the history. */
  way?: keyof EditHistory | undefined;
}

interface CopyChange extends EditNote {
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

/** `back` takes the change back. A new edit ends what could be redone, whose bytes are in the bin already. */
function historyAfter({ undo, redo }: EditHistory, back: EditStep, way: EditNote["way"]): EditHistory {
  if (way === "undo") return { undo: undo.slice(0, -1), redo: withStep(redo, back) };
  return { undo: withStep(undo, back), redo: way === "redo" ? redo.slice(0, -1) : [] };
}

/**
 * Edits that the change overwrites or takes back go to the bin, and `undo` is their id there.
 * `earlier` has the claims of all the copy's history, newest first.
 */
export async function storeCopy(
  remover: Remover,
  run: Run,
  change: CopyChange,
): Promise<{ undo: string | undefined; claims: Claim[]; earlier: Claim[] }> {
  const { rom, base, before, after, label, way } = change;
  const stored = await workingCopies.get(run.id);
  const { claims: earlier = [], history = NO_HISTORY } = stored ?? {};
  const claims = claimsLeft(change.claims ?? earlier, base, after);
  const back = stepBetween(
    { bytes: after, claims },
    { bytes: before, claims: earlier },
    { label, by: remover.session },
  );
  const isSame = !way && back.edits.length === 0 && before.length === after.length;
  const isOnlyEditor = !stored?.edits.length || stored.by === remover.session;
  workingCopies.put(remover.batch, [run.id], {
    size: after.length,
    edits: editsOf(after, differences(rom, after, STORED_GAP)),
    savedAt: Date.now(),
    by: isOnlyEditor ? remover.session : undefined,
    claims,
    history: isSame ? history : historyAfter(history, back, way),
    exported: stored?.exported,
  });
  const all = { claims, earlier: [...earlier, ...claimsIn(history)] };
  const edits = lostEdits(change);
  if (edits.length === 0) return { undo: undefined, ...all };
  const editor = stored?.edits.length ? stored.by : run.by;
  const maker = way ? history[way].at(-1)?.by : editor;
  const lost = { kind: "romEdits", run: run.id, edits, size: before.length } as const;
  return { undo: discard(remover, run.game, lost, maker), ...all };
}

/** Returns the run's own ROM, and that ROM with the working copy's edits. */
export async function readStoredCopy(
  run: Run,
): Promise<(CopyState & { rom: Uint8Array; history: EditHistory }) | undefined> {
  const [stored, rom] = await Promise.all([workingCopies.get(run.id), roms.get(run.sha1)]);
  if (!stored || !rom) return undefined;
  const { edits, size, claims = [], history = NO_HISTORY } = stored;
  return { rom: rom.bytes, bytes: withEdits(rom.bytes, edits, size), claims, history };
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

export async function readOtherCopy({ game }: Run, id: string): Promise<CopyState> {
  const other = await runs.get(id);
  const stored = other?.game === game ? await readStoredCopy(other) : undefined;
  if (stored) return stored;
  throw new CallError(
    `This game has no working copy ${quote(id)}. Op "info" lists them, as "otherCopies".`,
    404,
  );
}
