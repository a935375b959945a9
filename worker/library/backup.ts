/** The whole library as one zip. `docs/storage.md` gives the format. */
import { decode, encode } from "@msgpack/msgpack";
import { strFromU8, strToU8, type Zippable, zipSync } from "fflate";
import * as z from "zod";
import { CallError } from "../calls/errors.ts";
import { openArchive } from "../media/archive-formats.ts";
import { equalBytes } from "../media/bytes.ts";
import { sha1Hex } from "../media/hash.ts";
import type { NamedFile } from "../media/identify.ts";
import { limits } from "../protocol/limits.ts";
import { type Batch, FORMAT_VERSION, type Key, type Table } from "../storage/database.ts";
import {
  type BatterySave,
  batteries,
  type Game,
  games,
  gameTables,
  heads,
  keyframes,
  roms,
  runs,
  runTables,
  stateFiles,
  states,
} from "../storage/records.ts";

const MANIFEST = "backup.json";
const RECORDS = "records.msgpack";
const manifestSchema = z.object({ format: z.int(), checksum: z.string() });

type Row = [table: string, key: Key, value: object];
type AnyTable = Table<Key, object>;

const TABLES = [...gameTables, ...runTables].filter(
  (table) => (table as unknown) !== keyframes,
) as unknown as AnyTable[];

/** Keyframes are a cache, but without its last one a long run would take minutes to resume. */
async function lastKeyframes(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [[run], { position }] of await heads.entries()) {
    const key = (await keyframes.keys(run)).findLast(
      ([, , branch, frame, , kind]) =>
        kind === "exact" && branch <= position.branch && frame <= position.frame,
    );
    const value = key && (await keyframes.get(...key));
    if (key && value) rows.push([keyframes.name, key, value]);
  }
  return rows;
}

export async function backUp(): Promise<{ bytes: Uint8Array; games: number }> {
  const tables = await Promise.all(
    TABLES.map(async (table) => (await table.entries()).map((entry): Row => [table.name, ...entry])),
  );
  const rows = [...tables.flat(), ...(await lastKeyframes())];
  const records = encode(rows, { ignoreUndefined: true });
  const manifest = {
    format: FORMAT_VERSION,
    createdAt: new Date().toISOString(),
    checksum: sha1Hex(records),
  };
  const files: Zippable = { [MANIFEST]: strToU8(JSON.stringify(manifest, null, 2)), [RECORDS]: records };
  const all = await games.values();
  for (const { sha1, extension } of all.flatMap(({ revisions }) => revisions)) {
    const rom = await roms.get(sha1);
    if (rom) files[`roms/${sha1}.${extension}`] = rom.bytes;
  }
  return { bytes: zipSync(files, { level: 1 }), games: all.length };
}

function parseManifest(file: Uint8Array | undefined): z.infer<typeof manifestSchema> {
  try {
    return manifestSchema.parse(JSON.parse(strFromU8(file ?? new Uint8Array())));
  } catch {
    throw new CallError(`This is not a romtab backup: it is not a zip with a ${MANIFEST}.`);
  }
}

async function readBackup(file: NamedFile): Promise<{ rows: Row[]; romFiles: Map<string, Uint8Array> }> {
  const entries = (await openArchive(file, limits.backupBytes)) ?? [];
  // Someone may have unpacked it and zipped its folder again.
  const named = (wanted: string) => entries.find(({ name }) => `/${name}`.endsWith(`/${wanted}`))?.bytes;
  const { format, checksum } = parseManifest(named(MANIFEST));
  if (format > FORMAT_VERSION)
    throw new CallError(
      `This backup has format ${format}, and this romtab reads ${FORMAT_VERSION}. Update romtab.`,
    );
  const records = named(RECORDS);
  const damaged = (what: string) =>
    new CallError(`This backup is damaged (${what}), so nothing was restored.`);
  if (!records || sha1Hex(records) !== checksum) throw damaged("its records do not match their checksum");
  const rows = decode(records) as Row[];
  const romFiles = new Map(
    entries.filter(({ name }) => /(^|\/)roms\//.test(name)).map(({ bytes }) => [sha1Hex(bytes), bytes]),
  );
  for (const game of rows.filter(([table]) => table === games.name).map(([, , value]) => value as Game)) {
    if (game.revisions.some(({ sha1 }) => !romFiles.has(sha1)))
      throw damaged(`a ROM of "${game.title}" is missing or changed`);
  }
  return { rows, romFiles };
}

/** Adds a backup to the library. What is already there stays, except for battery saves with `overwrite`. */
export async function restore(
  batch: Batch,
  file: NamedFile,
  overwrite: boolean,
): Promise<{ games: number; notes: string[] }> {
  const { rows, romFiles } = await readBackup(file);
  const knownRuns = new Set((await runs.keys()).flat());
  const titles = new Map<unknown, string>();
  const notes: string[] = [];
  const renamed = new Set<string>();
  for (const [name, key, value] of rows) {
    const isOfState = name === states.name || name === stateFiles.name;
    const table =
      name === keyframes.name
        ? (keyframes as unknown as AnyTable)
        : TABLES.find((candidate) => candidate.name === name);
    if (!table || knownRuns.has(key[0] as string)) continue;
    const present = runTables.some((other) => other.name === name) ? undefined : await table.get(...key);
    if (name === games.name) {
      const [theirs, ours] = [value as Game, present as Game | undefined];
      const added = theirs.revisions.filter(
        ({ sha1 }) => !ours?.revisions.some((revision) => revision.sha1 === sha1),
      );
      for (const { sha1 } of added) roms.put(batch, [sha1], { bytes: romFiles.get(sha1) as Uint8Array });
      games.put(batch, [theirs.id], {
        ...theirs,
        ...ours,
        revisions: [...added, ...(ours?.revisions ?? [])],
      });
      titles.set(theirs.id, theirs.title);
    } else if (!present || (name === batteries.name && overwrite)) {
      table.put(batch, key, value);
    } else if (
      name === batteries.name &&
      !equalBytes((present as BatterySave).bytes, (value as BatterySave).bytes)
    ) {
      notes.push(
        `"${titles.get(key[0])}" has another battery save here, which was kept; "overwrite" takes the backup's.`,
      );
    } else if (
      isOfState &&
      (renamed.has(key.join()) || (name === states.name && !equalBytes(encode(present), encode(value))))
    ) {
      const newName = `${key[1]} (restored)`;
      renamed.add(key.join());
      table.put(batch, key.with(1, newName), name === states.name ? { ...value, name: newName } : value);
    }
  }
  if (renamed.size > 0)
    notes.push(`${renamed.size} states had the names of others here, and now end in "(restored)".`);
  return { games: titles.size, notes: notes.slice(-20) };
}
