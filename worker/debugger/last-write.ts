import { CallError } from "../calls/errors.ts";
import { type Place, spansAt } from "../memory/areas.ts";
import { BUS } from "../memory/store.ts";
import type { JournalEvent } from "../timeline/journal.ts";
import { type Access, Accesses, describeAccess, WHOLE_VALUE_BYTES } from "./accesses.ts";
import { compare, type Debugger, type Moment } from "./debugger.ts";
import { lookBack, type Report } from "./look-back.ts";

const OUTSIDERS: Partial<Record<JournalEvent["kind"], string>> = {
  poke: "a memory write call",
  inside: "a memory write call",
  state: "a loaded state",
  battery: "an imported battery save",
  reset: "a power cycle",
};

/** The last event of the journal that set those bytes, which no instruction did. */
function lastOutsider({ timeline, here }: Debugger, place: Place, length: number): JournalEvent | undefined {
  const { bus } = timeline.emulator;
  const spans =
    "region" in place
      ? spansAt(bus, place, length)
      : Array.from({ length }, (_, at) => place.address + at).flatMap((address) =>
          bus.find(address) ? bus.spansAt(address, 1) : [],
        );
  // A write inside a frame does not count if it is yet to come, or if one at an earlier instruction has replaced it.
  let limit = here;
  return timeline.journal.lastEvent(timeline.journal.position, (event) => {
    if (event.kind === "inside") {
      if (compare(event, limit) > 0) return false;
      limit = event;
    }
    const poke = event.kind === "poke" ? event : event.kind === "inside" ? event.poke : undefined;
    if (poke?.region === BUS) {
      const starts =
        "address" in place ? [place.address] : spans.map((at) => bus.addressOf(at.region, at.offset));
      return starts.some(
        (start) =>
          start !== undefined && start < poke.offset + poke.bytes.length && poke.offset < start + length,
      );
    }
    if (poke)
      return spans.some(
        ({ region, offset, length }) =>
          region.name === poke.region &&
          offset < poke.offset + poke.bytes.length &&
          poke.offset < offset + length,
      );
    return (
      event.kind === "state" ||
      (event.kind === "reset" && event.hard && spans.every(({ region }) => region.name !== "sram")) ||
      (event.kind === "battery" && spans.some(({ region }) => region.name === "sram"))
    );
  });
}

export async function lastWrite(
  debug: Debugger,
  place: Place,
  length: number,
  { maxFrames, changesOnly }: { maxFrames: number; changesOnly: boolean },
) {
  if (changesOnly && length > WHOLE_VALUE_BYTES)
    throw new CallError(
      `"changed" follows one value of up to ${WHOLE_VALUE_BYTES} bytes. Give a shorter "length".`,
    );
  const outsider = lastOutsider(debug, place, length);
  const since = {
    frame: outsider?.frame ?? 0,
    instruction: outsider?.kind === "inside" ? outsider.instruction : 0,
  };
  const earliest = Math.max(since.frame, debug.here.frame - maxFrames);
  const watch = (isWanted: (moment: Moment) => boolean, report: Report<Access>) => {
    let before: number | undefined;
    const target = { on: "write", place, length } as const;
    const accesses = new Accesses(debug, [target], (access) => {
      const { moment, value } = access;
      const isNews = !changesOnly || value !== before;
      // A hardware register cannot be read, so only the write before tells whether this one changed it.
      const needsEarlier = changesOnly && before === undefined;
      before = value;
      if (isNews && isWanted(moment) && compare(moment, since) > 0) report(access, { needsEarlier });
    });
    // What is there as a frame starts, or after a call has written, is what the next write may change.
    const keep = () => {
      before = accesses.valueNow(target) ?? before;
    };
    const appointments = () => [
      ...(accesses.watcher.appointments?.() ?? []),
      { instruction: debug.frame === since.frame ? since.instruction : 0, keep },
    ];
    return { ...accesses.watcher, appointments };
  };
  const { found, searchedTo } = await lookBack<Access>(debug, earliest, watch, { includesHere: true });
  const byOutsider = outsider && !found && !debug.stopped && searchedTo === outsider.frame;
  return {
    moment: found?.moment,
    write: found ? { frame: found.moment.frame, ...describeAccess(debug, found) } : null,
    setBy: byOutsider ? `${OUTSIDERS[outsider.kind]} at frame ${outsider.frame}` : undefined,
    searchedTo: found ? undefined : searchedTo,
  };
}
