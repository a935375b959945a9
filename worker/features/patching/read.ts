/** The ops of `romPatch` that read or search the working copy. */

import { hex } from "@scure/base";
import { equalBytes } from "../../base/bytes.ts";
import { exactlyOne } from "../../base/calls/fields.ts";
import { notesIfAny } from "../../base/calls/notes.ts";
import { type PageRequest, pageFrom } from "../../base/calls/paging.ts";
import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import { extensionOf } from "../../base/named-file.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { tileLayoutNamed, tilesToPng } from "../../formats/pictures/tile-sheet.ts";
import { type RomPlaceRequest, RomPlaces } from "./places.ts";
import { deliver } from "./release.ts";
import {
  exactPattern,
  lettersOf,
  type Match,
  MOST_MATCHES,
  parseWildHex,
  relativePatterns,
  search,
} from "./search.ts";
import { readTable, type TableArgument, TextTable } from "./text-table.ts";
import { WorkingCopy } from "./working-copy.ts";

const DEFAULT_LENGTH = 16;
const DEFAULT_TILES = 256;
/** This many bytes fit in one result, although it gives them twice as hex and once as text. */
const PAGE_BYTES = 768;
/** This many bytes are shown after a match. */
const CONTEXT_BYTES = 8;

export async function read(
  { timeline, files }: MachineContext,
  args: RomPlaceRequest & { table?: TableArgument; format?: string; path?: string },
) {
  const copy = await WorkingCopy.open(timeline);
  const places = new RomPlaces(copy);
  const { offset, address } = places.require(args);
  const isTiles = args.format !== undefined || extensionOf(args.path ?? "") === "png";
  const layout = isTiles ? tileLayoutNamed(args.format ?? copy.tileFormat) : undefined;
  const wanted = args.length ?? (layout ? (DEFAULT_TILES * layout.increment) / 8 : DEFAULT_LENGTH);
  const inFile = Math.min(wanted, copy.bytes.length - offset);
  const whole = copy.bytes.subarray(offset, offset + places.unbroken({ offset, address }, inFile, args.bank));
  if (whole.length === 0) throw new CallError(`The ROM ends at offset ${formatAddress(offset)}.`);
  const cut = `The bank ends after ${whole.length} bytes. To go on through the file, give "offset": "${formatAddress(offset + whole.length)}".`;
  const isLive = equalBytes(whole, timeline.emulator.image.edited.subarray(offset, offset + whole.length));
  const { notes: lag = [], ...liveness } = isLive ? {} : copy.liveness();
  const notes = notesIfAny([whole.length < inFile && cut, ...lag]);
  const place = { ...places.describe(offset, address), ...liveness, notes };
  if (layout) {
    const { png, tiles } = tilesToPng(whole, layout);
    const written = args.path === undefined ? {} : await deliver(copy, files, args.path, png);
    return { ...place, tiles, path: written.path, images: [{ mimeType: "image/png", bytes: png }] };
  }
  if (args.path !== undefined) return { ...(await deliver(copy, files, args.path, whole)), ...place };
  const bytes = whole.subarray(0, PAGE_BYTES);
  const original = copy.base.bytes.subarray(offset, offset + bytes.length);
  const decoded = (await readTable(files, args.table)).decode(bytes);
  return {
    ...place,
    length: bytes.length,
    hex: hex.encode(bytes),
    was: equalBytes(bytes, original) ? undefined : hex.encode(original),
    // Without a table, only what is mostly ASCII is worth showing as text.
    text: args.table !== undefined || decoded.length < 2 * bytes.length ? decoded : undefined,
    ...(bytes.length < whole.length && { truncated: true, next: formatAddress(offset + bytes.length) }),
  };
}

export async function find(
  { timeline, files }: MachineContext,
  args: RomPlaceRequest &
    PageRequest & { hex?: string; text?: string; table?: TableArgument; relative: boolean },
) {
  exactlyOne(args, ["hex", "text"]);
  if (args.relative && args.table !== undefined)
    throw new CallError('A "relative" search finds the table, so leave "table" out.');
  const copy = await WorkingCopy.open(timeline);
  const [rom, places, known] = [copy.bytes, new RomPlaces(copy), await readTable(files, args.table)];
  const values = args.hex === undefined ? undefined : parseWildHex(args.hex);
  const letters = lettersOf(args.text ?? "");
  const patterns = args.relative
    ? relativePatterns(
        values?.map((value) => (value === undefined ? undefined : { group: "", value })) ?? letters,
      )
    : [exactPattern(values ?? [...known.encode(args.text ?? "")])];
  const start = places.find(args)?.offset ?? 0;
  const matches = await search(rom, patterns, {
    offset: start,
    length: Math.min(args.length ?? rom.length, rom.length - start),
  });

  const describe = ({ offset, pattern: { length, step } }: Match) => {
    const bytes = rom.subarray(offset, offset + length + CONTEXT_BYTES * step);
    const found = { ...places.describe(offset), hex: hex.encode(bytes), step: step > 1 ? step : undefined };
    if (values) return found;
    if (!args.relative) return { ...found, text: known.decode(bytes) };
    const characters = bytes.filter((_, at) => at % step === 0);
    const starts = Object.fromEntries(
      letters.map(({ group, value }, at) => [group, ((characters[at] as number) - value) & 0xff]),
    );
    const isAscii = Object.entries(starts).every(([character, byte]) => character.charCodeAt(0) === byte);
    if (isAscii) return { ...found, text: TextTable.ASCII.decode(characters) };
    return { ...found, table: starts, text: TextTable.of(starts).decode(characters) };
  };
  const take = (skip: number, limit: number) => matches.slice(skip, skip + limit).map(describe);
  const { items, position } = pageFrom(matches.length, take, args);
  const notes = [
    matches.length === MOST_MATCHES &&
      `It stopped at ${MOST_MATCHES} matches. Look for more bytes, or from a later "offset".`,
    matches.length === 0 &&
      !values &&
      (args.relative
        ? "Try the other case, or a shorter word. The text may be compressed, or drawn as a picture."
        : 'Few games keep text as ASCII. Try "relative".'),
  ];
  return { ...position, matches: items, notes: notes.filter((note) => note !== false) };
}
