/** Brings records of format 1, in the library or in a backup, to the present format. */
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { sha1Hex } from "../../base/hash.ts";
import { PERSON_SESSION } from "../../base/protocol/wire.ts";
import type { JournalEvent } from "../../engine/journal/journal.ts";
import { Batch, putRow, type Row, readTogether, Table } from "../../engine/storage/database.ts";
import { latestRevision } from "../../engine/storage/games.ts";
import {
  type BatterySave,
  cheatLists,
  currentSaves,
  eventChunks,
  type Game,
  games,
  heads,
  type ListedCheat,
  machines,
  plays,
  type Run,
  runs,
  saveFiles,
  saves,
} from "../../engine/storage/records.ts";

/** Format 1 kept one save for each game, and no history. */
const batteries = new Table<[game: string], BatterySave>("battery");
/** Format 1 did not say who made a run or a save. */
const UNKNOWN_MAKER = "unknown";

const isOld = (game: Game) => (game as Game & { format?: number }).format === 1;

/** Format 1 had a game's cheats only in the journals of its runs. */
function cheatsIn(journals: JournalEvent[][]): ListedCheat[] {
  const listed = journals.flatMap((events) => {
    const left = new Map<string, ListedCheat>();
    for (const event of events) {
      if (event.kind !== "cheats") continue;
      for (const { code, format, name } of event.set) left.set(code, { code, format, name });
      for (const code of event.remove) left.delete(code);
    }
    return [...left];
  });
  return [...new Map(listed).values()];
}

function saveRows(game: Game, { bytes, clock }: BatterySave, last: { sha1: string; at: number }): Row[] {
  // The same save gets the same id in a library and in its backup, so that a restore does not double it.
  const id = sha1Hex(concatBytes(utf8ToBytes(game.id), bytes)).slice(0, 12);
  const save = { id, savedAt: last.at, by: UNKNOWN_MAKER, sha1: last.sha1, size: bytes.length, clock };
  return [
    saves.row([game.id, id], { ...save, source: "game" }),
    saveFiles.row([game.id, id], { bytes }),
    currentSaves.row([game.id], { id }),
  ];
}

/** Returns the records that a game gains or changes. `rows` has its battery, plays, runs, heads, events and machines. */
function migrateGame(game: Game, rows: Row[]): Row[] {
  const own = runs.among(rows).flatMap(([, run]) => (run.game === game.id ? [run] : []));
  const chunks = eventChunks.among(rows);
  const journals = own.map(({ id }) => chunks.flatMap(([[run], { events }]) => (run === id ? events : [])));
  const place = plays.among(rows).find(([[id, by]]) => id === game.id && by === "person")?.[1].run;
  const signed = own.map((run, at): Run => {
    const wasPlayed =
      run.id === place || journals[at]?.some((event) => event.kind === "input" && event.byPerson);
    const machine = machines.among(rows).find(([, record]) => record.run === run.id)?.[1];
    const by = machine?.owner ?? (wasPlayed ? PERSON_SESSION : UNKNOWN_MAKER);
    // The page could start a scratch run only by opening someone's replay.
    return { ...run, by, isReplay: (run.isScratch && by === PERSON_SESSION) || undefined };
  });
  const savedAt = new Map(heads.among(rows).map(([[run], head]) => [run, head.savedAt]));
  const { sha1, addedAt } = latestRevision(game);
  const [last = { sha1, at: addedAt }] = own
    .filter(({ isScratch }) => !isScratch)
    .map((run) => ({ sha1: run.sha1, at: savedAt.get(run.id) ?? run.startedAt }))
    .sort((a, b) => b.at - a.at);
  const battery = batteries.among(rows).find(([[id]]) => id === game.id)?.[1];
  const cheats = cheatsIn(journals);
  return [
    ...signed.map((run) => runs.row([run.id], run)),
    ...(battery ? saveRows(game, battery, last) : []),
    ...(cheats.length > 0 ? [cheatLists.row([game.id], { cheats })] : []),
  ];
}

/** Migrates the records of a backup. */
export function migrateRows(rows: Row[]): Row[] {
  const old = games.among(rows).flatMap(([, game]) => (isOld(game) ? [game] : []));
  if (old.length === 0) return rows;
  const kept = rows.filter(([table]) => table !== batteries.name && table !== runs.name);
  return [...kept, ...old.flatMap((game) => migrateGame(game, rows))];
}

/** Each game migrates in one transaction, which also marks it as done, so that closing the tab midway loses nothing. */
export async function migrateLibrary(): Promise<void> {
  const old = (await games.values()).filter(isOld);
  if (old.length === 0) return;
  const common = await readTogether([runs, heads, machines]);
  for (const game of old) {
    const journals = runs
      .among(common)
      .flatMap(([[id], run]) => (run.game === game.id ? [readTogether([eventChunks], id)] : []));
    const rows = [
      common,
      await readTogether([batteries, plays], game.id),
      ...(await Promise.all(journals)),
    ].flat();
    await Batch.of((batch) => {
      for (const row of migrateGame(game, rows)) putRow(batch, row);
      batteries.delete(batch, game.id);
      games.put(batch, [game.id], game);
    });
  }
}
