/** Validates a backup's records. Its checksum does not prove them sound, and one bad record would break a library. */
import * as z from "zod";
import { CallError, quote } from "../../base/errors.ts";
import { bytes } from "../../base/protocol/outcome-schema.ts";
import { checkJournal } from "../../engine/journal/check-journal.ts";
import { EMPTY_HEAD, Journal, type JournalEvent } from "../../engine/journal/journal.ts";
import { eventSchema, point, position, sample, whole } from "../../engine/journal/journal-schema.ts";
import type { Row } from "../../engine/storage/database.ts";
import { blobs, eventChunks, heads, marks, type Run, runs } from "../../engine/storage/records.ts";
import { checkDefinition } from "../../engine/symbols/variables.ts";
import type { Definition } from "../../formats/symbols/symbol-file.ts";
import { platforms } from "../../platforms/index.ts";

const [text, number] = [z.string(), z.number()];
const time = number.min(0).max(8.64e15);
const platform = z.enum(platforms.map(({ id }) => id));
const file = z.object({ bytes });
const placed = z.array(z.object({ address: number }));
const branches = z
  .array(z.object({ parent: whole.nullable(), start: z.object(point), end: z.object(point) }))
  .min(1);
const replayCheck = z.object({
  coreVersion: text,
  playedOn: text,
  branches,
  leftAt: position,
  lastMatch: position,
  next: position.optional(),
  difference: z.object({ position, what: text }).optional(),
});
const followed = z.union([
  z
    .object({
      kind: z.literal("line"),
      file: text,
      line: whole,
      content: z.object({ own: text, hashes: z.array(number) }).optional(),
    })
    .refine(({ line, content }) => line >= 1 && line <= (content?.hashes.length ?? line)),
  z.object({ kind: z.literal("name"), address: text, length: whole.optional() }),
  z.object({ kind: z.literal("address"), sha1: text }),
]);
const areas = z.array(z.object({ name: text, offset: number, bytes }));

const romEdits = z.array(z.object({ offset: whole, bytes }));
const extent = z.object({ offset: whole, length: whole });
const moves = z.array(z.object({ from: whole, to: whole }));
const claims = z.array(
  extent.extend({
    hook: extent
      .extend({ address: whole, space: whole, jump: bytes, displaced: bytes, moves, returns: z.array(whole) })
      .optional(),
  }),
);
const editSteps = z.array(z.object({ label: text, by: text, size: whole, edits: romEdits, claims }));
const packedLog = z.object({
  blocks: z.array(z.tuple([whole, bytes])),
  shifts: z.array(z.tuple([z.int(), z.int()])),
  arrivals: z.array(z.tuple([whole, z.array(whole)])),
  copies: z.array(extent.extend({ address: whole })),
});

/** For each kind of record, the types of its key and of the fields that other code reads without checking. */
const KINDS: Record<string, [key: z.ZodType[], value: z.ZodType]> = {
  game: [
    [text],
    z.object({
      id: text,
      title: text,
      platform,
      paths: z.array(text),
      revisions: z
        .array(z.object({ sha1: text, name: text, extension: text, size: number, addedAt: time }))
        .min(1),
      released: z.array(z.object({ sha1: text, base: text })).optional(),
      builds: z.array(z.object({ project: text, output: text })).optional(),
    }),
  ],
  // Format 1 alone has this kind.
  battery: [[text], z.object({ bytes, clock: number })],
  save: [[text, text], z.object({ id: text, savedAt: time, by: text, sha1: text, clock: number })],
  saveFile: [[text, text], file],
  currentSave: [[text], z.object({ id: text })],
  cheats: [
    [text],
    z.object({ cheats: z.array(z.object({ code: text, format: text, name: text.optional() })) }),
  ],
  state: [
    [text, text, text],
    z.object({ name: text, savedBy: text, savedAt: time, frame: whole, sha1: text, picture: bytes }),
  ],
  stateFile: [[text, text, text], file],
  play: [[text, text], z.object({ run: text, at: time, picture: bytes })],
  definition: [
    [text, text],
    z.object({
      name: text,
      address: number,
      declaredAs: text.optional(),
      follows: z.object({ name: text, part: text.optional(), offset: number }).optional(),
    }),
  ],
  comment: [
    [text, text],
    z.object({
      id: text,
      text,
      address: number,
      follows: z.object({ name: text, offset: number }).optional(),
    }),
  ],
  declarations: [
    [text],
    z.object({
      declarations: z.array(z.object({ types: z.array(text), constants: z.array(text), source: text })),
    }),
  ],
  symbols: [
    [text, text],
    z.object({
      files: z.array(
        z.object({
          name: text,
          labels: z.array(z.object({ name: text, address: number })),
          comments: z.array(z.object({ text, address: number })).optional(),
          lines: placed,
          sources: z.array(z.object({ name: text })),
        }),
      ),
    }),
  ],
  codeLog: [
    [text, text, z.enum(["played", "imported", "fceux", "mesen"])],
    z.object({
      log: packedLog,
      edited: z.array(z.object({ edits: z.array(extent.extend({ sha1: text })), log: packedLog })),
      stamp: text,
    }),
  ],
  loggedPlay: [[text], z.object({ ends: z.array(z.object(point)) })],
  run: [
    [text],
    z.object({
      id: text,
      game: text,
      title: text,
      platform,
      sha1: text,
      extension: text,
      core: text,
      coreVersion: text,
      coreOptions: z.record(text, text),
      battery: bytes,
      clock: number,
      startedAt: time,
      samples: z.array(sample).optional(),
    }),
  ],
  head: [
    [text],
    z.object({
      branches,
      position,
      savedAt: time,
      replayCheck: replayCheck.optional(),
    }),
  ],
  events: [[text, whole, whole], z.object({ events: z.array(eventSchema({ frame: whole }, bytes)) })],
  blob: [[text, text, number], file],
  keyframe: [[text, text, whole, whole, whole, z.enum(["exact", "light"]), number], file],
  thumbnail: [[text, whole, whole], z.object({ position, png: bytes, ram: text.optional() })],
  breakpoint: [
    [text, number],
    z.object({
      id: number,
      on: text,
      place: z.object({}),
      length: number,
      follows: followed.optional(),
      condition: text.optional(),
      log: text.optional(),
      lastStop: z.object({ position, hit: z.object({}) }).optional(),
    }),
  ],
  mark: [[text, text], z.object({ name: text, serial: number, position, note: text, picture: bytes })],
  playtest: [[text], z.object({ prompt: text, start: position, end: position.optional() })],
  sighting: [[text, text], z.object({ position, markSerial: number })],
  search: [[text], z.object({ areas })],
  memorySnapshot: [[text, text], z.object({ frame: whole, areas })],
  workingCopy: [
    [text],
    z.object({
      size: whole,
      edits: romEdits,
      savedAt: time,
      claims: claims.optional(),
      history: z.object({ undo: editSteps, redo: editSteps }).optional(),
      exported: z.array(z.object({ size: whole, edits: romEdits })).optional(),
    }),
  ],
};

function checkRow(row: unknown): Row {
  const [kind, key, value] = Array.isArray(row) ? row : [];
  const [keyParts, schema] = (Object.hasOwn(KINDS, kind) && KINDS[kind]) || [];
  if (!keyParts || !schema) throw new CallError("it has a record of no known kind");
  const isKeyed =
    Array.isArray(key) &&
    key.length === keyParts.length &&
    keyParts.every((part, at) => part.safeParse(key[at]).success);
  const issue = schema.safeParse(value).error?.issues[0];
  if (!isKeyed || issue || (["game", "run"].includes(kind) && value.id !== key[0]))
    throw new CallError(
      `a record of kind ${quote(kind)} has a bad ${issue ? quote(issue.path.join(".")) : "key"}`,
    );
  if (kind === "definition") checkDefinition(value as Definition);
  return [kind, key, value];
}

function checkRun({ platform, samples }: Run, rows: Row[]): void {
  const head = heads.among(rows)[0]?.[1] ?? EMPTY_HEAD;
  const stored: JournalEvent[][] = head.branches.map(() => []);
  for (const [[, branch], chunk] of eventChunks.among(rows)) stored[branch]?.push(...chunk.events);
  const journal = new Journal(head, stored);
  const events = head.branches.map((_, branch) => [...journal.eventsOf(branch)]);
  if (head.branches.some(({ start, end }, branch) => events[branch]?.length !== end.index - start.index))
    throw new CallError("a run lacks some of its events");
  const files = Object.fromEntries(blobs.among(rows).map(([[, id], file]) => [id, file.bytes]));
  const marked = marks.among(rows).map(([, mark]) => mark);
  checkJournal({ platform, samples, head, events, blobs: files, marks: marked });
}

/** Groups rows by the game or the run that their keys start with. */
export function rowsByOwner(rows: Row[]): Map<unknown, Row[]> {
  const byOwner = new Map<unknown, Row[]>();
  for (const row of rows) {
    if (!byOwner.has(row[1][0])) byOwner.set(row[1][0], []);
    byOwner.get(row[1][0])?.push(row);
  }
  return byOwner;
}

export function checkRecords(decoded: unknown): Row[] {
  if (!Array.isArray(decoded)) throw new CallError("its records are not a list");
  const rows = decoded.map(checkRow);
  const byOwner = rowsByOwner(rows);
  for (const [[id], run] of runs.among(rows)) checkRun(run, byOwner.get(id) ?? []);
  return rows;
}
