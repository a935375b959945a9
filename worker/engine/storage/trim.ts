import { limits } from "../../base/limits.ts";
import { PERSON_SESSION } from "../../base/protocol/wire.ts";
import { type Binned, binOf, erase, expiryOf } from "./bin.ts";
import { deleteRun, deleteSave } from "./copy-and-delete.ts";
import { Batch } from "./database.ts";
import {
  blobs,
  currentSaves,
  eventChunks,
  games,
  heads,
  type KeyframeKey,
  keyframes,
  machines,
  marks,
  plays,
  playtests,
  type Run,
  runs,
  saves,
  thumbnails,
  workingCopies,
} from "./records.ts";

const SHARE_OF_QUOTA = 0.2;
/** A chunk of 64 events takes about this much. */
const CHUNK_BYTES = 4096;
const THUMBNAIL_BYTES = 2048;

export function journalBudget(quota = Number.POSITIVE_INFINITY): number {
  return Math.min(limits.journalBytes, quota * SHARE_OF_QUOTA);
}

/** The person's oldest runs, which would have to go for all runs to fit their share of storage. Only the person removes them. */
export interface Overflow {
  runs: Run[];
  bytes: number;
}

interface RunUse {
  run: Run;
  keyframes: KeyframeKey[];
  journalBytes: number;
}

const sizeOf = (keys: KeyframeKey[]) => keys.reduce((sum, key) => sum + key[6], 0);

/** Measures each run, oldest first. It reads only keys, which hold the sizes. */
async function measure(): Promise<RunUse[]> {
  const live = new Set((await games.keys()).flat());
  // A removed game's runs wait in the bin with it, whole.
  const oldestFirst = (await runs.values())
    .filter(({ game }) => live.has(game))
    .sort((a, b) => a.startedAt - b.startedAt);
  const uses = new Map<string, RunUse>(
    oldestFirst.map((run) => [
      run.id,
      { run, keyframes: [], journalBytes: CHUNK_BYTES + run.battery.length },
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

/** Returns the bytes that it freed. Keyframes are a cache, so this loses nothing. */
function thinKeyframes(batch: Batch, uses: RunUse[], wanted: number): number {
  let freed = 0;
  for (const use of uses) {
    while (freed < wanted && use.keyframes.length > 1) {
      const isDropped = (_: unknown, at: number) => (use.keyframes.length - at) % 2 === 0;
      const dropped = use.keyframes.filter(isDropped);
      for (const key of dropped) keyframes.delete(batch, ...key);
      freed += sizeOf(dropped);
      use.keyframes = use.keyframes.filter((key, at) => !isDropped(key, at));
    }
  }
  return freed;
}

/** The runs that something else points at, or that someone has added notes or edits to. */
async function runsInUse(): Promise<Set<string | undefined>> {
  return new Set([
    ...(await machines.values()).map(({ run }) => run),
    ...(await plays.values()).map(({ run }) => run),
    ...(await marks.keys()).flatMap(([run]) => run),
    ...(await playtests.keys()).flat(),
    ...(await binOf()).map(({ run }) => run),
    ...(await workingCopies.entries())
      .filter(([, { edits, bootedAs }]) => edits.length > 0 && bootedAs === undefined)
      .map(([[run]]) => run),
  ]);
}

/** Whether it is the only record of something that a person played, on an agent's machine too. */
async function holdsPersonsPlay({ id, by }: Run): Promise<boolean> {
  const head = await heads.get(id);
  if (!head || (head.carriedTo !== undefined && (await runs.get(head.carriedTo)))) return false;
  if (by === PERSON_SESSION) return true;
  const chunks = await eventChunks.values(id);
  return chunks.some(({ events }) => events.some((event) => event.kind === "input" && event.byPerson));
}

/** First thins keyframes, and then deletes the oldest runs that only agents played and that nothing keeps. */
async function trimJournals(budget: number): Promise<Overflow | undefined> {
  const uses = await measure();
  let excess = total(uses) - budget;
  if (excess <= 0) return undefined;
  const batch = new Batch();
  const live = new Set((await machines.values()).map(({ run }) => run));
  const idleFirst = uses.toSorted((a, b) => Number(live.has(a.run.id)) - Number(live.has(b.run.id)));
  excess -= thinKeyframes(batch, idleFirst, excess);
  const inUse = await runsInUse();
  const persons: RunUse[] = [];
  for (const use of uses) {
    if (excess <= 0 || inUse.has(use.run.id)) continue;
    if (await holdsPersonsPlay(use.run)) persons.push(use);
    else {
      deleteRun(batch, use.run.id);
      excess -= total([use]);
    }
  }
  await batch.commit();
  const overflow: Overflow = { runs: [], bytes: 0 };
  for (const use of persons) {
    if (overflow.bytes >= excess) break;
    overflow.runs.push(use.run);
    overflow.bytes += total([use]);
  }
  return overflow.runs.length > 0 ? overflow : undefined;
}

/** Returns the expired items, and the oldest states that agents saved over themselves once those outgrow `budget`. */
async function dueInBin(budget: number): Promise<Binned[]> {
  let spare = 0;
  return (await binOf()).filter((item) => {
    spare += item.spareBytes ?? 0;
    return expiryOf(item) <= Date.now() || (item.spareBytes !== undefined && spare > budget);
  });
}

/** A save that its own run has saved over is kept as long as the bin would keep it, counted from the next save. */
async function dropOldSteps(batch: Batch): Promise<void> {
  const current = new Set((await currentSaves.values()).map(({ id }) => id));
  const newestFirst = (await saves.entries()).sort(([, a], [, b]) => b.savedAt - a.savedAt);
  const nextSavedAt = new Map<string | undefined, number>();
  for (const [[game], { id, line, isStep, savedAt }] of newestFirst) {
    const replacedAt = nextSavedAt.get(line) ?? Date.now();
    if (isStep && !current.has(id) && replacedAt + limits.binMs <= Date.now()) deleteSave(batch, game, id);
    nextSavedAt.set(line, savedAt);
  }
}

export async function trimLibrary(budget: number): Promise<Overflow | undefined> {
  await Batch.of(async (batch) => {
    await erase(batch, await dueInBin(budget));
    await dropOldSteps(batch);
  });
  return trimJournals(budget);
}
