/** Renames, splits and joins games, for when the library has grouped ROMs wrongly. */

import { CallError, quote } from "../../base/errors.ts";
import { savesOf } from "../../engine/saves/saves.ts";
import { type Batch, type Key, putRow, readTogether, type Table } from "../../engine/storage/database.ts";
import { type Found, hasRevision, latestRevision, romOf } from "../../engine/storage/games.ts";
import {
  binContents,
  binItems,
  cheatLists,
  codeLogs,
  comments,
  currentSaves,
  type Discarded,
  declarationLists,
  definitions,
  type Game,
  games,
  gameTables,
  loadedSymbols,
  plays,
  type Revision,
  runs,
  saveFiles,
  saves,
  stateFiles,
  states,
} from "../../engine/storage/records.ts";
import { runsOf } from "../../engine/storage/runs.ts";
import { platformById } from "../../platforms/index.ts";
import type { WorkspaceContext } from "../context.ts";
import { projects } from "../projects.ts";
import { newGame, titleOf } from "./add-rom.ts";
import { mergeRecords } from "./merge.ts";

type GameKey = [game: string, ...Key];

async function copyRecords(batch: Batch, tables: { name: string }[], prefix: GameKey, to: Game) {
  for (const [table, key, value] of await readTogether(tables, ...prefix))
    putRow(batch, [table, key.with(0, to.id), value]);
}

async function moveRecords(batch: Batch, tables: { name: string }[], prefix: GameKey, to: Game) {
  await copyRecords(batch, tables, prefix, to);
  for (const table of tables as Table<GameKey, object>[]) table.delete(batch, ...prefix);
}

/** Gives a game's runs of some revisions to another game, with their machines, projects and items in the bin. */
async function moveRuns(context: WorkspaceContext, from: Game, to: Game, moves: (sha1?: string) => boolean) {
  const { batch, machines } = context;
  const moved = (await runsOf(from.id)).filter(({ sha1 }) => moves(sha1));
  for (const run of moved) machines.reassign({ ...run, game: to.id, title: to.title });
  const sha1OfMachine = (name?: string) => machines.list().find(({ machine }) => machine === name)?.sha1;
  for (const [key, project] of await projects.entries())
    if (project.game === from.id && moves(sha1OfMachine(project.machine)))
      projects.put(batch, key, { ...project, game: to.id });
  for (const [key, item] of await binItems.entries(from.id)) {
    if (!moves(item.sha1 ?? moved.find(({ id }) => id === item.run)?.sha1)) continue;
    const content = (await binContents.get(...key)) as Discarded;
    await moveRecords(batch, [binItems, binContents], key, to);
    if (content.kind === "run")
      binContents.put(batch, [to.id, item.id], { ...content, run: { ...content.run, game: to.id } });
  }
}

export async function renameGame(context: WorkspaceContext, game: Game, title: string): Promise<Game> {
  const { batch, machines } = context;
  await machines.suspend((run) => run.game === game.id);
  for (const run of await runsOf(game.id)) machines.reassign({ ...run, title });
  games.put(batch, [game.id], { ...game, title });
  return { ...game, title };
}

/** The current save stays current in the game that it belongs to. The other game takes its own newest save. */
async function splitSaves(batch: Batch, from: Game, to: Game): Promise<void> {
  const [all, current] = await Promise.all([savesOf(from.id), currentSaves.get(from.id)]);
  const moved = all.filter(({ sha1 }) => hasRevision(to, sha1));
  for (const { id } of moved) await moveRecords(batch, [saves, saveFiles], [from.id, id], to);
  for (const [game, own] of [
    [from, all.filter((save) => !moved.includes(save))],
    [to, moved],
  ] as const) {
    const next = own.find(({ id }) => id === current?.id) ?? own[0];
    if (next) currentSaves.put(batch, [game.id], { id: next.id });
    else currentSaves.delete(batch, game.id);
  }
}

/** Makes a new game of a revision and of those patched from it. Their runs, states and saves go with them. */
export async function splitGame(
  context: WorkspaceContext,
  found: Found,
  title: string | undefined,
): Promise<Game> {
  const { batch, machines } = context;
  const { game, revision } = found;
  const leaves = ({ sha1, base }: Revision) => [sha1, base].includes(revision.sha1);
  const leaving = game.revisions.filter(leaves);
  const staying = game.revisions.filter((other) => !leaves(other));
  if (staying.length === 0) {
    const why =
      leaving.length > 1 ? "all its other revisions are patched from this one" : "it has one revision";
    throw new CallError(
      `${quote(game.title)} cannot be split here, as ${why}. Op "history" lists them.`,
      409,
    );
  }
  await machines.suspend((run) => run.game === game.id);
  const rom = platformById(game.platform).clean(await romOf(found));
  const wanted = title ?? titleOf({ ...revision, rom });
  const fresh = await newGame(await games.values(), game.platform, wanted, revision);
  const isLatestAt = (path: string) => {
    const last = game.revisions.findLast((other) => other.path === path);
    return leaves(last ?? latestRevision(game));
  };
  const wasAt = (revisions: Revision[], path: string) => revisions.some((other) => other.path === path);
  const apart: Game = {
    ...fresh,
    paths: game.paths.filter((path) => isLatestAt(path) || wasAt(leaving, path)),
    builds: game.builds?.filter(({ output }) => isLatestAt(output)),
    released: game.released?.filter(({ base }) => base === revision.sha1),
    revisions: leaving,
  };
  games.put(batch, [apart.id], apart);
  games.put(batch, [game.id], {
    ...game,
    paths: game.paths.filter((path) => !isLatestAt(path) || wasAt(staying, path)),
    builds: game.builds?.filter(({ output }) => !isLatestAt(output)),
    released: game.released?.filter(({ base }) => base !== revision.sha1),
    revisions: staying,
  });
  const moves = (sha1?: string) => hasRevision(apart, sha1);
  await moveRuns(context, game, apart, moves);
  await splitSaves(batch, game, apart);
  for (const [key, state] of await states.entries(game.id))
    if (moves(state.sha1)) await moveRecords(batch, [states, stateFiles], key, apart);
  for (const [key, play] of await plays.entries(game.id))
    if (moves((await runs.get(play.run))?.sha1)) await moveRecords(batch, [plays], key, apart);
  for (const { sha1 } of leaving) await moveRecords(batch, [loadedSymbols, codeLogs], [game.id, sha1], apart);
  // Nothing says which revision these were made for, so both games get them.
  await copyRecords(batch, [definitions, comments, declarationLists, cheatLists], [game.id], apart);
  return apart;
}

/** Moves all of one game's revisions into another, which keeps its title, its current save and its resume point. */
export async function joinGames(
  context: WorkspaceContext,
  from: Game,
  into: Game,
): Promise<{ game: Game; notes: string[] }> {
  const { batch, machines } = context;
  if (from.id === into.id) throw new CallError(`Both are the game ${quote(into.title)} already.`, 409);
  if (from.platform !== into.platform)
    throw new CallError(
      `${quote(from.title)} is for the ${from.platform} and ${quote(into.title)} for the ${into.platform}, so they cannot be one game.`,
      409,
    );
  await machines.suspend((run) => run.game === from.id);
  const revisions = [...from.revisions.filter(({ sha1 }) => !hasRevision(into, sha1)), ...into.revisions];
  const isNewer = latestRevision(from).addedAt > latestRevision(into).addedAt;
  const game: Game = {
    ...into,
    paths: [...new Set([...into.paths, ...from.paths])],
    released: [...(into.released ?? []), ...(from.released ?? [])],
    builds: [...(into.builds ?? []), ...(from.builds ?? [])],
    revisions: isNewer ? revisions.sort((a, b) => a.addedAt - b.addedAt) : revisions,
  };
  const rows = await readTogether(gameTables, from.id);
  const { notes } = await mergeRecords({
    ...context,
    game: game.id,
    rows,
    label: "joined",
    overwrite: false,
  });
  for (const [[, by], play] of plays.among(rows))
    if (!(await plays.get(game.id, by))) plays.put(batch, [game.id, by], play);
  await moveRuns(context, from, game, () => true);
  for (const table of gameTables) table.delete(batch, from.id);
  games.put(batch, [game.id], game);
  return { game, notes: notes.map((note) => `${quote(game.title)} ${note}`) };
}
