/** What sets cells without an instruction: calls, loaded states, power cycles and cheats. */

import { bytesOf, cellsOf, isWritable } from "../../engine/emulator/run-effects.ts";
import { BUS } from "../../engine/emulator/store.ts";
import type { JournalEvent, Poke } from "../../engine/journal/journal.ts";
import type { Cheat } from "../../formats/cheats/effect.ts";
import type { Cell } from "../../platforms/contract/data-paths.ts";
import { compare, type Debugger } from "../debugger/debugger.ts";
import { cheatName, EVENT_NAMES, isSaveRegion, modsHistory } from "../debugger/outside-writes.ts";
import { type Cells, FIRST_LATCH } from "./cells.ts";

export interface OutsideWrite {
  what: string;
  /** It wrote as each of these frames was about to start, or inside the one frame, before `instruction`. */
  firstFrame: number;
  lastFrame: number;
  instruction?: number | undefined;
  sets(cell: Cell): boolean;
  /** Set for a cheat that writes only when its condition holds, which is not recorded. */
  isConditional?: boolean;
}

/** Lists the writes up to the present moment. Of those at one moment, the last comes first. */
export function outsideWrites(debug: Debugger, cells: Cells): OutsideWrite[] {
  const { journal, emulator } = debug.timeline;
  const { bus } = emulator;
  const isSaved = (cell: Cell) => isSaveRegion(cells.regionAt(cell)?.name);
  const poked = ({ region: name, offset, bytes }: Poke) => {
    const region = bus.regions.find((one) => one.name === name);
    const cellAt = (at: number) =>
      name === BUS || !region ? cells.atAddress(at) : cells.inRegion(region, at);
    let all: Set<Cell> | undefined;
    return (cell: Cell) => {
      all ??= new Set(Array.from(bytes, (_, at) => cellAt(offset + at)));
      return all.has(cell);
    };
  };
  const cheated = ({ effects }: Cheat) => {
    const bytes = effects.flatMap((effect) =>
      effect.kind === "write"
        ? cellsOf(bus, effect)
            .flatMap((cell) => bytesOf(bus, cell) ?? [])
            .filter((byte) => effect.acts || isWritable(byte))
        : [],
    );
    const all = new Set(bytes.map(({ region, offset }) => cells.inRegion(region, offset)));
    return {
      sets: (cell: Cell) => all.has(cell),
      isConditional: effects.some(({ kind }) => kind !== "write"),
    };
  };

  // A write inside a frame does not count if it is yet to come, or if one at an earlier instruction has replaced it.
  let limit = debug.here;
  const ofEvent = (event: JournalEvent): OutsideWrite[] => {
    const when = {
      what: EVENT_NAMES[event.kind] ?? event.kind,
      firstFrame: event.frame,
      lastFrame: event.frame,
    };
    if (event.kind === "poke") return [{ ...when, sets: poked(event) }];
    if (event.kind === "state") return [{ ...when, sets: () => true }];
    if (event.kind === "battery") return [{ ...when, sets: isSaved }];
    if (event.kind === "reset" && event.hard) return [{ ...when, sets: (cell) => !isSaved(cell) }];
    if (event.kind === "cheats")
      return event.set.map((cheat) => ({ ...when, what: cheatName(cheat), ...cheated(cheat) }));
    if (event.kind !== "inside" || compare(event, limit) > 0) return [];
    limit = event;
    const instruction = event.instruction || undefined;
    if (event.poke) return [{ ...when, instruction, sets: poked(event.poke) }];
    const what = `a call that set ${Object.keys(event.registers ?? {}).join(" and ")}, if the value was there`;
    return [{ ...when, what, instruction, sets: (cell) => cell < FIRST_LATCH, isConditional: true }];
  };
  const events = journal.eventsUpTo(journal.position).toReversed().flatMap(ofEvent);
  // Cheats also write as each frame ends, which is before the events of the next.
  const held = modsHistory(debug).flatMap(({ event, mods, until }) =>
    until > event.frame
      ? mods.cheats.map((cheat) => ({
          what: cheatName(cheat),
          firstFrame: event.frame + 1,
          lastFrame: until,
          ...cheated(cheat),
        }))
      : [],
  );
  return [...events, ...held];
}
