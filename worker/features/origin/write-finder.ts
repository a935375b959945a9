/** Finds the frames that are worth recording, by replays that only watch for stores to the wanted cells. */

import { AddressFilter, type MaskedRange } from "../../cores/instrumentation/address-filter.ts";
import type { Watcher } from "../../cores/instrumentation/tracer.ts";
import type { Cell, DataPaths } from "../../platforms/contract/data-paths.ts";
import { type Debugger, SNAPSHOT_FRAMES } from "../debugger/debugger.ts";
import type { Cells } from "./cells.ts";

/** Each window is as long as all that has been searched, up to this. */
const LONGEST_WINDOW = 2400;
/** A replay leaves at most this many snapshots, from which its frames can soon be reached again. */
const SNAPSHOTS = 12;
const NEVER = -1;

function rangesOf(cells: Cell[]): MaskedRange[] {
  const ranges: { interval: [number, number] }[] = [];
  for (const cell of cells.toSorted((a, b) => a - b)) {
    const last = ranges.at(-1)?.interval;
    if (last?.[1] === cell - 1) last[1] = cell;
    else ranges.push({ interval: [cell, cell] });
  }
  return ranges;
}

export class WriteFinder {
  /** The last frame in which each cell was written, from `#from` to the frame at which the last search began. */
  #written = new Map<Cell, number>();
  #from = 0;

  constructor(
    private readonly debug: Debugger,
    private readonly cells: Cells,
    private readonly paths: DataPaths,
  ) {}

  /** Returns the last frame from `floor` up, and before `before`, that writes any of the cells. */
  async lastWrite(wanted: Cell[], before: number, floor: number): Promise<number | undefined> {
    const { debug } = this;
    const isKnown = wanted.every((cell) => (this.#written.get(cell) ?? before) < before);
    if (!isKnown) [this.#written, this.#from] = [new Map(wanted.map((cell) => [cell, NEVER])), before];
    for (;;) {
      const last = wanted.reduce(
        (latest, cell) => Math.max(latest, this.#written.get(cell) as number),
        NEVER,
      );
      if (last !== NEVER || this.#from <= floor) return last >= floor ? last : undefined;
      const to = Math.min(this.#from, before) - 1;
      const size = Math.min(Math.max(0, before - this.#from), LONGEST_WINDOW);
      const from = Math.max(floor, debug.nearestStart(Math.max(0, to - size)));
      this.#written = new Map(wanted.map((cell) => [cell, NEVER]));
      await debug.replayFrames(
        this.#watcher(wanted),
        from,
        to,
        Math.max(SNAPSHOT_FRAMES, Math.ceil((to - from) / SNAPSHOTS)),
      );
      if (debug.stopped) return undefined;
      this.#from = from;
    }
  }

  /** The earliest frame that has been searched. */
  get searchedTo(): number {
    return this.#from;
  }

  #watcher(wanted: Cell[]): Watcher {
    const { debug, cells } = this;
    const written = this.#written;
    const { tracer } = debug;
    const { comparisons, homeOfPort } = tracer.instrumentation;
    const compared = comparisons?.regions ?? [];
    const portOf = (cell: Cell) => this.paths.redrawnRegions?.[cells.regionAt(cell)?.name ?? ""];
    const needsPorts = cells.behindPorts.size > 0 || wanted.some((cell) => portOf(cell) !== undefined);
    let sent = { port: -1, frame: -1, count: -1 };
    const isReal = (port: number | undefined) =>
      port === undefined || (port === sent.port && sent.frame === debug.frame && sent.count === tracer.count);
    const hear = (pointer: number, size: number) => {
      for (let cell = pointer; cell < pointer + size; cell++)
        if (written.has(cell) && (!needsPorts || isReal(portOf(cell)))) written.set(cell, debug.frame);
    };
    const { platform, bus } = debug.timeline.emulator;
    const port: Watcher["port"] = (on, address, size) => {
      for (let at = address; at < address + size; at++) {
        sent = {
          port: homeOfPort?.(at, on, { platform, bus }) ?? at,
          frame: debug.frame,
          count: tracer.count,
        };
        hear(cells.behindPorts.get(sent.port) ?? 0, 1);
      }
    };
    return {
      stores: AddressFilter.of(rangesOf(wanted)),
      port: needsPorts ? port : undefined,
      skipsPortReads: true,
      heap: (_, pointer, size) => hear(pointer, size),
      comparison: (pointer, size) =>
        compared.includes(cells.regionAt(pointer)?.name ?? "") && hear(pointer, size),
    };
  }
}
