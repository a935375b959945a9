/** Brings back a save from a game's history, or an item of the bin. Whatever has taken its place goes to the bin in turn. */
import { CallError, quote } from "../../base/errors.ts";
import { withEdits } from "../../engine/journal/differences.ts";
import { discardState, putState } from "../../engine/saves/named-states.ts";
import { makeCurrent } from "../../engine/saves/saves.ts";
import { requireOwn } from "../../engine/storage/actor.ts";
import { type Binned, binOf, discard, KIND_NAMES, takeOut } from "../../engine/storage/bin.ts";
import { addCheats } from "../../engine/storage/cheat-lists.ts";
import { declarationsOf, keepDeclarations } from "../../engine/storage/declaration-lists.ts";
import { hasRevision } from "../../engine/storage/games.ts";
import {
  binContents,
  comments,
  type Discarded,
  definitions,
  type Game,
  games,
  heads,
  loadedSymbols,
  marks,
  playtests,
  roms,
  runs,
  saves,
  states,
  workingCopies,
} from "../../engine/storage/records.ts";
import { readStoredCopy, storeCopy } from "../../features/patching/stored-copies.ts";
import { withDeclarations } from "../../formats/c-declarations/declaration.ts";
import type { WorkspaceContext } from "../context.ts";

export type Recovered = {
  recovered: Discarded["kind"] | "save";
  name?: string;
  game: string;
  /** The run that was recovered, or that the item belongs to. */
  run?: string;
  /** The id, in the bin or the history, of what it replaced. */
  undo?: string;
  notes?: string[];
};

type PutBack = Pick<Recovered, "name" | "run" | "undo" | "notes">;

async function requireGame(id: string): Promise<Game> {
  const game = await games.get(id);
  if (game) return game;
  const removed = (await binOf(id)).find(({ kind }) => kind === "game");
  throw new CallError(`Its game is in the bin. Recover that first, with "id": "${removed?.id}".`, 409);
}

async function suspendRun({ machines }: WorkspaceContext, id: string) {
  const run = await runs.get(id);
  if (!run) throw new CallError("The run that it belongs to has been removed. Recover that first.", 409);
  await machines.suspend((other) => other.id === id);
  return run;
}

/** Finds the run that continues this one. Marks carry over to a rebuild, and ROM edits to a boot of the working copy. */
async function latestRunFor(
  context: WorkspaceContext,
  kind: Discarded["kind"],
  run: string,
): Promise<string> {
  if (context.machines.list().some((machine) => machine.run === run)) return run;
  const next =
    kind === "romEdits" ? (await workingCopies.get(run))?.bootedAs : (await heads.get(run))?.carriedTo;
  return next !== undefined && (await runs.get(next)) ? latestRunFor(context, kind, next) : run;
}

async function putBackInRun(
  context: WorkspaceContext,
  game: string,
  content: Extract<Discarded, { run: string }>,
): Promise<PutBack> {
  const { batch } = context;
  const run = await suspendRun(context, await latestRunFor(context, content.kind, content.run));
  if (content.kind === "mark") {
    const mark = await marks.get(run.id, content.mark.name);
    marks.put(batch, [run.id, content.mark.name], content.mark);
    const undo = mark && discard(context, game, { kind: "mark", run: run.id, mark }, mark.by);
    return { run: run.id, undo };
  }
  if (content.kind === "playtest") {
    const playtest = await playtests.get(run.id);
    playtests.put(batch, [run.id], content.playtest);
    const undo = playtest && discard(context, game, { kind: "playtest", run: run.id, playtest }, undefined);
    return { run: run.id, undo };
  }
  const copy = await readStoredCopy(run);
  const rom = copy?.rom ?? ((await roms.get(run.sha1))?.bytes as Uint8Array);
  const before = copy?.bytes ?? rom;
  const after = withEdits(before, content.edits, Math.max(content.size, before.length));
  const baseSha1 = (await games.get(game))?.revisions.find(({ sha1 }) => sha1 === run.sha1)?.base;
  const base = (await roms.get(baseSha1 ?? run.sha1))?.bytes ?? rom;
  const { undo } = await storeCopy(context, run, {
    rom,
    base,
    before,
    after,
    label: "recovery from the bin",
  });
  return { run: run.id, undo };
}

async function putBack(context: WorkspaceContext, { game }: Binned, content: Discarded): Promise<PutBack> {
  const { batch } = context;
  if (content.kind === "game") {
    const { revisions, platform, title } = content.game;
    const twin = (await games.values()).find(
      (other) => other.platform === platform && revisions.some(({ sha1 }) => hasRevision(other, sha1)),
    );
    const name = twin?.title === title ? `${title} (recovered)` : title;
    games.put(batch, [game], { ...content.game, title: name });
    const notes = twin
      ? [`${quote(twin.title)} has the same ROM. Join, in either's history, makes them one game.`]
      : [];
    return { name, notes };
  }
  const { title } = await requireGame(game);
  switch (content.kind) {
    case "run":
      runs.put(batch, [content.run.id], { ...content.run, title });
      return { run: content.run.id };
    case "state": {
      const { state, file, replacedOn } = content;
      let undo: string | undefined;
      for (const present of await states.values(game, state.name))
        if ([state.savedBy, replacedOn].includes(present.savedBy))
          undo = await discardState(context, game, present, state.savedBy);
      putState(context, game, state, file);
      return { undo };
    }
    case "cheats":
      addCheats(batch, game, content.cheats);
      return {};
    case "symbol": {
      const definition = await definitions.get(game, content.definition.name);
      definitions.put(batch, [game, content.definition.name], content.definition);
      return { undo: definition && discard(context, game, { kind: "symbol", definition }, definition.by) };
    }
    case "comment": {
      const { id, address, romOffset } = content.comment;
      const comment = (await comments.values(game)).find(
        (other) => other.id !== id && other.address === address && other.romOffset === romOffset,
      );
      comments.put(batch, [game, id], content.comment);
      if (comment) comments.delete(batch, game, comment.id);
      return { undo: comment && discard(context, game, { kind: "comment", comment }, comment.by) };
    }
    case "declarations":
      return {
        undo: keepDeclarations(
          context,
          game,
          withDeclarations(await declarationsOf(game), content.declarations),
        ),
      };
    case "symbolFile": {
      const { sha1 } = content;
      const files = (await loadedSymbols.get(game, sha1))?.files ?? [];
      const file = files.find(({ name }) => name === content.file.name);
      loadedSymbols.put(batch, [game, sha1], {
        files: [content.file, ...files.filter((other) => other !== file)],
      });
      return { undo: file && discard(context, game, { kind: "symbolFile", sha1, file }, file.by) };
    }
    default:
      return putBackInRun(context, game, content);
  }
}

async function recoverSave(context: WorkspaceContext, key: [game: string, id: string]): Promise<Recovered> {
  const [game] = key;
  requireOwn(context, undefined, "The game's battery save");
  await requireGame(game);
  const save = await saves.get(...key);
  const undo = save && (await makeCurrent(context.batch, game, save));
  const isLoaded = context.machines.list().some((machine) => machine.game === game);
  const notes = isLoaded
    ? ["The next power-on starts from this save. Machines that are loaded keep their own."]
    : [];
  return { recovered: "save", game, undo, notes };
}

export async function recoverItem(context: WorkspaceContext, id: string): Promise<Recovered> {
  const save = (await saves.keys()).find(([, other]) => other === id);
  if (save) return recoverSave(context, save);
  const item = (await binOf()).find((other) => other.id === id);
  const content = item && (await binContents.get(item.game, id));
  if (!item || !content) {
    const run = await runs.get(id);
    throw new CallError(
      run
        ? `That is a run, and it is in the library. Open it with loadMedia, "rom": "${run.game}" and "run": "${id}".`
        : `No save and nothing in the bin has the id ${quote(id)}. It may be back already; op "history" lists them.`,
      run ? 400 : 404,
    );
  }
  requireOwn(context, item.by, `The removed ${KIND_NAMES[item.kind]}`);
  const answer = await putBack(context, item, content);
  takeOut(context.batch, item);
  const { run } = answer;
  const isUnloaded = run !== undefined && !context.machines.list().some((machine) => machine.run === run);
  const notes = isUnloaded
    ? [`No machine has that run. loadMedia with "run": "${run}" opens it.`]
    : undefined;
  return { recovered: item.kind, name: item.name, game: item.game, notes, ...answer };
}
