/** The ops of the `cheats` tool. */

import { exactlyOne } from "../../base/calls/fields.ts";
import type { FileInput } from "../../base/calls/files.ts";
import { type PageRequest, pageFrom } from "../../base/calls/paging.ts";
import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import { limits, megabytes } from "../../base/limits.ts";
import { PERSON_SESSION } from "../../base/protocol/wire.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { mayRemove } from "../../engine/storage/actor.ts";
import { discard } from "../../engine/storage/bin.ts";
import { changeCheats } from "../../engine/storage/cheat-lists.ts";
import { cheatLists } from "../../engine/storage/records.ts";
import { addressOn, locateOn } from "../../engine/timeline/scope.ts";
import type { Cheat } from "../../formats/cheats/effect.ts";
import { CheatList, type CheatQuery } from "./cheat-list.ts";
import { makeCodes } from "./make-codes.ts";

const MOST_REPORTED = 8;

async function listOn({ timeline }: MachineContext): Promise<CheatList> {
  return CheatList.on(timeline, (await cheatLists.get(timeline.run.game))?.cheats);
}

/** Stores what a call has done to the game's list. Returns the id in the bin of the entries that it removed. */
async function store(context: MachineContext, list: CheatList, removed: readonly Cheat[] = []) {
  const { batch, timeline, machine, session } = context;
  const { game } = timeline.run;
  if (list.changed.length + removed.length === 0) return undefined;
  const before = new Map((await cheatLists.get(game))?.cheats.map((cheat) => [cheat.code, cheat]));
  const set = list.changed.flatMap((cheat) => {
    const { by } = before.get(cheat.code) ?? { by: session };
    // A caller with a link may switch someone else's cheat, but may not rename it in the list.
    return mayRemove(context, by) ? [{ ...cheat, by }] : [];
  });
  const cheats = removed.map(
    ({ code, format, name }) => before.get(code) ?? { code, format, name, by: machine.owner },
  );
  const codes = cheats.map(({ code }) => code);
  changeCheats(batch, game, set, codes);
  if (cheats.length === 0) return undefined;
  const others = cheats.map(({ by }) => by).filter((by) => by !== session);
  const maker = others.length === 0 ? session : others.find((by) => by === PERSON_SESSION);
  return discard(context, game, { kind: "cheats", cheats }, maker);
}

export async function apply(context: MachineContext, args: CheatQuery & { enabled: boolean }) {
  if (args.code === undefined && args.name === undefined)
    throw new CallError('Give a "code", or the "name" of a listed cheat.');
  const list = await listOn(context);
  const report = list.apply(args, args.enabled);
  await store(context, list);
  return { ...report };
}

export async function remove(context: MachineContext, args: CheatQuery & { all?: boolean }) {
  exactlyOne({ ...args, all: args.all || undefined }, ["code", "name", "all"]);
  const list = await listOn(context);
  const removed = args.all ? list.all : [list.find(args)];
  list.remove(removed);
  return { removed: removed.length, left: list.all.length, undo: await store(context, list, removed) };
}

export async function list(context: MachineContext, args: PageRequest & { query: string }) {
  const list = await listOn(context);
  const query = args.query.toLowerCase();
  const found = list.all
    .filter((cheat) => `${cheat.name ?? ""}\n${cheat.code}`.toLowerCase().includes(query))
    .sort((a, b) => Number(b.enabled) - Number(a.enabled));
  const take = (skip: number, limit: number) =>
    found.slice(skip, skip + limit).map((one) => list.describe(one));
  const { items, position } = pageFrom(found.length, take, args);
  return { ...position, cheats: items, formats: list.reader.examples };
}

export async function make(
  context: MachineContext,
  args: { address: number | string; value: number; size?: number; compare?: number; format?: string },
) {
  const { timeline } = context;
  const { value, compare } = args;
  const at = addressOn(timeline, args.address);
  const { size: typed, romOffset } = locateOn(timeline, args.address);
  const largest = Math.max(value, compare ?? 0);
  const size = args.size ?? typed ?? (largest > 0xffff ? 4 : largest > 0xff ? 2 : 1);
  if (size !== 1 && size !== 2 && size !== 4) throw new CallError('Give a "size" of 1, 2 or 4.');
  if (largest >= 256 ** size) throw new CallError(`${largest} does not fit in ${8 * size} bits.`);
  if (at < 0) throw new CallError("An address cannot be negative.");
  const { reader } = await listOn(context);
  const made = makeCodes(reader, { address: at, size, value, compare }, romOffset, args.format);
  return { address: formatAddress(at), size, ...made };
}

export async function importFile(context: MachineContext, args: FileInput) {
  const file = await context.files.receive(args, limits.cheatFileBytes);
  if (file.length > limits.cheatFileBytes)
    throw new CallError(`A cheat file is ${megabytes(limits.cheatFileBytes)} at most.`, 413);
  const list = await listOn(context);
  const { cheats: found, bad } = await list.import(file);
  await store(context, list);
  const on = found.filter(({ enabled }) => enabled);
  return {
    imported: found.length,
    on: on.length,
    cheats: [...on, ...found.filter(({ enabled }) => !enabled)]
      .slice(0, MOST_REPORTED)
      .map((one) => list.describe(one)),
    ...(bad.length > 0 && { badLines: bad.length, skipped: bad.slice(0, MOST_REPORTED) }),
  };
}
