/** Keeps a call tree in step with the flow recorder's events. */
import type { Instrumentation, Stopped } from "../../../cores/instrumentation/description.ts";
import type { FlowEvent } from "../../../cores/instrumentation/flow-recorder.ts";
import type { Decoded } from "../../../formats/instructions/instruction.ts";
import type { Call, CallTracker } from "../call-tracker.ts";
import { trackerFor } from "../following.ts";
import { INTERRUPT_RETURN } from "../stack-convention.ts";
import type { CallNode, CallTree } from "./call-tree.ts";
import type { Routine, Routines } from "./routines.ts";

/** The tracker's registers are read from an event, and not from a core. */
const NO_CPU = {} as Stopped;

export interface Site {
  line: Decoded;
  /** The routine that is known to start here. */
  starts: Routine | undefined;
}

/** `see` finds out what an event was, and `move` then acts on it, so that the time before it can be charged between. */
export class CallFollower {
  #tracker: CallTracker | undefined;
  #entered: Call | undefined;
  #cpu = { stack: 0, link: 0 };

  constructor(
    private readonly instructionSet: Instrumentation["instructionSet"],
    private readonly routines: Routines,
    private readonly tree: CallTree,
  ) {}

  /** Forgets the open calls, as after a reset. */
  restart(): void {
    this.#tracker = undefined;
  }

  /** Says whether an interrupt came between the two. `skipped` is set if `last` was not the last event's `now`. */
  see(last: Site | undefined, now: Site, event: FlowEvent, skipped: boolean): boolean {
    this.#entered = undefined;
    this.#cpu.stack = event.lastStack;
    if (skipped && last) this.#tracker?.skipTo(last.line, NO_CPU);
    this.#cpu.stack = event.stack;
    this.#cpu.link = event.link;
    if (!this.#tracker) {
      this.#startTracking(now);
      this.tree.begin(this.routines.around(now.line));
      return false;
    }
    this.#tracker.see(now.line, NO_CPU);
    return (this.#entered as Call | undefined)?.isInterrupt ?? false;
  }

  /** Says whether that called a routine. `waiter` is the node that was in a wait loop. */
  move(last: Site | undefined, now: Site, waiter: CallNode | undefined): boolean {
    const { tree, routines } = this;
    const { calls, hasLeft } = this.#tracker as CallTracker;
    const entered = this.#entered;
    const closed = tree.returnTo(calls.at(entered ? -2 : -1));
    if (entered) return this.#enter(entered, now, closed ? undefined : waiter);
    // An interrupt hides where the instruction before it went.
    const from = closed?.isInterrupt ? closed.from.line : last?.line;
    if (hasLeft && calls.length === 0) {
      tree.beginInCaller(routines.around(now.line), INTERRUPT_RETURN.test(from?.text ?? ""));
      this.#startTracking(now);
      return false;
    }
    // A return that closes no call goes to an address that the routine has pushed.
    const flow = from?.flow;
    const hasJumped = flow === "jump" || (flow === "return" && !closed && !follows(now, last));
    const routine = now.starts ?? (hasJumped ? this.#jumpedInto(now.line) : undefined);
    if (!routine || routine === tree.top.node.routine) return false;
    tree.jumpTo(routine);
    const isAtStart = routine.entry.pc === now.line.pc;
    if (isAtStart) now.starts = routine;
    return isAtStart;
  }

  #enter(call: Call, now: Site, waiter: CallNode | undefined): boolean {
    const { tree, routines } = this;
    // Thumb code also uses `bl` as a long jump within a function.
    if (!now.starts && now.line.mode.thumb && !call.isInterrupt) {
      const owner = routines.listedOwnerOf(now.line);
      if (owner === tree.top.node.routine) {
        this.#tracker?.calls.pop();
        return false;
      }
    }
    if (!now.starts?.isCertain) now.starts = routines.called(now.line);
    tree.enter(call, now.starts, waiter);
    return true;
  }

  /** Returns the routine that the symbols say a jump has gone to, unless it has stayed in the one that was running. */
  #jumpedInto(line: Decoded): Routine | undefined {
    const { tree, routines } = this;
    const owner = routines.ownerOf(line);
    if (!owner || owner === routines.ownerOf(tree.top.node.routine.entry)) return undefined;
    return owner.entry.pc === line.pc || tree.canGoBackTo(owner) ? owner : undefined;
  }

  #startTracking({ line }: Site): void {
    const register = (read: () => number) => ({ bits: 32, read });
    const [stack, link] = [register(() => this.#cpu.stack), register(() => this.#cpu.link >>> 0)];
    const registers = { pc: register(() => 0), sp: stack, ssp: stack, lr: link };
    this.#tracker = trackerFor({
      tracer: { instrumentation: { instructionSet: this.instructionSet, registers } },
    });
    this.#tracker.onCall = (call) => {
      this.#entered = call;
    };
    this.#tracker.see(line, NO_CPU);
  }
}

/** A conditional return that is not made goes on to the next instruction. */
const follows = ({ line }: Site, last: Site | undefined) =>
  last && line.pc === last.line.pc + last.line.length;
