import { notesIfAny } from "../../base/calls/notes.ts";
import { CallError } from "../../base/errors.ts";
import type { Place } from "../../base/memory/areas.ts";
import { readSpan } from "../../base/memory/bus.ts";
import { type Access, Accesses, WHOLE_VALUE_BYTES } from "./accesses.ts";
import { blindSpots } from "./blind-spots.ts";
import { compare, type Debugger, type Moment } from "./debugger.ts";
import { describeAccess } from "./describe-access.ts";
import { isMemory } from "./identity.ts";
import { lookBack, type Report } from "./look-back.ts";
import {
  type CheatWrite,
  changeOfRom,
  cheatName,
  lastCheatOn,
  lastEventOn,
  lastReset,
  type OutsideWrite,
} from "./outside-writes.ts";
import { checkIsOnBus, locate, type Target, UnseenError } from "./watched-bytes.ts";

/** A DMA is seldom started longer than this before it writes, so the search for its start goes no further. */
const START_FRAMES = 2;

interface Options {
  maxFrames: number;
  changesOnly: boolean;
}

export interface LastWrite {
  moment?: Moment | undefined;
  /** The game's own last write. */
  write: Record<string, unknown> | null;
  /** What has set the bytes since that write, or instead of one: a call, a cheat or a reset. */
  setBy?: string | undefined;
  searchedTo?: number | undefined;
  notes?: string[] | undefined;
}

/**
 * `left` holds, by offset, the bytes that the found write left or, if there is none, those at the start of the search.
 */
async function search(debug: Debugger, target: Target, since: Moment, { maxFrames, changesOnly }: Options) {
  const earliest = Math.max(since.frame, debug.here.frame - maxFrames);
  let left = new Map<number, number | undefined>();
  const watch = (isWanted: (moment: Moment) => boolean, report: Report<Access>) => {
    let before: number | undefined;
    let firstFrame: number | undefined;
    const accesses = new Accesses(debug, [target], (access) => {
      const { moment, shown, lacksStart } = access;
      const isNews = !changesOnly || shown.value !== before;
      // A hardware register cannot be read, so only the write before tells whether this one changed it.
      const needsEarlier =
        (changesOnly && before === undefined) ||
        (lacksStart && moment.frame - (firstFrame ?? moment.frame) < START_FRAMES);
      before = shown.value;
      if (isNews && isWanted(moment) && compare(moment, since) > 0) report(access, { needsEarlier });
    });
    // What is there as a frame starts, or after a call has written, is what the next write may change.
    const run = () => {
      if (changesOnly) before = accesses.valueNow(target) ?? before;
      if (debug.frame === earliest)
        left = new Map(accesses.bytes.of(target).map(({ offset, read }) => [offset, read?.()]));
    };
    const callbacks = () => {
      firstFrame ??= debug.frame;
      return [
        ...(accesses.watcher.callbacks?.() ?? []),
        { instruction: debug.frame === since.frame ? since.instruction : 0, run },
      ];
    };
    return { ...accesses.watcher, callbacks };
  };
  const { found, searchedTo } = await lookBack<Access>(debug, earliest, watch, { includesHere: true });
  if (found) {
    const { first, length, value = 0 } = found.shown;
    const isBigEndian = debug.timeline.emulator.bus.endian === "big";
    const byte = (at: number) => (value >>> (8 * (isBigEndian ? length - 1 - at : at))) & 0xff;
    left = new Map(Array.from({ length }, (_, at) => [first.offset + at, byte(at)]));
  }
  return { found, searchedTo, left };
}

function differsFrom(debug: Debugger, target: Target, left: Map<number, number | undefined>): boolean {
  return [...left].some(([offset, byte]) => {
    const { found } = locate(debug, target, offset);
    return (
      found &&
      isMemory(found.region, "write") &&
      byte !== undefined &&
      readSpan({ ...found, length: 1 })[0] !== byte
    );
  });
}

function wroteLast(
  { frame, isConditional, follows }: CheatWrite,
  latest: {
    write: Moment | undefined;
    event: OutsideWrite | undefined;
    searchedTo: number;
    hasChanged: boolean;
  },
): boolean {
  const { write, event, searchedTo, hasChanged } = latest;
  // Whether a condition held is not recorded, but a change that nothing else made shows that it did.
  if (isConditional && !hasChanged) return false;
  if (write) return compare({ frame, instruction: 0 }, write) >= 0;
  if (frame < searchedTo) return false;
  const order = event ? compare({ frame, instruction: 0 }, event.moment) : 1;
  return order > 0 || (order === 0 && event !== undefined && follows(event));
}

export async function lastWrite(
  debug: Debugger,
  place: Place,
  length: number,
  options: Options,
): Promise<LastWrite> {
  if (options.changesOnly && length > WHOLE_VALUE_BYTES)
    throw new CallError(
      `"changed" follows one value of up to ${WHOLE_VALUE_BYTES} bytes. Give a shorter "length".`,
    );
  const target = { on: "write", place, length } as const;
  checkIsOnBus(debug, target);
  const located = Array.from({ length }, (_, offset) => locate(debug, target, offset));
  const bytes = located.flatMap(({ found }) => found ?? []);
  const [event, held, inRom] = [
    lastEventOn(debug, located),
    lastCheatOn(debug, bytes),
    changeOfRom(debug, bytes),
  ];
  const searched = await search(debug, target, event?.moment ?? { frame: 0, instruction: 0 }, options).catch(
    (error) => {
      if (!(error instanceof UnseenError && inRom)) throw error;
    },
  );
  if (!searched) return { write: null, setBy: inRom };

  const { found, searchedTo, left } = searched;
  const hasRun = compare(debug.here, { frame: searchedTo, instruction: 0 }) > 0;
  const hasChanged = hasRun && !debug.stopped && differsFrom(debug, target, left);
  const byEvent = event && !found && !debug.stopped && searchedTo === event.moment.frame;
  const notes = blindSpots(debug, target, found !== undefined || Boolean(byEvent));
  const latest = { write: found?.moment, event, searchedTo, hasChanged };
  const byCheat =
    held && !debug.stopped && wroteLast(held, latest)
      ? `${cheatName(held.cheat)} at frame ${held.frame}`
      : undefined;
  const byReset = hasChanged ? lastReset(debug, found?.moment.frame ?? searchedTo) : undefined;
  const setBy =
    byCheat ?? byReset ?? inRom ?? (byEvent ? `${event.what} at frame ${event.moment.frame}` : undefined);
  if (held?.isOn)
    notes.push(
      `It is held by ${cheatName(held.cheat)}, which writes it after each frame${held.isConditional ? " in which its condition holds" : ""}.`,
    );
  if (hasChanged && !byCheat && !byReset)
    notes.push(
      `It has changed since ${found ? "that write" : `frame ${searchedTo}`}, by something that the debugger does not see, such as a coprocessor or the core itself.`,
    );
  return {
    moment: found?.moment,
    write: found ? { frame: found.moment.frame, ...describeAccess(debug, found) } : null,
    setBy,
    searchedTo: found ? undefined : searchedTo,
    notes: notesIfAny(notes),
  };
}
