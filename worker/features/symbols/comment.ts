/** The `symbols` op that writes, removes and lists comments on addresses. */

import { type PageRequest, pageAs } from "../../base/calls/paging.ts";
import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { discard } from "../../engine/storage/bin.ts";
import { newId } from "../../engine/storage/database.ts";
import { comments, type StoredComment } from "../../engine/storage/records.ts";
import type { Comment, SymbolLocation } from "../../formats/symbols/symbol-file.ts";
import { openCartridge, type PlaceRequest, placeOf } from "./define.ts";
import { formatOffset } from "./describe.ts";

interface CommentRequest extends PageRequest, Partial<PlaceRequest> {
  text?: string | undefined;
  query: string;
}

function describePlace(context: MachineContext, place: SymbolLocation) {
  const { address, romOffset } = place;
  return {
    address: formatAddress(address),
    bank: romOffset === undefined ? undefined : openCartridge(context).bankOf(place),
    romOffset: formatOffset(romOffset),
    symbol: context.timeline.symbols.nearest(address, romOffset),
  };
}

function list(context: MachineContext, args: CommentRequest) {
  const { comments: placed, lostComments } = context.timeline.symbols;
  const matches = ({ text }: Comment) => text.toLowerCase().includes(args.query.toLowerCase());
  const lost = lostComments
    .filter(matches)
    .map(({ text, follows }) => ({ text, follows: `${follows?.name}+${follows?.offset}`, missing: true }));
  const found = placed
    .filter(matches)
    .sort((a, b) => (a.romOffset ?? -1) - (b.romOffset ?? -1) || a.address - b.address)
    .map((one) => ({ ...describePlace(context, one), text: one.text }));
  return pageAs("comments", [...lost, ...found], args);
}

/** Returns the id in the bin of the last that it removed. */
function remove(context: MachineContext, removed: StoredComment[]): string | undefined {
  const { game } = context.timeline.run;
  for (const { id } of removed) comments.delete(context.batch, game, id);
  return removed.map((comment) => discard(context, game, { kind: "comment", comment }, comment.by)).at(-1);
}

function write(context: MachineContext, place: SymbolLocation, text: string) {
  const { symbols, run, emulator } = context.timeline;
  const own = symbols.commentsAt(place).flatMap(({ stored }) => stored ?? []);
  if (text === "" && own.length === 0)
    throw new CallError(`There is no comment of your own at ${formatAddress(place.address)} to remove.`, 404);
  if (own.length === 1 && own[0]?.text === text) return undefined;
  const undo = remove(context, own);
  if (text === "") return undo;
  const label = symbols.labelAt(place.address, place.romOffset);
  const id = newId();
  comments.put(context.batch, [run.game, id], {
    ...place,
    id,
    text,
    follows: label && { name: label.item.name, offset: label.distance },
    byte: place.romOffset === undefined ? undefined : emulator.rom[place.romOffset],
    sha1: run.sha1,
    by: context.session,
  });
  return undo;
}

export function comment(context: MachineContext, args: CommentRequest) {
  const { address, bank } = args;
  if (address === undefined) {
    if (args.text === undefined && bank === undefined) return list(context, args);
    throw new CallError('Give the "address" that the comment is on.');
  }
  const place = placeOf(context, { address, bank });
  const text = args.text?.replace(/\r\n?/g, "\n").trim();
  if (text === undefined) {
    const present = context.timeline.symbols.commentAt(place.address, place.romOffset);
    return { ...describePlace(context, place), text: present ?? null };
  }
  const undo = write(context, place, text);
  return { ...describePlace(context, place), text: text || null, undo };
}
