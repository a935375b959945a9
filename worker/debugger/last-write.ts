import { type Place, spansAt } from "../memory/areas.ts";
import type { JournalEvent } from "../timeline/journal.ts";
import { type Access, Accesses, describeAccess } from "./accesses.ts";
import type { Debugger } from "./debugger.ts";
import { lookBack } from "./look-back.ts";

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
  const spans = "region" in place || bus.find(place.address) ? spansAt(bus, place, length) : [];
  return timeline.journal.lastEvent(timeline.journal.position, (event) => {
    if (event.kind === "inside" && event.frame === here.frame && event.instruction > here.instruction)
      return false;
    const poke = event.kind === "poke" ? event : event.kind === "inside" ? event.poke : undefined;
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
  const outsider = lastOutsider(debug, place, length);
  const since = {
    frame: outsider?.frame ?? 0,
    instruction: outsider?.kind === "inside" ? outsider.instruction : 0,
  };
  const earliest = Math.max(since.frame, debug.here.frame - maxFrames);
  const watch = (isWanted: (moment: Access["moment"]) => boolean, report: (access: Access) => void) => {
    let before: number | undefined;
    const target = { on: "write", place, length } as const;
    const accesses = new Accesses(debug, [target], (access) => {
      const { moment, value } = access;
      const isNews = !changesOnly || value !== before;
      before = value;
      if (
        isNews &&
        isWanted(moment) &&
        (moment.frame > since.frame || moment.instruction > since.instruction)
      )
        report(access);
    });
    const appointments = () => {
      const carried = accesses.watcher.appointments?.() ?? [];
      // What is there as a frame starts is what its first write may change.
      if (changesOnly && carried.length === 0) before = accesses.valueNow(target) ?? before;
      return carried;
    };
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
