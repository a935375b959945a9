/** The `disasm` op that lists instructions from a place. */

import type { Answer } from "../../base/calls/declare.ts";
import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import { locateOn } from "../../engine/timeline/scope.ts";
import { storedLogOf } from "../code-log/stored-log.ts";
import type { DebugContext } from "../debugger/debugging.ts";
import { type RomPlaceRequest, RomPlaces } from "../patching/places.ts";
import { WorkingCopy } from "../patching/working-copy.ts";
import { type ListingRequest, listing } from "./listing.ts";

type Start = Pick<ListingRequest, "address" | "romOffset" | "rom">;

/** A place in the file is read from the working copy, as `romPatch` reads it, whatever the game has mapped. */
async function startInFile({ timeline }: DebugContext, request: RomPlaceRequest): Promise<Start> {
  const copy = await WorkingCopy.open(timeline);
  const places = new RomPlaces(copy);
  const { offset, address } =
    request.address === undefined && request.offset === undefined
      ? { offset: places.startOfBank(request.bank ?? 0), address: undefined }
      : places.require(request);
  const seenAt = address ?? places.addressOf(offset);
  if (seenAt !== undefined && offset < copy.bytes.length)
    return { address: seenAt, romOffset: offset, rom: copy.bytes };
  const { part } = places.describe(offset);
  throw new CallError(
    `The CPU never sees offset ${formatAddress(offset)}${part ? ` (${part})` : ""}, so it has no code. romPatch op "read" shows any byte of the file.`,
  );
}

async function startOf(context: DebugContext, request: RomPlaceRequest): Promise<Start> {
  if (request.offset !== undefined || request.bank !== undefined) return startInFile(context, request);
  if (request.address === undefined) return { address: undefined };
  const { address, romOffset } = locateOn(context.timeline, request.address);
  return { address, romOffset };
}

export async function at(
  context: DebugContext,
  args: RomPlaceRequest & { analyse?: boolean | undefined } & Partial<
      Pick<ListingRequest, "count" | "before" | "mode" | "compact">
    >,
): Promise<Answer> {
  const { count = 16, before, mode, compact } = args;
  const start = await startOf(context, args);
  if (!args.analyse) {
    const log =
      context.debug.code.instrumentation.mode &&
      (await storedLogOf(context.timeline, start.rom ?? context.timeline.emulator.image.bytes));
    return listing(context.debug, { ...start, log, count, before, mode, compact });
  }
  if (mode) throw new CallError('"analyse" finds each instruction\'s mode itself, so leave out "mode".');
  const { analysedListing } = await import("./analysed-listing.ts");
  const place = start.rom ? { offset: start.romOffset } : { address: args.address };
  return analysedListing(context, { ...place, count, before, compact });
}
