import { CallError } from "../../../base/errors.ts";
import { formatAddress } from "../../../base/hex.ts";
import type { Watcher } from "../../../cores/instrumentation/tracer.ts";
import { addressOn } from "../../../engine/timeline/scope.ts";
import { compare, type Debugger, type Moment } from "../../debugger/debugger.ts";

const BANK_BYTES = 0x10000;
const BANKS = 256;

/** The instruction with which a port starts each tick. */
export class TickRoutine {
  readonly address: number;
  /** The address and its mirrors, since a SNES game often runs in bank $80 what was linked for bank $00. */
  readonly #pcs = new Set<number>();
  /** A routine that was given by name is matched only in its own bank. */
  readonly #romOffset: number | undefined;

  constructor(
    private readonly debug: Debugger,
    given: number | string,
  ) {
    const { timeline } = debug;
    const { bus, platform } = timeline.emulator;
    this.address = addressOn(timeline, given);
    if (this.address < 0 || this.address >= 2 ** platform.cpus[0].addressBits)
      throw new CallError(
        `"routine" ${formatAddress(this.address)} is outside the ${platform.cpus[0].name}'s bus.`,
      );
    this.#romOffset = typeof given === "string" ? timeline.symbols.get(given)?.romOffset : undefined;
    this.#pcs.add(this.address);
    const home = bus.find(this.address);
    for (let bank = 0; home && bank < BANKS; bank++) {
      const pc = bank * BANK_BYTES + (this.address % BANK_BYTES);
      const there = bus.find(pc);
      if (there?.region === home.region && there.offset === home.offset) this.#pcs.add(pc);
    }
  }

  /** Calls `enter` at each entry of the routine, with the bus showing memory as it is at that moment. */
  watch(enter: (moment: Moment) => void): Watcher {
    const { debug } = this;
    return {
      pcs: [Math.min(...this.#pcs), Math.max(...this.#pcs)],
      instruction: ({ pc }, instruction) => {
        if (!this.#pcs.has(pc)) return;
        if (this.#romOffset === undefined || this.#romOffset === debug.code.romOffsetOf(pc))
          enter({ frame: debug.frame, instruction });
      },
    };
  }

  /** Counts the entries earlier in this frame. They are counted, not timed, because new buttons can shift them. */
  async entriesBehind(): Promise<number> {
    const { here } = this.debug;
    let count = 0;
    const watcher = this.watch((moment) => {
      if (compare(moment, here) < 0) count++;
    });
    if (here.instruction > 0) await this.debug.replayFrames(watcher, here.frame, here.frame);
    return count;
  }
}
