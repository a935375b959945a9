/** All that a game has kept, as `library` op `history` and the page list it. Every list is newest first. */

import { savesOf } from "../../engine/saves/saves.ts";
import { describeMaker } from "../../engine/storage/actor.ts";
import { type Binned, binOf, expiryOf } from "../../engine/storage/bin.ts";
import {
  currentSaves,
  type Game,
  heads,
  type MachineRecord,
  machines,
  marks,
  type Play,
  plays,
  type Run,
  workingCopies,
} from "../../engine/storage/records.ts";
import { runsOf } from "../../engine/storage/runs.ts";

const timeOf = (ms: number) => new Date(ms).toISOString();
/** Ten digits are enough to name a revision in a `rom` argument. */
const shortHash = (sha1: string) => sha1.slice(0, 10);

async function describeRun(run: Run, session: string, place: Play | undefined, loaded: MachineRecord[]) {
  const [head, marked, copy] = await Promise.all([
    heads.get(run.id),
    marks.keys(run.id),
    workingCopies.get(run.id),
  ]);
  return {
    id: run.id,
    by: describeMaker(run.by, session),
    playedAt: timeOf(head?.savedAt ?? run.startedAt),
    /** The frame at which the run was left. */
    frame: head?.position.frame ?? 0,
    frames: Math.max(0, ...(head?.branches ?? []).map(({ end }) => end.frame)),
    revision: shortHash(run.sha1),
    marks: marked.length || undefined,
    romEdits: copy?.edits.length || undefined,
    replay: run.isReplay,
    /** Whether the person's Resume button continues this run. */
    resumes: place?.run === run.id || undefined,
    machine: loaded.find((record) => record.run === run.id)?.name,
    carriedTo: head?.carriedTo,
    isUsed: head !== undefined || marked.length > 0 || copy !== undefined,
  };
}

async function describeRuns(game: string, session: string) {
  const [all, place, loaded] = await Promise.all([
    runsOf(game),
    plays.get(game, "person"),
    machines.values(),
  ]);
  return Promise.all(all.map((run) => describeRun(run, session, place, loaded)));
}

export function describeBinned(item: Binned, session: string) {
  const { id, kind, name, frame, note, removedAt, by, game, run } = item;
  const times = { removedAt: timeOf(removedAt), keptUntil: timeOf(expiryOf(item)).slice(0, 10) };
  return { id, kind, name, frame, note, by: describeMaker(by, session), ...times, game, run };
}

export async function historyOf(game: Game, session: string) {
  const [runs, saves, current, removed] = await Promise.all([
    describeRuns(game.id, session),
    savesOf(game.id),
    currentSaves.get(game.id),
    binOf(game.id),
  ]);
  return {
    // A run in which nothing happened is left out, unless it is on a machine.
    runs: runs
      .flatMap(({ isUsed, ...run }) => (isUsed || run.machine !== undefined ? [run] : []))
      .sort((a, b) => b.playedAt.localeCompare(a.playedAt)),
    saves: saves.map(({ id, by, savedAt, source, frame, sha1, size, mayBePartial }) => ({
      id,
      current: id === current?.id || undefined,
      by: describeMaker(by, session),
      savedAt: timeOf(savedAt),
      source,
      frame,
      revision: shortHash(sha1),
      size,
      mayBePartial,
    })),
    removed: removed.map((item) => describeBinned(item, session)),
    revisions: game.revisions
      .map(({ sha1, name, addedAt, base }) => ({
        sha1,
        name,
        addedAt: timeOf(addedAt),
        patchedFrom: base && shortHash(base),
      }))
      .reverse(),
  };
}

export type History = Awaited<ReturnType<typeof historyOf>>;
