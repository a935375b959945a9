/** Whatever is removed or replaced goes here, and can be brought back for 30 days. */
import { quote } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import { PERSON_SESSION } from "../../base/protocol/wire.ts";
import { nameOfDeclaration } from "../../formats/c-declarations/declaration.ts";
import { type Actor, requireOwn } from "./actor.ts";
import { deleteRun } from "./copy-and-delete.ts";
import { type Batch, newId } from "./database.ts";
import {
  type BinItem,
  binContents,
  binItems,
  type Discarded,
  type Game,
  games,
  gameTables,
  roms,
  runs,
} from "./records.ts";

export type Remover = Actor & { batch: Batch };
export type Binned = BinItem & { game: string };

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function summarise(
  content: Discarded,
): Pick<BinItem, "name" | "frame" | "savedAt" | "note" | "run" | "sha1"> {
  switch (content.kind) {
    case "state": {
      const { name, frame, savedAt, sha1 } = content.state;
      return { name, frame, savedAt, sha1 };
    }
    case "mark": {
      const { name, position, note } = content.mark;
      return { name, frame: position.frame, note: note.slice(0, 80) || undefined, run: content.run };
    }
    case "playtest":
      return { name: content.playtest.prompt.slice(0, 80), run: content.run };
    case "romEdits": {
      const bytes = content.edits.reduce((sum, edit) => sum + edit.bytes.length, 0);
      return { name: counted(bytes, "edited byte"), run: content.run };
    }
    case "cheats": {
      const [first, ...others] = content.cheats;
      const isOne = first && others.length === 0;
      return {
        name: isOne ? (first.name ?? first.code).slice(0, 80) : counted(content.cheats.length, "cheat"),
      };
    }
    case "symbol":
      return { name: content.definition.name };
    case "comment":
      return { name: content.comment.text.slice(0, 80) };
    case "declarations": {
      const [first, ...others] = content.declarations.map(nameOfDeclaration);
      return { name: `${first}${others.length > 0 ? ` and ${others.length} more` : ""}` };
    }
    case "symbolFile":
      return { name: content.file.name, sha1: content.sha1 };
    case "run":
      return { name: content.run.title, sha1: content.run.sha1 };
    case "game":
      return { name: content.game.title };
  }
}

export const KIND_NAMES: Record<Discarded["kind"], string> = {
  state: "state",
  mark: "mark",
  playtest: "playtest",
  romEdits: "ROM edit",
  cheats: "cheat",
  symbol: "name",
  comment: "comment",
  declarations: "declaration",
  symbolFile: "symbol file",
  run: "run",
  game: "game",
};

/**
 * The caller deletes or overwrites the record itself. Every removal comes through here, so this is also where a link is
 * refused what `maker` made. Returns the id that `library` op `recover` takes.
 */
export function discard(
  remover: Remover,
  game: string,
  content: Discarded,
  maker: string | undefined,
): string {
  const { batch, session } = remover;
  const summary = summarise(content);
  const isCounted = content.kind === "romEdits" || (content.kind === "cheats" && content.cheats.length > 1);
  const what = isCounted
    ? `One of those ${summary.name}`
    : `The ${KIND_NAMES[content.kind]} ${quote(summary.name)}`;
  requireOwn(remover, maker, what);
  const isAgentsOwn = maker === session && session !== PERSON_SESSION;
  const spareBytes = isAgentsOwn && content.kind === "state" ? content.file.length : undefined;
  const item = {
    id: newId(),
    kind: content.kind,
    ...summary,
    wasPersons: maker === PERSON_SESSION,
    removedAt: Date.now(),
    by: session,
    spareBytes,
  };
  binItems.put(batch, [game, item.id], item);
  binContents.put(batch, [game, item.id], content);
  return item.id;
}

/** Lists the bin's items, newest first. */
export async function binOf(game?: string): Promise<Binned[]> {
  const entries = await (game === undefined ? binItems.entries() : binItems.entries(game));
  return entries.map(([[game], item]) => ({ ...item, game })).sort((a, b) => b.removedAt - a.removedAt);
}

export function expiryOf({ removedAt }: BinItem): number {
  return removedAt + limits.binMs;
}

export function takeOut(batch: Batch, { game, id }: Binned): void {
  for (const table of [binItems, binContents]) table.delete(batch, game, id);
}

async function contentsOfKind<Kind extends Discarded["kind"]>(
  kind: Kind,
): Promise<{ item: Binned; content: Discarded & { kind: Kind } }[]> {
  const found = (await binOf())
    .filter((item) => item.kind === kind)
    .map(async (item) => ({
      item,
      content: (await binContents.get(item.game, item.id)) as Discarded & { kind: Kind },
    }));
  return Promise.all(found);
}

export const removedGames = () => contentsOfKind("game");
export const removedRuns = () => contentsOfKind("run");

/** Deletes games for good, whether they are in the bin or not, with all that is theirs. */
export async function eraseGames(batch: Batch, erased: Game[]): Promise<void> {
  const ids = new Set(erased.map(({ id }) => id));
  const all = [...(await games.values()), ...(await removedGames()).map(({ content }) => content.game)];
  const needed = new Set(
    all.flatMap(({ id, revisions }) => (ids.has(id) ? [] : revisions.map(({ sha1 }) => sha1))),
  );
  for (const { sha1 } of erased.flatMap(({ revisions }) => revisions))
    if (!needed.has(sha1)) roms.delete(batch, sha1);
  for (const run of [...(await runs.values()), ...(await removedRuns()).map(({ content }) => content.run)])
    if (ids.has(run.game)) deleteRun(batch, run.id);
  for (const id of ids) for (const table of [...gameTables, binItems, binContents]) table.delete(batch, id);
}

/** Deletes items of the bin for good. */
export async function erase(batch: Batch, items: Binned[]): Promise<void> {
  const erasedGames: Game[] = [];
  for (const item of items) {
    const content = ["run", "game"].includes(item.kind)
      ? await binContents.get(item.game, item.id)
      : undefined;
    if (content?.kind === "run") deleteRun(batch, content.run.id);
    if (content?.kind === "game") erasedGames.push(content.game);
    takeOut(batch, item);
  }
  if (erasedGames.length > 0) await eraseGames(batch, erasedGames);
}
