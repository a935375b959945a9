/**
 * Charges each cycle of a span of frames to a routine, as work or as idle time. Between two of the flow recorder's
 * events the CPU stays in one routine, and either in a wait loop or outside it, so that time is charged as a whole.
 */
import { Flag } from "../../../cores/instrumentation/flow-module.ts";
import type { FlowEvent } from "../../../cores/instrumentation/flow-recorder.ts";
import type { InstructionCallback, Watcher } from "../../../cores/instrumentation/tracer.ts";
import type { Decoded } from "../../../formats/instructions/instruction.ts";
import type { CodePlace } from "../code.ts";
import type { Debugger, Moment } from "../debugger.ts";
import { replacesStack } from "../following.ts";
import { CallFollower, type Site } from "./call-follower.ts";
import { type CallNode, CallTree } from "./call-tree.ts";
import { Ledger } from "./ledger.ts";
import { Recording } from "./recording.ts";
import { Rests, type WaitLoop } from "./rests.ts";
import { Routines, UNSEEN } from "./routines.ts";
import { type Wait, Waits } from "./waits.ts";

/** The frames before the span show what is open as it begins, and which loops wait. */
const LEAD_IN_FRAMES = 8;

export interface ProfileOptions {
  /** Whether a routine or a loop that starts at a place is the one that the user named as idle. */
  isNamedIdle(place: CodePlace): boolean;
  keepsOrder: boolean;
}

export class Profiler {
  readonly watcher: Watcher;
  readonly firstFrame: number;
  readonly tree: CallTree;
  readonly ledger: Ledger;
  readonly rests = new Rests();
  /** The first and the last cycle that were counted. */
  readonly time: [number, number] = [0, 0];
  /** Whether the routine or the loop that the user named has been met. */
  hasMetNamed = false;
  readonly #recording: Recording;
  readonly #routines: Routines;
  readonly #follower: CallFollower;
  readonly #waits: Waits;
  readonly #sites: Site[] = [];
  readonly #namedWait: WaitLoop = { isLong: true };
  /** The wait that the last event was in, and how many instructions have run since. */
  #wait: Wait | undefined;
  #sinceEvent = 0;
  /** How much of this frame has been charged. */
  readonly #charged = { count: 0, cycles: 0, idle: 0 };
  #frameStart = 0;
  /** The scanlines from the frame's first instruction to the vertical blank, and that instruction's cycle. */
  #beam: { toVblank: number; cycles: number } | undefined;
  #breaks = 0;
  #isCounting = false;
  #hasCounted = false;

  constructor(
    private readonly debug: Debugger,
    private readonly span: [Moment, Moment?],
    private readonly options: ProfileOptions,
  ) {
    const { timeline, tracer } = debug;
    this.firstFrame = Math.max(0, span[0].frame - LEAD_IN_FRAMES);
    this.ledger = new Ledger(options.keepsOrder);
    this.tree = new CallTree(({ entry }) => this.#isNamed(entry));
    this.tree.begin(UNSEEN);
    this.#routines = new Routines(timeline.symbols);
    this.#follower = new CallFollower(tracer.instrumentation.instructionSet, this.#routines, this.tree);
    this.#recording = new Recording(debug, {
      meet: (id, line) => this.#meet(id, line),
      event: (event) => this.#hear(event),
      visit: (id, cpu) => this.#waits.visit(id, cpu),
    });
    const { recorder } = this.#recording;
    this.#waits = new Waits(debug, this.#recording, {
      catchUp: () => {
        recorder.drain();
        return { depth: this.tree.depth, level: this.tree.top.level, breaks: this.#breaks };
      },
      interrupted: () => this.tree.callSites(3),
      isNamed: (place) => this.#isNamed(place),
      beforeMarking: () => this.#chargeUntilNow(recorder.count - 1, false),
    });
    this.watcher = { recorder, callbacks: () => this.#startFrame(), frameEnded: () => this.#endFrame() };
  }

  #isNamed(place: CodePlace): boolean {
    const isNamed = this.options.isNamedIdle(place);
    this.hasMetNamed ||= isNamed;
    return isNamed;
  }

  #meet(id: number, line: Decoded): void {
    const starts = this.#routines.startingAt(line);
    this.#sites[id] = { line, starts };
    if (starts) this.#recording.recorder.addFlags(id, Flag.ENTRY);
    this.#waits.meet(id, line);
  }

  #startFrame(): InstructionCallback[] {
    const { frame } = this.debug;
    const { journal } = this.debug.timeline;
    this.#recording.startFrame();
    Object.assign(this.#charged, { count: 0, cycles: 0, idle: 0 });
    if (journal.lastEvent(journal.position, replacesStack, frame)) {
      this.#follower.restart();
      this.#recording.recorder.forceEvent();
    }
    const callbacks = [{ instruction: 0, run: () => this.#findVblank() }];
    for (const [edge, moment] of this.span.entries()) {
      if (moment?.frame !== frame) continue;
      if (moment.instruction === 0) this.#setCounting(edge === 0);
      else callbacks.push({ instruction: moment.instruction, run: () => this.#passEdge(edge === 0) });
    }
    this.#hasCounted = this.#isCounting;
    return callbacks;
  }

  #passEdge(isStart: boolean): void {
    this.#chargeUntilNow(this.#recording.recorder.count, false);
    this.#setCounting(isStart);
    this.#hasCounted = true;
  }

  #setCounting(isCounting: boolean): void {
    this.#isCounting = isCounting;
    this.time.fill(this.#frameStart + this.#charged.cycles, isCounting ? 0 : 1);
  }

  #findVblank(): void {
    const { beam, frameShape: shape, cycles } = this.debug.tracer;
    this.#beam = beam && shape && { toVblank: shape.vblank - beam.scanline - beam.dot / shape.dots, cycles };
  }

  #endFrame(): void {
    const { tracer, frame } = this.debug;
    this.#chargeUntilNow(this.#recording.recorder.count, true);
    const [start, length, scanlines] = [this.#frameStart, tracer.cycles, tracer.frameShape?.scanlines ?? 1];
    const turns = this.#beam && this.#beam.cycles / length + this.#beam.toVblank / scanlines;
    // Of all the vertical blanks, the frame's work is due at the one that is nearest to its end.
    const vblank = turns === undefined ? undefined : start + length * (turns - Math.round(turns) + 1);
    if (this.#hasCounted) this.ledger.closeFrame(frame, { start, length, scanlines, vblank });
    // The vertical blank that is nearest to the frame's end may still be to come.
    if (vblank === undefined || !this.rests.covers(vblank - length)) this.#waits.counting.watchNextVblank();
    this.#frameStart += length;
    if (this.#isCounting) this.time[1] = this.#frameStart;
    [this.rests.frame, this.rests.scanline] = [length, length / scanlines];
  }

  #chargeUntilNow(count: number, isFrameEnd: boolean): void {
    const { cycles, idle } = this.debug.tracer;
    this.#recording.recorder.drain();
    this.#charge(count, cycles, idle, isFrameEnd);
  }

  #hear(event: FlowEvent): void {
    const { count, cycles, idle } = event;
    const last = event.last < 0 ? undefined : this.#sites[event.last];
    const now = this.#sites[event.now] as Site;
    const charged = this.#charged;
    const skipped = this.#sinceEvent + count - charged.count > 1;
    const isInterrupt = this.#follower.see(last, now, event, skipped);
    // The cycles in which the CPU enters a handler are left for the handler.
    const awake = cycles - charged.cycles - (idle - charged.idle);
    const entry = isInterrupt ? Math.min(awake, this.debug.tracer.instrumentation.flow.interruptCycles) : 0;
    this.#charge(count, cycles - entry, idle, isInterrupt);
    const started = now.starts;
    const isCall = this.#follower.move(last, now, this.#waiter());
    if (isCall && this.#isCounting) this.tree.top.node.calls++;
    if (now.starts !== started) this.#recording.recorder.addFlags(event.now, Flag.ENTRY);
    if (isInterrupt) {
      this.#breaks++;
      this.#waits.counting.addHandler(event.now);
    }
    this.#wait = this.#waits.byId[event.now];
    this.#sinceEvent = 0;
  }

  /** The node whose wait loop is running, perhaps through calls. */
  #waiter(): CallNode | undefined {
    const { top } = this.tree;
    return this.#wait && (top.waiter ?? (this.#wait.isInLoop ? top.node : undefined));
  }

  /** Charges the frame up to a point. A halt always causes an event, so any halted time comes last. */
  #charge(count: number, cycles: number, idle: number, mayGoOn: boolean): void {
    const charged = this.#charged;
    const { ledger, rests } = this;
    const { node, level, isIdle } = this.tree.top;
    const instructions = count - charged.count;
    const halted = idle - charged.idle;
    const start = this.#frameStart + charged.cycles;
    const end = this.#frameStart + cycles;
    const awake = end - halted - start;
    const waiter = isIdle ? node : this.#waiter();
    if (waiter)
      rests.poll(
        start,
        start + awake,
        level,
        instructions,
        isIdle ? this.#namedWait : (this.#wait?.loop as WaitLoop),
      );
    else rests.work(start + awake, level, instructions);
    if (halted > 0 && rests.halt(start + awake, end, level, mayGoOn)) this.#breaks++;
    if (this.#isCounting) {
      ledger.count(node, instructions);
      if (awake > 0 && waiter) ledger.idle(waiter, awake);
      else if (awake > 0) ledger.work(node, awake);
      if (halted > 0) ledger.idle(waiter ?? node, halted);
    }
    this.#sinceEvent += instructions;
    charged.count = count;
    charged.cycles = cycles;
    charged.idle = idle;
  }
}
