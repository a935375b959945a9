/** Puts a game on the stage: from power-on, or where a run was left. */

import { type Game, games, type Run } from "../../worker/engine/storage/records.ts";
import { lastPlay } from "../../worker/engine/storage/runs.ts";
import { isPersonPlaying, lastOwn, machines } from "../tab/focus.ts";
import { callTool } from "../tab/person.ts";
import { buildMachine } from "../tab/this-build.ts";
import { offer, withdraw } from "../ui/toasts.tsx";
import { pause, putOnStage, turnTo } from "./commands.ts";
import { placeIn, placeInRevision } from "./places.ts";
import { withNotes } from "./wording.ts";

/** The topic of the toast about how a game was started. The next start withdraws it. */
const START = "start";

interface Started {
  machine: string;
  game: string;
  notes: string[];
  symbolFiles?: string[];
}

type RunName = Pick<Run, "id" | "game">;
type Source = Record<string, unknown>;

function load(source: Source, files: File[] = []): Promise<Started> {
  withdraw(START);
  return callTool<Started>("loadMedia", { ...source, machine: buildMachine }, { files });
}

/** Gives the `loadMedia` arguments for one revision. They name the game too, as two games can hold the same ROM. */
export function revisionOf(game: Game, sha1: string | undefined): Source {
  return { rom: sha1 === undefined ? game.id : `${game.id}:${sha1}` };
}

/** Pauses the person's play of a game, which commits its latest save and place to the library. */
export async function pauseGame(game: string): Promise<void> {
  for (const machine of machines.peek())
    if (machine.run.game === game && isPersonPlaying(machine)) await pause(machine);
}

/** Returns the machine that has the run, and loads the run if none has. Someone else's run loads as a replay. */
async function machineWith({ id, game }: RunName): Promise<string> {
  withdraw(START);
  const loaded = machines.peek().find(({ run }) => run.id === id);
  const isPlace = (await placeIn(game))?.id === id;
  return loaded?.name ?? (await load(isPlace ? { rom: game, resume: true } : { run: id })).machine;
}

/** Shows a run, paused where it was left, so that looking at it does not move anybody's place. */
export async function showRun(run: RunName): Promise<void> {
  putOnStage(await machineWith(run));
}

export async function playRun(run: RunName): Promise<void> {
  await turnTo(await machineWith(run));
}

/** Starts a game from power-on, and offers the way back to the person's place if they have one. */
export async function powerOn(
  source: Source,
  { files = [] as File[], text = "Started from power-on.", stays = false } = {},
): Promise<Started> {
  const started = await load(source, files);
  const place = await placeIn(started.game);
  await turnTo(started.machine);
  const news = withNotes(place ? text : "", started.notes);
  const back = place && (() => playRun(place));
  if (news) offer(news, { "Back to where I was": back }, { topic: START, stays: stays && !!place });
  return started;
}

/** Resumes from the person's place in a revision, and returns whether they had one. */
export async function goOnIn(game: string, sha1: string, afresh: () => Promise<unknown>): Promise<boolean> {
  const place = await placeInRevision(game, sha1);
  if (!place) return false;
  await playRun(place);
  offer("Going on from where you stopped.", { "Start from power-on": afresh }, { topic: START });
  return true;
}

export async function playRevision(game: Game, sha1: string): Promise<void> {
  const afresh = () => powerOn(revisionOf(game, sha1));
  if (!(await goOnIn(game.id, sha1, afresh))) await afresh();
}

/** Resumes where the person stopped or, if they have not played the game, where an agent stopped. */
export async function resume(game: string): Promise<void> {
  const { run } = (await lastPlay(game)) ?? {};
  if (!run) return void (await powerOn({ rom: game }));
  withdraw(START);
  const loaded = machines.peek().find((machine) => machine.run.id === run.id);
  await turnTo(loaded?.name ?? (await load({ rom: game, resume: true })).machine);
}

/** Plays from the person's own place or from power-on, and never from an agent's run. */
export async function playOwn(game: string): Promise<void> {
  const place = await placeIn(game);
  await (place ? playRun(place) : powerOn({ rom: game }));
}

/** Leaves a replay for the machine that the person was on before, or else for their own play of that game. */
export function backToOwnGame(replay: Run): Promise<void> {
  // On a playtest build, the other machines hold other builds' games.
  const left = buildMachine ? undefined : lastOwn();
  return left ? turnTo(left.name) : playOwn(replay.game);
}

export async function requireGame(id: string): Promise<Game> {
  const game = await games.get(id);
  if (!game) throw new Error("That game is no longer in the library. The bin may have it.");
  return game;
}
