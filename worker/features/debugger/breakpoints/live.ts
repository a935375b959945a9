/** Stops a game that runs in real time. */

import type { Watcher } from "../../../cores/instrumentation/tracer.ts";
import type { Position } from "../../../engine/journal/journal.ts";
import type { PlayBreakpoints } from "../../../engine/play/player.ts";
import type { Breakpoint } from "../../../engine/storage/records.ts";
import type { SymbolTable } from "../../../engine/symbols/symbol-table.ts";
import type { Timeline } from "../../../engine/timeline/timeline.ts";
import { compare, Debugger, type Moment, SNAPSHOT_FRAMES } from "../debugger.ts";
import { isBound } from "./bind.ts";
import { arriveAt, bindAll, type Hit, watchBreakpoints } from "./watch.ts";

export class LiveBreakpoints implements PlayBreakpoints {
  goToHit: PlayBreakpoints["goToHit"];
  #hit: Hit | undefined;
  /** A watcher remembers what it has seen, so it serves only while play goes on from where its last frame ended. */
  #armed: { watcher: Watcher; symbols: SymbolTable; ended: Position } | undefined;
  #framesRun = 0;

  static async open(timeline: Timeline, stored: Breakpoint[], lastStop?: Position): Promise<LiveBreakpoints> {
    return new LiveBreakpoints(await Debugger.open(timeline), stored, lastStop);
  }

  private constructor(
    private readonly debug: Debugger,
    private readonly stored: Breakpoint[],
    private readonly lastStop: Position | undefined,
  ) {}

  watching(action: () => void): void {
    const { emulator, journal, symbols } = this.debug.timeline;
    const last = this.#armed;
    const goesOn = last?.symbols === symbols && last.ended.frame === journal.position.frame;
    const watcher = goesOn ? last.watcher : this.#arm();
    emulator.debug.watch(watcher);
    action();
    // Moving to the other core costs several frames' time, so the machine stays here for the calls in between.
    emulator.debug.watch({});
    this.#armed = { watcher, symbols, ended: journal.position };
  }

  step(): boolean {
    const { debug } = this;
    const { timeline } = debug;
    const { journal, keyframes } = timeline;
    // The way back to a hit must not lead through the events of a future that this play has left.
    if (!journal.isAtEnd) journal.startBranch();
    if (this.#framesRun++ % SNAPSHOT_FRAMES === 0) keyframes.keepInMemory(journal.position);
    const { head } = journal;
    debug.frame = timeline.frame;
    const polled = timeline.step();
    const hit = this.#hit;
    if (!hit) return polled;
    // The rest of this frame has not happened yet.
    timeline.forget(head);
    this.goToHit = async () => {
      timeline.emulator.debug.unwatch();
      await debug.goTo(hit.moment);
      return arriveAt(debug, hit);
    };
    return polled;
  }

  #arm(): Watcher {
    const { debug, lastStop } = this;
    const { here } = debug;
    // A frame's first instruction is still to come, unless a breakpoint has just stopped the machine there.
    const isAtStop = !this.#armed && lastStop?.frame === here.frame && !lastStop.instruction;
    const passed: Moment = here.instruction > 0 || isAtStop ? here : { ...here, instruction: -1 };
    return watchBreakpoints(
      debug,
      bindAll(debug, this.stored).filter(isBound),
      (moment) => !this.#hit && compare(moment, passed) > 0,
      (hit) => {
        this.#hit = hit;
      },
    );
  }
}
