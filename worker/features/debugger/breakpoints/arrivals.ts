/** Decides whether the instruction that is about to run is a new arrival at a breakpoint's code. */

import { byteAt } from "../../../base/memory/bus.ts";
import type { Decoded } from "../../../formats/instructions/instruction.ts";
import type { Debugger } from "../debugger.ts";
import type { BoundCode, CodeRange } from "./bind.ts";

/** Mirrors of ROM lie a multiple of this apart. A `narrow` bus has 16 bits. */
const ROM_PERIODS = { narrow: 0x800, wide: 0x8000 };

/** The low bits that an instruction's address shares with all its mirrors. */
export function mirrorMask({ timeline: { emulator } }: Debugger, address: number): number {
  const size = emulator.bus.find(address)?.region.bytes.length ?? Number.POSITIVE_INFINITY;
  const period = emulator.platform.cpus[0].addressBits > 16 ? ROM_PERIODS.wide : ROM_PERIODS.narrow;
  return Math.min(period, 2 ** Math.floor(Math.log2(size))) - 1;
}

interface InPlace {
  place: BoundCode;
  offset: number;
}

/** Follows the CPU through the places of one breakpoint. It must see every instruction in them. */
export class Arrivals {
  readonly #found = new WeakMap<Decoded, InPlace[]>();
  /** The latest instruction that ran in any of the places. */
  #last: (InPlace & { ran: Decoded; frame: number; index: number }) | undefined;
  /** Whether a call comes just before a statement, by the instruction that starts that statement. */
  readonly #isAfterCall = new WeakMap<Decoded, boolean>();

  constructor(
    private readonly debug: Debugger,
    private readonly places: BoundCode[],
  ) {}

  see(ran: Decoded, index: number): boolean {
    const last = this.#last;
    let isArrival = false;
    for (const { place, offset } of this.#placesOf(ran)) {
      const now = { ran, place, offset, frame: this.debug.frame, index };
      this.#last = now;
      if (place.kind === "instructions") return true;
      if (place.kind === "function") {
        // A loop at the top of the function comes back here without passing through the prologue.
        const isLoop = offset > 0 && last?.place === place && last.offset === offset;
        return offset === place.prologue && !isLoop;
      }
      if (!place.starts.includes(offset) || this.#followsCall(place, offset, ran)) continue;
      const isNextInTime = last?.frame === now.frame && last.index === index - 1;
      const isSamePass =
        last !== undefined && last.ran.flow !== "call" && (isNextInTime || leadsTo(last.ran, ran.pc));
      // A loop that fits on the line makes a new pass each time that it goes back to the line's start.
      isArrival ||=
        !isSamePass || (last.place === place && offset === place.starts[0] && last.offset >= offset);
    }
    return isArrival;
  }

  /** The answer is kept, because a game's busiest loop can share its low address bits with a place. */
  #placesOf(ran: Decoded): InPlace[] {
    const known = this.#found.get(ran);
    if (known) return known;
    const found = this.places.flatMap((place) => {
      const offset = this.#offsetIn(place, ran);
      return offset === undefined ? [] : { place, offset };
    });
    this.#found.set(ran, found);
    return found;
  }

  #offsetIn({ address, romOffset, length }: CodeRange, ran: Decoded): number | undefined {
    if (romOffset !== undefined) {
      const offset = (ran.romOffset ?? -1) - romOffset;
      return offset >= 0 && offset < length ? offset : undefined;
    }
    const mask = mirrorMask(this.debug, address);
    for (let offset = (ran.pc - address) & mask; offset < length; offset += mask + 1) {
      if (ran.pc === address + offset) return offset;
      const bus = this.debug.timeline.emulator.debug.quickBus;
      const running = byteAt(bus, ran.pc);
      if (running !== undefined && running === byteAt(bus, address + offset)) return offset;
    }
    return undefined;
  }

  /** The return from a call goes on with the pass that made it, which may have begun before the watch did. */
  #followsCall({ starts }: BoundCode & { kind: "line" }, offset: number, ran: Decoded): boolean {
    const known = this.#isAfterCall.get(ran);
    if (known !== undefined) return known;
    const { code } = this.debug;
    let before: Decoded | undefined;
    for (
      let pc = ran.pc - offset + (starts.findLast((start) => start < offset) ?? 0);
      pc < ran.pc;
      pc += before.length
    )
      before = code.decode(code.fetch(pc), { ...(before ?? ran).mode, ...before?.nextMode });
    this.#isAfterCall.set(ran, before?.flow === "call");
    return before?.flow === "call";
  }
}

/** An interrupt or the end of a frame can come between an instruction and the one that it leads to. */
function leadsTo({ flow, pc, length, target }: Decoded, next: number): boolean {
  return flow === "next" ? pc + length === next : flow === "jump" && target === next;
}
