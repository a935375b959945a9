/** Finds the frames that are worth recording, by replays that only watch for stores to the wanted cells. */

import { AddressFilter, type MaskedRange } from "../../cores/instrumentation/address-filter.ts";
import type { Watcher } from "../../cores/instrumentation/tracer.ts";
import type { Cell, DataPaths } from "../../platforms/contract/data-paths.ts";
import { type Debugger, SNAPSHOT_FRAMES } from "../debugger/debugger.ts";
import type { Cells } from "./cells.ts";

/** Each window is this share of the way back, up to a limit, so that a search goes little further than it must. */
const WINDOW_SHARE = 1 / 4;
const LONGEST_WINDOW = 2400;
/** A replay leaves at most this many snapshots, from which its frames can soon be reached again. */
const SNAPSHOTS = 12;
const NEVER = -1;

/** The frames from `from` on that write a cell, in order. */
interface History {
  from: number;
  writes: number[];
}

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
  /** What is known of a cell is kept, so no frame is searched twice for it. */
  readonly #histories = new Map<Cell, History>();
  /** If the last search was interrupted, no wanted cell is written between this frame and where it began. */
  searchedTo = Infinity;

  constructor(
    private readonly debug: Debugger,
    private readonly cells: Cells,
    private readonly paths: DataPaths,
  ) {}

  /** Returns the last frame from `floor` up, and before `before`, that writes any of the cells. `before` must never rise. */
  async lastWrite(wanted: Cell[], before: number, floor: number): Promise<number | undefined> {
    const { debug } = this;
    const histories = wanted.map((cell) => this.#historyBefore(cell, before));
    for (;;) {
      const last = histories.reduce((latest, { writes }) => Math.max(latest, writes.at(-1) ?? NEVER), NEVER);
      const searched = histories.reduce((latest, { from }) => Math.max(latest, from), 0);
      const needed = Math.max(floor, last + 1);
      if (searched <= needed) return last >= floor ? last : undefined;
      this.searchedTo = searched;
      const size = Math.min(Math.ceil((before - searched) * WINDOW_SHARE), LONGEST_WINDOW);
      const from = Math.max(floor, debug.nearestStart(Math.max(needed, searched - 1 - size)));
      // Snapshots thin out as a search goes on, or they would cost as much as it does and push out those it needs.
      const snapshotFrames = Math.max(SNAPSHOT_FRAMES, size, Math.ceil((searched - from) / SNAPSHOTS));
      await this.#search(wanted, from, searched - 1, snapshotFrames);
      if (debug.stopped) return undefined;
    }
  }

  #historyBefore(cell: Cell, before: number): History {
    const history = this.#histories.get(cell) ?? { from: before, writes: [] };
    this.#histories.set(cell, history);
    history.from = Math.min(history.from, before);
    while ((history.writes.at(-1) ?? NEVER) >= before) history.writes.pop();
    return history;
  }

  /** Extends the cells' histories back to `from`. They must all reach the end of frame `to` already. */
  async #search(cells: Cell[], from: number, to: number, snapshotFrames: number): Promise<void> {
    const historyOf = (cell: Cell) => this.#histories.get(cell) as History;
    const found = new Map<Cell, number[]>();
    for (const cell of cells) if (historyOf(cell).from > from) found.set(cell, []);
    await this.debug.replayFrames(this.#watcher(found), from, to, snapshotFrames);
    if (this.debug.stopped) return;
    for (const [cell, writes] of found) {
      const history = historyOf(cell);
      history.writes = writes.filter((frame) => frame < history.from).concat(history.writes);
      history.from = from;
    }
  }

  /** The watcher adds each frame that writes a cell to that cell's list. */
  #watcher(found: Map<Cell, number[]>): Watcher {
    const { debug, cells } = this;
    const wanted = [...found.keys()];
    const { tracer } = debug;
    const { comparisons, homeOfPort } = tracer.instrumentation;
    const compared = comparisons?.regions ?? [];
    const portOf = (cell: Cell) => this.paths.redrawnRegions?.[cells.regionAt(cell)?.name ?? ""];
    const needsPorts = cells.behindPorts.size > 0 || wanted.some((cell) => portOf(cell) !== undefined);
    let sent = { port: -1, frame: -1, count: -1 };
    const isReal = (port: number | undefined) =>
      port === undefined || (port === sent.port && sent.frame === debug.frame && sent.count === tracer.count);
    const hear = (pointer: number, size: number) => {
      for (let cell = pointer; cell < pointer + size; cell++) {
        const writes = found.get(cell);
        if (writes && writes.at(-1) !== debug.frame && (!needsPorts || isReal(portOf(cell))))
          writes.push(debug.frame);
      }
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
      skipsDrawing: true,
      heap: (_, pointer, size) => hear(pointer, size),
      comparison: (pointer, size) =>
        compared.includes(cells.regionAt(pointer)?.name ?? "") && hear(pointer, size),
    };
  }
}
