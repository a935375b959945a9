import { limits } from "../protocol/limits.ts";
import { Batch } from "../storage/database.ts";
import {
  blobs,
  eventChunks,
  type KeyframeKey,
  keyframes,
  machines,
  marks,
  plays,
  runs,
  thumbnails,
  workingCopies,
} from "../storage/records.ts";
import { deleteRun } from "./runs.ts";

const SHARE_OF_QUOTA = 0.2;
/** About what 64 events take. */
const CHUNK_BYTES = 4096;
const THUMBNAIL_BYTES = 2048;

export function journalBudget(quota = Number.POSITIVE_INFINITY): number {
  return Math.min(limits.journalBytes, quota * SHARE_OF_QUOTA);
}

interface RunUse {
  id: string;
  keyframes: KeyframeKey[];
  journalBytes: number;
}

const sizeOf = (keys: KeyframeKey[]) => keys.reduce((sum, key) => sum + key[6], 0);

/** From keys alone, which hold the sizes. Oldest run first. */
async function measure(): Promise<RunUse[]> {
  const oldestFirst = (await runs.values()).sort((a, b) => a.startedAt - b.startedAt);
  const uses = new Map<string, RunUse>(
    oldestFirst.map(({ id, battery }) => [
      id,
      { id, keyframes: [], journalBytes: CHUNK_BYTES + battery.length },
    ]),
  );
  const add = (run: string, bytes: number) => {
    const use = uses.get(run);
    if (use) use.journalBytes += bytes;
  };
  for (const key of await keyframes.keys()) uses.get(key[0])?.keyframes.push(key);
  for (const [run] of await eventChunks.keys()) add(run, CHUNK_BYTES);
  for (const [run] of await thumbnails.keys()) add(run, THUMBNAIL_BYTES);
  for (const [run, , size] of await blobs.keys()) add(run, size);
  return [...uses.values()];
}

function total(uses: RunUse[]): number {
  return uses.reduce((sum, use) => sum + use.journalBytes + sizeOf(use.keyframes), 0);
}

export async function journalBytes(): Promise<number> {
  return total(await measure());
}

/**
 * Brings runs within `budget`: first by thinning keyframes, which loses nothing, then by deleting the oldest
 * runs. A run stays while a machine has it, a game resumes from it, or it has marks or edits to its ROM.
 */
export async function trimJournals(budget: number): Promise<void> {
  const uses = await measure();
  let excess = total(uses) - budget;
  if (excess <= 0) return;
  const batch = new Batch();
  const live = new Set((await machines.values()).map(({ run }) => run));
  for (const use of uses.toSorted((a, b) => Number(live.has(a.id)) - Number(live.has(b.id)))) {
    while (excess > 0 && use.keyframes.length > 1) {
      const isDropped = (_: unknown, at: number) => (use.keyframes.length - at) % 2 === 0;
      const dropped = use.keyframes.filter(isDropped);
      for (const key of dropped) keyframes.delete(batch, ...key);
      excess -= sizeOf(dropped);
      use.keyframes = use.keyframes.filter((key, at) => !isDropped(key, at));
    }
  }
  const kept = new Set([
    ...live,
    ...(await plays.values()).map(({ run }) => run),
    ...(await marks.keys()).map(([run]) => run),
    ...(await workingCopies.entries()).filter(([, { edits }]) => edits.length > 0).map(([[run]]) => run),
  ]);
  for (const use of uses) {
    if (excess <= 0 || kept.has(use.id)) continue;
    deleteRun(batch, use.id);
    excess -= total([use]);
  }
  await batch.commit();
}
