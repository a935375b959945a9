/** A run outside the library: as a file, and in a link. `docs/reference/storage.md` gives the format. */
import { base64, hex } from "@scure/base";
import { strToU8, type Zippable, zipSync } from "fflate";
import * as z from "zod";
import { base64Bytes, hexBytes } from "../../../base/calls/fields.ts";
import { CallError } from "../../../base/errors.ts";
import type { NamedFile } from "../../../base/named-file.ts";
import { parseJson } from "../../../base/text.ts";
import { acts } from "../../../formats/cheats/effect.ts";
import { hasExtra } from "../../../formats/saves/save-parts.ts";
import { isOwnOption } from "../../../platforms/contract/quirks.ts";
import { checkJournal } from "../../journal/check-journal.ts";
import type { JournalEvent } from "../../journal/journal.ts";
import { eventSchema, point, position, sample, whole } from "../../journal/journal-schema.ts";
import { isModChange } from "../../journal/mods-at.ts";
import { decodeState } from "../../journal/state-file.ts";
import type { Recording } from "../recording.ts";
import { MOST_SKETCH_BYTES } from "../rom-sketch.ts";

/** A run says the oldest format that holds it, so that one with no cheats or ROM edits opens in any romtab. */
const Format = { PLAIN: 1, WITH_MODS: 2, LATEST: 3 } as const;
const RUN_ENTRY = "run.json";
const ROM_FOLDER = "rom/";
const PICTURE = "picture.png";

const event = eventSchema({ after: whole }, hexBytes);

const schema = z.object({
  format: z.int().max(Format.LATEST, "It is from a newer romtab. Update this one."),
  title: z.string().max(300),
  platform: z.string(),
  sha1: z.string(),
  sketch: base64Bytes.refine(({ length }) => length <= MOST_SKETCH_BYTES, "It is too long").optional(),
  coreVersion: z.string(),
  coreOptions: z.record(z.string(), z.string()),
  battery: base64Bytes,
  clock: z.number(),
  branches: z
    .array(
      z.object({ parent: whole.nullable(), start: z.object(point), endFrame: whole, events: z.array(event) }),
    )
    .min(1),
  position,
  marks: z.array(z.object({ name: z.string().max(200), position, note: z.string().max(2000) })),
  samples: z.array(sample).optional(),
  blobs: z.record(z.string(), base64Bytes),
});

function formatOf({ events, blobs, battery }: Pick<Recording, "events" | "blobs" | "battery">): number {
  const needsLatest = (event: JournalEvent) => {
    if (event.kind === "reset") return event.keepsAll;
    if (event.kind === "poke") return event.acts;
    if (event.kind === "inside") return event.poke?.acts;
    if (event.kind === "cheats") return event.set.some(acts);
    if (event.kind === "battery") return hasExtra(blobs[event.blob] as Uint8Array);
    if (event.kind === "state")
      return hasExtra(decodeState(blobs[event.blob] as Uint8Array).portable.battery);
    return event.kind === "clock";
  };
  if (hasExtra(battery) || events.some((own) => own.some(needsLatest))) return Format.LATEST;
  return events.some((own) => own.some(isModChange)) ? Format.WITH_MODS : Format.PLAIN;
}

export function runToJson({
  head,
  events,
  blobs,
  battery,
  samples,
  picture,
  rom,
  ...rest
}: Recording): Uint8Array {
  const branches = head.branches.map(({ parent, start, end }, branch) => ({
    parent,
    start,
    endFrame: end.frame,
    events: events[branch]?.map(({ frame, ...change }, at, all) => ({
      after: frame - (all[at - 1] ?? start).frame,
      ...change,
      ...("bytes" in change && { bytes: hex.encode(change.bytes) }),
      ...("edits" in change && {
        edits: change.edits.map(({ offset, bytes }) => ({ offset, bytes: hex.encode(bytes) })),
      }),
      ...("poke" in change &&
        change.poke && { poke: { ...change.poke, bytes: hex.encode(change.poke.bytes) } }),
    })),
  }));
  const files = Object.fromEntries(
    Object.entries(blobs).map(([sha1, bytes]) => [sha1, base64.encode(bytes)]),
  );
  return strToU8(
    JSON.stringify({
      format: Object.keys(rest.coreOptions).some(isOwnOption)
        ? Format.LATEST
        : formatOf({ events, blobs, battery }),
      ...rest,
      sketch: rest.sketch?.length ? base64.encode(rest.sketch) : undefined,
      battery: base64.encode(battery),
      branches,
      position: head.position,
      samples,
      blobs: files,
    }),
  );
}

export function runFromJson(bytes: Uint8Array): Recording {
  const { format, branches, position, ...rest } = parseJson(bytes, schema, "romtab run");
  const events = branches.map(({ start, events }) => {
    let { frame } = start;
    return events.map(({ after, ...change }) => {
      frame += after;
      return { ...change, frame } as JournalEvent;
    });
  });
  const ends = branches.map(({ parent, start, endFrame, events }) => ({
    parent,
    start,
    end: { frame: endFrame, index: start.index + events.length },
  }));
  return checkJournal({ ...rest, head: { branches: ends, position }, events });
}

export function encodeRun(recording: Recording): Uint8Array {
  const { picture, rom } = recording;
  const entries: Zippable = { [RUN_ENTRY]: runToJson(recording) };
  if (picture) entries[PICTURE] = picture;
  if (rom) entries[ROM_FOLDER + rom.name.replace(/[\\/]/g, "_")] = rom.bytes;
  return zipSync(entries);
}

export function decodeRun(entries: NamedFile[]): Recording {
  const named = (wanted: string) => entries.find(({ name }) => name === wanted)?.bytes;
  const json = named(RUN_ENTRY);
  if (!json)
    throw new CallError(
      `This archive is not a romtab run or a BizHawk movie: it has no ${RUN_ENTRY} or Input Log.txt.`,
    );
  const rom = entries.find(({ name, bytes }) => name.startsWith(ROM_FOLDER) && bytes.length > 0);
  return {
    ...runFromJson(json),
    picture: named(PICTURE),
    rom: rom && { ...rom, name: rom.name.slice(ROM_FOLDER.length) },
  };
}
