/** The ops of `romPatch` that read or search the working copy. */

import { hex } from "@scure/base";
import { equalBytes } from "../../base/bytes.ts";
import { exactlyOne } from "../../base/calls/fields.ts";
import { notesIfAny } from "../../base/calls/notes.ts";
import { type PageRequest, pageAs, pageFrom } from "../../base/calls/paging.ts";
import { CallError, unlessRefused } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import { extensionOf } from "../../base/named-file.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { tileLayoutNamed, tilesToPng } from "../../formats/pictures/tile-sheet.ts";
import type { TileLayout } from "../../formats/pictures/tiles.ts";
import { findBlocks, startsBlock } from "./find-blocks.ts";
import { blockAt, compressionsOf, type PackedArgument, partOfBlock } from "./packed.ts";
import { type RomPlaceRequest, RomPlaces } from "./places.ts";
import { deliver } from "./release.ts";
import {
  exactPattern,
  lettersOf,
  type Match,
  MOST_MATCHES,
  type Pattern,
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

interface ReadRequest extends RomPlaceRequest {
  table?: TableArgument;
  format?: string;
  path?: string;
  packed?: PackedArgument;
  skip?: number;
}

/** Without a table, only what is mostly ASCII is worth showing as text. */
async function asText({ files }: MachineContext, bytes: Uint8Array, table: TableArgument | undefined) {
  const decoded = (await readTable(files, table)).decode(bytes);
  return table !== undefined || decoded.length < 2 * bytes.length ? decoded : undefined;
}

async function readPacked(
  context: MachineContext,
  copy: WorkingCopy,
  offset: number,
  layout: TileLayout | undefined,
  args: ReadRequest,
) {
  const { skip = 0, path } = args;
  const block = blockAt(copy, offset, args.packed ?? true);
  const whole = partOfBlock(block, skip, args.length);
  const fields = (shown: number) => ({
    packed: block.compression.name,
    packedLength: block.packedLength,
    unpackedLength: block.bytes.length,
    ...(shown < whole.length && { truncated: true, next: skip + shown }),
  });
  if (layout) {
    const tileBytes = layout.increment / 8;
    const { png, tiles } =
      unlessRefused(() => tilesToPng(whole, layout)) ??
      tilesToPng(whole.subarray(0, DEFAULT_TILES * tileBytes), layout);
    const written = path === undefined ? {} : await deliver(copy, context.files, path, png);
    const images = [{ mimeType: "image/png", bytes: png }];
    return { ...fields(tiles * tileBytes), tiles, path: written.path, images };
  }
  if (path !== undefined)
    return { ...(await deliver(copy, context.files, path, whole)), ...fields(whole.length) };
  const bytes = whole.subarray(0, PAGE_BYTES);
  const text = await asText(context, bytes, args.table);
  return { ...fields(bytes.length), length: bytes.length, hex: hex.encode(bytes), text };
}

export async function read(context: MachineContext, args: ReadRequest) {
  const { timeline, files } = context;
  const copy = await WorkingCopy.open(timeline);
  const places = new RomPlaces(copy);
  const { offset, address } = places.require(args);
  const isTiles = args.format !== undefined || extensionOf(args.path ?? "") === "png";
  const layout = isTiles ? tileLayoutNamed(args.format ?? copy.tileFormat) : undefined;
  if (args.packed)
    return {
      ...places.describe(offset, address),
      ...(await readPacked(context, copy, offset, layout, args)),
    };
  if (args.skip) throw new CallError('"skip" goes with "packed". Add it to the place instead.');
  const wanted = args.length ?? (layout ? (DEFAULT_TILES * layout.increment) / 8 : DEFAULT_LENGTH);
  const inFile = Math.min(wanted, copy.bytes.length - offset);
  const whole = copy.bytes.subarray(offset, offset + places.unbroken({ offset, address }, inFile, args.bank));
  if (whole.length === 0) throw new CallError(`The ROM ends at offset ${formatAddress(offset)}.`);
  const cut = `The bank ends after ${whole.length} bytes. To go on through the file, give "offset": "${formatAddress(offset + whole.length)}".`;
  const isLive = equalBytes(whole, timeline.emulator.image.edited.subarray(offset, offset + whole.length));
  const { notes: lag = [], ...liveness } = isLive ? {} : copy.liveness();
  const packed = args.packed === undefined && (await startsBlock(copy, offset));
  const notes = notesIfAny([
    whole.length < inFile && cut,
    packed && `A block of ${packed} starts here. To unpack it, give "packed": true.`,
    ...lag,
  ]);
  const place = { ...places.describe(offset, address), ...liveness, notes };
  if (layout) {
    const { png, tiles } = tilesToPng(whole, layout);
    const written = args.path === undefined ? {} : await deliver(copy, files, args.path, png);
    return { ...place, tiles, path: written.path, images: [{ mimeType: "image/png", bytes: png }] };
  }
  if (args.path !== undefined) return { ...(await deliver(copy, files, args.path, whole)), ...place };
  const bytes = whole.subarray(0, PAGE_BYTES);
  const original = copy.base.bytes.subarray(offset, offset + bytes.length);
  return {
    ...place,
    length: bytes.length,
    hex: hex.encode(bytes),
    was: equalBytes(bytes, original) ? undefined : hex.encode(original),
    text: await asText(context, bytes, args.table),
    ...(bytes.length < whole.length && { truncated: true, next: formatAddress(offset + bytes.length) }),
  };
}

interface FindRequest extends RomPlaceRequest, PageRequest {
  hex?: string;
  text?: string;
  table?: TableArgument;
  relative: boolean;
  packed?: PackedArgument;
}

/** Lists the packed blocks or, with `patterns`, those that hold one, and where. */
async function listBlocks(copy: WorkingCopy, args: FindRequest, patterns?: Pattern[]) {
  const places = new RomPlaces(copy);
  const start = places.find(args)?.offset ?? 0;
  const within = {
    offset: start,
    length: Math.min(args.length ?? copy.bytes.length, copy.bytes.length - start),
  };
  const found = [];
  for await (const block of findBlocks(copy, compressionsOf(copy, args.packed ?? true), within)) {
    const { offset, compression, packedLength, bytes, pointers } = block;
    const matches = patterns
      ? await search(bytes, patterns, { offset: 0, length: bytes.length })
      : [undefined];
    if (matches.length === 0) continue;
    found.push({
      ...places.describe(offset),
      packed: compression.name,
      packedLength,
      unpackedLength: bytes.length,
      pointers,
      skip: matches[0]?.offset,
    });
  }
  return pageAs("matches", found, args);
}

export async function find({ timeline, files }: MachineContext, args: FindRequest) {
  const copy = await WorkingCopy.open(timeline);
  if (args.packed && args.hex === undefined && args.text === undefined) return listBlocks(copy, args);
  exactlyOne(args, ["hex", "text"]);
  if (args.relative && args.table !== undefined)
    throw new CallError('A "relative" search finds the table, so leave "table" out.');
  const [rom, places, known] = [copy.bytes, new RomPlaces(copy), await readTable(files, args.table)];
  const values = args.hex === undefined ? undefined : parseWildHex(args.hex);
  const letters = lettersOf(args.text ?? "");
  const patterns = args.relative
    ? relativePatterns(
        values?.map((value) => (value === undefined ? undefined : { group: "", value })) ?? letters,
      )
    : [exactPattern(values ?? [...known.encode(args.text ?? "")])];
  if (args.packed) return listBlocks(copy, args, patterns);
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
