/** The whole library as one zip. `docs/reference/storage.md` gives the format. */

import { decodeArrayStream, encode } from "@msgpack/msgpack";
import { sha1 } from "@noble/hashes/legacy.js";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { hex } from "@scure/base";
import * as z from "zod";
import { holds } from "../../base/bytes.ts";
import type { LargeFile } from "../../base/calls/files.ts";
import { CallError, messageOf } from "../../base/errors.ts";
import { sha1Hex } from "../../base/hash.ts";
import { limits, megabytes } from "../../base/limits.ts";
import type { Progress } from "../../base/protocol/wire.ts";
import { textOf } from "../../base/text.ts";
import { cancelled } from "../../engine/emulator/stepper.ts";
import { type Head, Journal } from "../../engine/journal/journal.ts";
import { FORMAT_VERSION, type Row, readTogether } from "../../engine/storage/database.ts";
import {
  binItems,
  type Game,
  games,
  gameTables,
  heads,
  keyframes,
  roms,
  runs,
  runTables,
  STORAGE_ID,
  settings,
} from "../../engine/storage/records.ts";
import { type AddEntry, listZip, writeZip, type ZipEntry } from "../../formats/archives/zip-stream.ts";
import type { WorkspaceContext } from "../context.ts";
import { checkRecords } from "./check-records.ts";

const MANIFEST = "backup.json";
const RECORDS = "records.msgpack";
const ROM = /(^|\/)roms\/[^/]+$/;
/** MessagePack's "array 32", which is followed by the count. */
const ARRAY_32 = 0xdd;
/** As base64, this much fits in the body of the call that restores it. */
const MOST_INLINE_BYTES = (limits.bodyBytes * 5) / 8;

const manifestSchema = z.object({
  format: z.int(),
  checksum: z.string(),
  /** The SHA-1s of ROMs that the library itself no longer had. */
  lostRoms: z.array(z.string()).default([]),
});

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

/** A game or a run in the bin leaves its other records in their tables, so those are filtered out. */
function withoutRemoved(rows: Row[]): Row[] {
  const kept = new Set<unknown>(gamesIn(rows).map(({ id }) => id));
  for (const [[id], { game }] of runs.among(rows)) if (kept.has(game)) kept.add(id);
  return rows.filter(([, [owner]]) => kept.has(owner));
}

async function readRecords(): Promise<Row[]> {
  const rows = withoutRemoved(await readTogether(TABLES));
  for (const [[run], head] of heads.among(rows)) rows.push(...(await lastKeyframe(run, head)));
  return rows;
}

/** Writes the rows as one MessagePack array, a row at a time, and returns its SHA-1. */
async function addRecords(add: AddEntry, rows: Row[]): Promise<string> {
  const hash = sha1.create();
  function* chunks(): Generator<Uint8Array> {
    const header = Uint8Array.of(ARRAY_32, 0, 0, 0, 0);
    new DataView(header.buffer).setUint32(1, rows.length);
    hash.update(header);
    yield header;
    for (const row of rows) {
      const bytes = encode(row, { ignoreUndefined: true });
      hash.update(bytes);
      yield bytes;
    }
  }
  await add(RECORDS, chunks());
  return hex.encode(hash.digest());
}

async function addAll(add: AddEntry, rows: Row[], progress: (progress: Progress) => void): Promise<void> {
  const checksum = await addRecords(add, rows);
  const lostRoms: string[] = [];
  const all = [...romsOf(rows)];
  for (const [done, [id, extension]] of all.entries()) {
    progress({ done, total: all.length });
    const rom = await roms.get(id);
    if (rom) await add(`roms/${id}.${extension}`, [rom.bytes]);
    else lostRoms.push(id);
  }
  const manifest = { format: FORMAT_VERSION, createdAt: new Date().toISOString(), checksum, lostRoms };
  await add(MANIFEST, [new TextEncoder().encode(JSON.stringify(manifest, null, 2))]);
}

/** The file's kind names this library, so that the backup of an empty profile cannot replace that of another. */
async function kindOfBackup(): Promise<string> {
  const id = String((await settings.get(STORAGE_ID))?.value);
  return `a backup of the library ${sha1Hex(utf8ToBytes(id)).slice(0, 6)}`;
}

/** Writes the zip to `path` in pieces, or without one returns it as base64. */
export async function backUp({ files, signal, progress }: WorkspaceContext, { path }: { path?: string }) {
  const notes = (await binItems.keys()).length > 0 ? ["What is in the bin is left out."] : undefined;
  let count = 0;
  const produce = async (append: (piece: Uint8Array) => Promise<void>) => {
    const rows = await readRecords();
    count = gamesIn(rows).length;
    await writeZip(
      (piece) => (signal.aborted ? Promise.reject(cancelled()) : append(piece)),
      (add) => addAll(add, rows, progress),
    );
  };
  if (path !== undefined) {
    const written = await files.writeLarge(path, await kindOfBackup(), produce);
    return { games: count, ...written, notes };
  }
  const pieces: Uint8Array[] = [];
  await produce(async (piece) => {
    if (pieces.push(piece) * limits.pieceBytes > MOST_INLINE_BYTES)
      throw new CallError(`This backup is over ${megabytes(MOST_INLINE_BYTES)}. Give "path".`, 413);
  });
  return { games: count, ...(await files.deliver(undefined, concatBytes(...pieces))), notes };
}

function gamesIn(rows: Row[]): Game[] {
  return games.among(rows).map(([, game]) => game);
}

/** Maps the SHA-1 of each ROM that belongs in a backup to its extension. */
function romsOf(rows: Row[]): Map<string, string> {
  const revisions = gamesIn(rows).flatMap((game) => game.revisions);
  return new Map(revisions.map((revision) => [revision.sha1, revision.extension]));
}

/** Copies decoded bytes. They are views into a larger buffer, and IndexedDB would store the whole buffer with each. */
function withOwnBytes(value: unknown): unknown {
  if (value instanceof Uint8Array) return new Uint8Array(value);
  if (Array.isArray(value)) return value.map(withOwnBytes);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, withOwnBytes(field)]));
}

function notABackup(): CallError {
  return new CallError(`This is not a romtab backup: it is not a zip with a ${MANIFEST}.`);
}

function damaged(what: string): CallError {
  return new CallError(`This backup is damaged (${what}), so nothing was restored.`);
}

/** Someone may have unpacked the backup and zipped its folder again. */
function named(entries: ZipEntry[], wanted: string): ZipEntry | undefined {
  return entries.find(({ name }) => `/${name}`.endsWith(`/${wanted}`));
}

/** Returns undefined if the content is damaged. A failure to reach the file is passed on. */
function unlessBroken<Value>(reading: Promise<Value>): Promise<Value | undefined> {
  return reading.catch((error) => (error instanceof CallError ? Promise.reject(error) : undefined));
}

async function bytesOf(entry: ZipEntry): Promise<Uint8Array> {
  if (entry.size > limits.fileBytes) throw new RangeError(`${entry.name} is too large.`);
  const bytes = new Uint8Array(entry.size);
  let filled = 0;
  for await (const piece of entry.pieces()) {
    bytes.set(piece, filled);
    filled += piece.length;
  }
  return bytes;
}

async function checksumOf(entry: ZipEntry): Promise<string> {
  const hash = sha1.create();
  for await (const piece of entry.pieces()) hash.update(piece);
  return hex.encode(hash.digest());
}

async function readManifest(entries: ZipEntry[]): Promise<z.infer<typeof manifestSchema>> {
  const entry = named(entries, MANIFEST);
  const parse = (bytes: Uint8Array) => manifestSchema.parse(JSON.parse(textOf(bytes)));
  const manifest = entry && (await unlessBroken(bytesOf(entry).then(parse)));
  if (!manifest) throw notABackup();
  if (manifest.format <= FORMAT_VERSION) return manifest;
  throw new CallError(
    `This backup has format ${manifest.format}, and this romtab reads ${FORMAT_VERSION}. Update romtab.`,
  );
}

async function decodeRecords(entry: ZipEntry): Promise<unknown[]> {
  const decoded: unknown[] = [];
  for await (const row of decodeArrayStream(entry.pieces())) decoded.push(withOwnBytes(row));
  return decoded;
}

/** Reads only the zip's directory, so that the page can recognise a dropped backup of any size. */
export async function isBackup(file: Blob): Promise<boolean> {
  const read = async (at: number, length: number) =>
    new Uint8Array(await file.slice(at, at + length).arrayBuffer());
  return named((await unlessBroken(listZip({ size: file.size, read }))) ?? [], MANIFEST) !== undefined;
}

export interface Backup {
  rows: Row[];
  /** The ROMs by SHA-1, except for any that the library had lost before the backup was made. */
  romFiles: Map<string, Uint8Array>;
}

export async function readBackup(file: LargeFile, progress: (progress: Progress) => void): Promise<Backup> {
  const entries = await unlessBroken(listZip(file));
  if (!entries) throw holds(await file.read(0, 2), 0, "PK") ? damaged("the zip is cut off") : notABackup();
  const { checksum, lostRoms } = await readManifest(entries);
  const records = named(entries, RECORDS);
  if (!records || (await unlessBroken(checksumOf(records))) !== checksum)
    throw damaged("its records do not match their checksum");
  const asDamage = (error: unknown) => damaged(messageOf(error).replace(/\.$/, ""));
  const decoded = await decodeRecords(records).catch((error) => {
    throw error instanceof CallError ? error : asDamage(error);
  });
  let rows: Row[];
  try {
    rows = checkRecords(decoded);
  } catch (error) {
    throw asDamage(error);
  }
  const wanted = romsOf(rows);
  const romFiles = new Map<string, Uint8Array>();
  const romEntries = entries.filter(({ name }) => ROM.test(name));
  for (const [done, entry] of romEntries.entries()) {
    progress({ done, total: romEntries.length });
    const bytes = await unlessBroken(bytesOf(entry));
    const id = bytes && sha1Hex(bytes);
    if (id && wanted.has(id)) romFiles.set(id, bytes);
  }
  for (const { title, revisions } of gamesIn(rows)) {
    if (revisions.some((revision) => !romFiles.has(revision.sha1) && !lostRoms.includes(revision.sha1)))
      throw damaged(`a ROM of "${title}" is missing or changed`);
  }
  return { rows, romFiles };
}
