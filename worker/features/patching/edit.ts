/** The ops of `romPatch` that change the working copy. */

import { hex } from "@scure/base";
import { equalBytes, holds } from "../../base/bytes.ts";
import type { Answer } from "../../base/calls/declare.ts";
import { exactlyOne } from "../../base/calls/fields.ts";
import type { FileInput } from "../../base/calls/files.ts";
import { CallError, quote, unknownName } from "../../base/errors.ts";
import { limits, megabytes } from "../../base/limits.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { withEdits } from "../../engine/journal/differences.ts";
import type { RomEdit } from "../../engine/journal/mods.ts";
import { applyToRom } from "../../engine/media/apply-to-rom.ts";
import { MOST_UNPACKED_BYTES } from "../../formats/compression/block.ts";
import { tileLayoutNamed, tilesFromPng } from "../../formats/pictures/tile-sheet.ts";
import type { SourceRequest } from "./assembling.ts";
import { startsBlock } from "./find-blocks.ts";
import { RomPlaces } from "./places.ts";
import { doubtsOnTiles } from "./plain-tiles.ts";
import { readOtherCopy } from "./stored-copies.ts";
import { checkTextFits } from "./text-fit.ts";
import { readTable, type TableArgument, type TextTable } from "./text-table.ts";
import { WorkingCopy } from "./working-copy.ts";
import { type PackedRequest, writePacked } from "./write-packed.ts";

const PNG_SIGNATURE = "\x89PNG";
const SOURCE_FILE = /\.(s|asm)$/i;
const SHOWN_BYTES = 64;
const SHOWN_PLACES = 16;

export interface WriteRequest extends PackedRequest, SourceRequest {
  hex?: Uint8Array;
  text?: string;
  table?: TableArgument;
  format?: string;
  palette?: string[];
  code?: string;
}

/** What a write is to put at an offset. `table` is set if it was given as text. */
export interface Content {
  offset: number;
  bytes: Uint8Array;
  table?: TextTable;
}

/** Puts the content somewhere else, or returns undefined to have it written in place. */
type Mover = (copy: WorkingCopy, content: Content) => Promise<Answer | undefined>;

/** Turns one of the machine's cheats into edits of the ROM. */
function editsOfCheat({ timeline, bytes }: WorkingCopy, code: string): RomEdit[] {
  const { cheats } = timeline.emulator.mods;
  const bare = (text: string) => text.replace(/[\s-]/g, "").toLowerCase();
  const cheat = cheats.find((one) =>
    [one.code, one.name ?? one.code].some((name) => bare(name) === bare(code)),
  );
  const codes = cheats.map((one) => one.code);
  if (!cheat) throw unknownName("cheat on this machine", code, codes, 404);
  const edits = cheat.rom.flatMap(({ offsets, value, compare }) =>
    offsets
      .filter((offset) => offset < bytes.length && (compare === undefined || bytes[offset] === compare))
      .map((offset) => ({ offset, bytes: Uint8Array.of(value) })),
  );
  if (edits.length > 0 && cheat.effects.length === 0) return edits;
  const why =
    cheat.effects.length > 0
      ? 'writes to RAM, which a patch cannot. watch op "lastWrite" finds the code to edit'
      : "is off, or its compare byte is not in the working copy";
  throw new CallError(`The cheat ${quote(cheat.code)} ${why}.`);
}

function repeated(bytes: Uint8Array, length = bytes.length): Uint8Array {
  if (length < bytes.length)
    throw new CallError(`That is ${bytes.length} bytes, and "length" leaves room for ${length}.`);
  const filled = new Uint8Array(length);
  filled.set(bytes);
  for (let done = bytes.length; done < length; done *= 2) filled.copyWithin(done, 0, done);
  return filled;
}

export async function write(context: MachineContext, args: WriteRequest, move?: Mover) {
  const { timeline, files } = context;
  const source = exactlyOne(args, ["hex", "text", "asm", "path", "base64", "code"]);
  if (!args.packed && (source === "asm" || SOURCE_FILE.test(args.path ?? "")))
    return (await import("./write-code.ts")).writeCode(context, args);
  if (args.mode || args.asm) throw new CallError('"mode" goes with "asm", and "packed" does not.');
  const copy = await WorkingCopy.open(timeline);
  const places = new RomPlaces(copy);
  if (args.code !== undefined) {
    if (places.find(args))
      throw new CallError('A "code" has its own place, so leave out "offset" and "address".');
    const edits = editsOfCheat(copy, args.code);
    const written = edits.slice(0, SHOWN_PLACES).map(({ offset }) => places.describe(offset));
    return {
      places: written,
      ...(await copy.replace(context, withEdits(copy.bytes, edits), {
        label: `write of the cheat ${args.code}`,
      })),
    };
  }
  const place = places.require(args);
  const { offset } = place;
  const characters = args.text === undefined ? undefined : await readTable(files, args.table);
  const given =
    args.hex ?? characters?.encode(args.text ?? "") ?? (await files.receive(args, limits.romBytes));
  const isPng = ["path", "base64"].includes(source) && holds(given, 0, PNG_SIGNATURE);
  if (!isPng && (args.format !== undefined || args.palette !== undefined || /\.png$/i.test(args.path ?? "")))
    throw new CallError('That is not a PNG, which is what tiles, "format" and "palette" need.');
  if (given.length === 0) throw new CallError("That file is empty.");
  if (args.skip && !args.packed)
    throw new CallError('"skip" goes with "packed". Add it to the place instead.');
  if (isPng && args.packed === undefined && (await startsBlock(copy, offset)))
    throw new CallError(
      'A packed block starts there. Give "packed": true to pack the tiles, or false to write over it.',
    );
  const drawn = isPng
    ? tilesFromPng(
        args.packed ? new Uint8Array(MOST_UNPACKED_BYTES) : copy.bytes.subarray(offset),
        given,
        tileLayoutNamed(args.format ?? copy.tileFormat),
        args.palette,
      )
    : undefined;
  const content = drawn?.bytes ?? given;
  const moved = await move?.(copy, { offset, bytes: content, table: characters });
  if (moved) return { ...moved, tiles: drawn?.tiles };
  if (args.packed) {
    const written = await writePacked(context, copy, content, args);
    return { ...written, tiles: drawn?.tiles, notes: [...(drawn?.notes ?? []), ...written.notes] };
  }
  // Hex is repeated to fill "length". For the other sources, "length" is only a limit.
  const bytes = repeated(
    content,
    source === "hex" ? args.length : Math.min(content.length, args.length ?? content.length),
  );
  if (offset + bytes.length > limits.romBytes)
    throw new CallError(`A ROM can be ${megabytes(limits.romBytes)} at most.`, 413);
  places.checkUnbroken(place, bytes.length, args.bank);
  const overrun = characters
    ? checkTextFits(characters, copy.bytes.subarray(offset), bytes, args.length !== undefined)
    : [];
  const before = copy.bytes.subarray(offset, offset + bytes.length);
  const doubts = drawn ? doubtsOnTiles(copy, { offset, length: bytes.length }) : [];
  const { notes, ...result } = await copy.replace(context, withEdits(copy.bytes, [{ offset, bytes }]), {
    label: `write at ${places.name(offset, place.address)}`,
  });
  return {
    ...places.describe(offset, place.address),
    length: bytes.length,
    tiles: drawn?.tiles,
    was: bytes.length > SHOWN_BYTES ? undefined : hex.encode(before),
    ...result,
    notes: [...(drawn?.notes ?? []), ...doubts, ...overrun, ...notes],
  };
}

export async function apply(context: MachineContext, args: FileInput & { header?: boolean }) {
  const { timeline, files } = context;
  const copy = await WorkingCopy.open(timeline);
  const patch = { name: args.path?.split(/[\\/]/).at(-1) ?? "base64", bytes: await files.receive(args) };
  const { platform } = timeline.emulator;
  if (args.header && !copy.layout.hasCopiers)
    throw new CallError(`${platform.name} ROMs have no copier header. Leave "header" out.`);
  const patched = await applyToRom(platform, copy.bytes, patch, args.header).catch((error) => {
    if (
      !(error instanceof CallError) ||
      !error.message.includes("CRC-32") ||
      equalBytes(copy.bytes, copy.base.bytes)
    )
      throw error;
    throw new CallError(
      `${error.message} The working copy has changes; op "revert" takes them back.`,
      error.status,
    );
  });
  const { notes, ...result } = await copy.replace(context, patched.bytes, {
    label: `patch ${patch.name}`,
  });
  return { size: patched.bytes.length, ...result, notes: [...patched.notes, ...notes] };
}

export async function tryLive(context: MachineContext, args: { copy?: string }) {
  const { timeline } = context;
  const copy = await WorkingCopy.open(timeline);
  const { bytes, claims } = args.copy === undefined ? copy : await readOtherCopy(timeline.run, args.copy);
  if (![bytes, timeline.emulator.rom, copy.base.bytes].some((kept) => equalBytes(kept, copy.bytes)))
    throw new CallError(
      'This working copy has edits of its own. Op "revert" moves them to the bin first.',
      409,
    );
  return copy.replace(context, bytes, { label: "taking up of another copy", claims });
}
