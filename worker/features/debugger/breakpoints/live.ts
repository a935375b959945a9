/** Stops a game that runs in real time. */

import type { Position } from "../../../engine/journal/journal.ts";
import type { PlayBreakpoints } from "../../../engine/play/player.ts";
import type { Breakpoint } from "../../../engine/storage/records.ts";
import type { SymbolTable } from "../../../engine/symbols/symbol-table.ts";
import type { Timeline } from "../../../engine/timeline/timeline.ts";
import { Debugger, type Search, SNAPSHOT_FRAMES } from "../debugger.ts";
import { isBound } from "./bind.ts";
import { arriveAt, hitSearch } from "./stopping.ts";
import { bindAll, type Hit } from "./watch.ts";

export class LiveBreakpoints implements PlayBreakpoints {
  goToHit: PlayBreakpoints["goToHit"];
  #search: Search<Hit> | undefined;
  /** A search remembers what it has seen, so it serves only while play goes on from where it left off. */
  #leftOff: { frame: number; symbols: SymbolTable } | undefined;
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
    const { timeline } = this.debug;
    const { emulator, symbols } = timeline;
    if (this.#leftOff?.symbols !== symbols || this.#leftOff.frame !== timeline.frame)
      this.#search = this.#arm();
    emulator.debug.watch(this.#search?.watcher);
    action();
    // Moving to the other core costs several frames' time, so the machine stays here for the calls in between.
    emulator.debug.watch({});
    this.#leftOff = { frame: timeline.frame, symbols };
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
    const hit = this.#search?.found();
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

  #arm(): Search<Hit> {
    const { debug, lastStop } = this;
    const { here } = debug;
    // A frame's first instruction is still to come, unless a breakpoint has just stopped the machine there.
    const isAtStop = !this.#leftOff && lastStop?.frame === here.frame && !lastStop.instruction;
    const passed = here.instruction > 0 || isAtStop ? here : { ...here, instruction: -1 };
    return hitSearch(debug, bindAll(debug, this.stored).filter(isBound), passed);
  }
}
