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

/** An offer about how the game on the stage was started holds only until the next start. */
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

/** The source for one revision. It names the game too, as two games can hold the same ROM. */
export function revisionOf(game: Game, sha1: string | undefined): Source {
  return { rom: sha1 === undefined ? game.id : `${game.id}:${sha1}` };
}

/** Commits what is being played of a game, so that the library has its latest save and place. */
export async function pauseGame(game: string): Promise<void> {
  for (const machine of machines.peek())
    if (machine.run.game === game && isPersonPlaying(machine)) await pause(machine);
}

/** Returns the machine that has the run. Someone else's is copied to a replay, unless it is loaded. */
async function machineWith({ id, game }: RunName): Promise<string> {
  withdraw(START);
  const loaded = machines.peek().find(({ run }) => run.id === id);
  const isPlace = (await placeIn(game))?.id === id;
  return loaded?.name ?? (await load(isPlace ? { rom: game, resume: true } : { run: id })).machine;
}

/** It stands where it was left, so a look at it moves nobody's place. */
export async function showRun(run: RunName): Promise<void> {
  putOnStage(await machineWith(run));
}

export async function playRun(run: RunName): Promise<void> {
  await turnTo(await machineWith(run));
}

/** Offers the way back to the person's place in that game, if they have one. */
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

/** Goes on from the person's place in a revision, and says whether they had one. */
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

/** Where the person has not played a game, this goes on from where an agent did. */
export async function resume(game: string): Promise<void> {
  const { run } = (await lastPlay(game)) ?? {};
  if (!run) return void (await powerOn({ rom: game }));
  withdraw(START);
  const loaded = machines.peek().find((machine) => machine.run.id === run.id);
  await turnTo(loaded?.name ?? (await load({ rom: game, resume: true })).machine);
}

/** The person's own play of a game, on a machine of theirs. */
export async function playOwn(game: string): Promise<void> {
  const place = await placeIn(game);
  await (place ? playRun(place) : powerOn({ rom: game }));
}

/** From a replay: to the machine that the person left, or else to their own play of the replay's game. */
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
