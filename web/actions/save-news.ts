/** Tells the person when a battery save displaces one of theirs, or when theirs is only kept beside the current one. */

import { PERSON_SESSION } from "../../worker/base/protocol/wire.ts";
import { type SaveNews, savesOf } from "../../worker/engine/saves/saves.ts";
import type { Run, Save } from "../../worker/engine/storage/records.ts";
import { lineOf } from "../../worker/engine/storage/runs.ts";
import { feed } from "../tab/tab.ts";
import { type Actions, offer } from "../ui/toasts.tsx";
import { bringBackSave, chooseSave, newsTopic } from "./battery-saves.ts";
import { backToOwnGame, pauseGame } from "./start-game.ts";

/** Nobody saves this often by hand, so a game that does uses its battery RAM as working memory. */
const CONSTANT_WRITES = { count: 4, withinMs: 4000 };
const REPEAT_MS = 30 * 60_000;

const toldAt = new Map<string, number>();

function tell({ game }: Run, text: string, actions: Actions): void {
  offer(text, actions, { topic: newsTopic(game), stays: true });
}

function isRepeat(kind: string, run: Run): boolean {
  const key = `${kind} ${lineOf(run)}`;
  if (Date.now() - (toldAt.get(key) ?? 0) < REPEAT_MS) return true;
  toldAt.set(key, Date.now());
  return false;
}

/** The saves in `line` must be ordered newest first. */
function writesConstantly(line: Save[]): boolean {
  const { count, withinMs } = CONSTANT_WRITES;
  return line.some((save, at) => save.savedAt - (line[at + count - 1]?.savedAt ?? 0) < withinMs);
}

async function tellDisplaced(run: Run, by: string, displacedId: string): Promise<void> {
  const all = await savesOf(run.game);
  const displaced = all.find(({ id }) => id === displacedId);
  if (!displaced || (by !== PERSON_SESSION && displaced.by === by)) return;
  // In such a game every rewind displaces a save of the same run, so the person is told only once in a while.
  const line = all.filter((save) => save.line === lineOf(run));
  if (line.includes(displaced) && writesConstantly(line) && isRepeat("rewound", run)) return;
  const text =
    by === PERSON_SESSION
      ? `${run.title} has just saved over a save with other progress. The one before is kept in its history.`
      : `${feed.nameOf(by)} has replaced the save of ${run.title}. The one before is kept in its history.`;
  tell(run, text, { Undo: () => bringBackSave(run.game, displacedId) });
}

async function chooseLatestOf(run: Run, fallback: string): Promise<void> {
  await pauseGame(run.game);
  const latest = (await savesOf(run.game)).find(({ line }) => line === lineOf(run));
  await chooseSave(run.game, latest?.id ?? fallback);
}

function tellKeptBeside(run: Run, id: string): void {
  if (isRepeat("beside", run)) return;
  const why = run.isReplay ? "The stage holds a replay" : "This is not your own play of the game";
  tell(run, `${why}, so what you save here is only kept beside the save of ${run.title}.`, {
    "Back to my game": () => backToOwnGame(run),
    "Make it my save": () => chooseLatestOf(run, id),
  });
}

/** An agent that plays the person's own run may have saved progress that the person wants. */
function tellAgentsKeptBeside(run: Run, id: string, by: string): void {
  const text = `${feed.nameOf(by)} has saved in ${run.title}. That is kept beside your save, which stays current.`;
  tell(run, text, { "Make it my save": () => chooseLatestOf(run, id) });
}

export async function tellOfSave(run: Run, { id, by, current, displaced }: SaveNews): Promise<void> {
  if (displaced !== undefined) await tellDisplaced(run, by, displaced);
  else if (!current && by === PERSON_SESSION) tellKeptBeside(run, id);
  else if (!current && run.by === PERSON_SESSION) tellAgentsKeptBeside(run, id, by);
}
