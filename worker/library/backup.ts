/** The whole library as one zip. `docs/storage.md` gives the format. */
import { decode, encode } from "@msgpack/msgpack";
import { strToU8, type Zippable, zipSync } from "fflate";
import * as z from "zod";
import { CallError, messageOf } from "../calls/errors.ts";
import { openArchive } from "../media/archive-formats.ts";
import { sha1Hex } from "../media/hash.ts";
import type { NamedFile } from "../media/identify.ts";
import { textOf } from "../media/text.ts";
import { limits } from "../protocol/limits.ts";
import { FORMAT_VERSION, type Row, readTogether } from "../storage/database.ts";
import { type Game, games, gameTables, heads, keyframes, roms, runTables } from "../storage/records.ts";
import { type Head, Journal } from "../timeline/journal.ts";
import { checkRecords } from "./check-records.ts";

const MANIFEST = "backup.json";
const RECORDS = "records.msgpack";
const manifestSchema = z.object({ format: z.int(), checksum: z.string() });

const TABLES = [...gameTables, ...runTables].filter(({ name }) => name !== keyframes.name);

/** Keyframes are a cache, but without its last one a long run would take minutes to resume. */
async function lastKeyframe(run: string, head: Head): Promise<Row[]> {
  const journal = new Journal(head, []);
  const key = (await keyframes.keys(run)).findLast(
    ([, , branch, frame, index, kind]) =>
      kind === "exact" &&
      branch < head.branches.length &&
      journal.leadsTo({ branch, frame, index }, head.position),
  );
  const value = key && (await keyframes.get(...key));
  return key && value ? [[keyframes.name, key, value]] : [];
}

export async function backUp(): Promise<{ bytes: Uint8Array; games: number }> {
  const rows = await readTogether(TABLES);
  for (const [, [run], head] of rows.filter(([table]) => table === heads.name))
    rows.push(...(await lastKeyframe(run as string, head as Head)));
  const records = encode(rows, { ignoreUndefined: true });
  const manifest = {
    format: FORMAT_VERSION,
    createdAt: new Date().toISOString(),
    checksum: sha1Hex(records),
  };
  const files: Zippable = { [MANIFEST]: strToU8(JSON.stringify(manifest, null, 2)), [RECORDS]: records };
  const all = gamesIn(rows);
  for (const { sha1, extension } of all.flatMap(({ revisions }) => revisions)) {
    const rom = await roms.get(sha1);
    if (rom) files[`roms/${sha1}.${extension}`] = rom.bytes;
  }
  return { bytes: zipSync(files, { level: 1 }), games: all.length };
}

function gamesIn(rows: Row[]): Game[] {
  return rows.filter(([table]) => table === games.name).map(([, , value]) => value as Game);
}

/** Decoded bytes are views of the whole file, all of which IndexedDB would store with each of them. */
function withOwnBytes(value: unknown): unknown {
  if (value instanceof Uint8Array) return new Uint8Array(value);
  if (Array.isArray(value)) return value.map(withOwnBytes);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, withOwnBytes(field)]));
}

function parseManifest(file: Uint8Array | undefined): z.infer<typeof manifestSchema> {
  try {
    return manifestSchema.parse(JSON.parse(textOf(file ?? new Uint8Array())));
  } catch {
    throw new CallError(`This is not a romtab backup: it is not a zip with a ${MANIFEST}.`);
  }
}

export interface Backup {
  rows: Row[];
  /** By SHA-1. */
  romFiles: Map<string, Uint8Array>;
}

export async function readBackup(file: NamedFile): Promise<Backup> {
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
  let rows: Row[];
  try {
    rows = checkRecords(withOwnBytes(decode(records)));
  } catch (error) {
    throw damaged(messageOf(error).replace(/\.$/, ""));
  }
  const romFiles = new Map(
    entries.filter(({ name }) => /(^|\/)roms\//.test(name)).map(({ bytes }) => [sha1Hex(bytes), bytes]),
  );
  for (const game of gamesIn(rows)) {
    if (game.revisions.some(({ sha1 }) => !romFiles.has(sha1)))
      throw damaged(`a ROM of "${game.title}" is missing or changed`);
  }
  return { rows, romFiles };
}
