/**
 * Charges each cycle of a span of frames to a routine, as work or as idle time. Between two of the flow recorder's
 * events the CPU stays in one routine, and either in a wait loop or outside it, so that time is charged as a whole.
 */
import type { Stopped } from "../../../cores/instrumentation/description.ts";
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
import { type Round, WaitLoops } from "./wait-loops.ts";

/** The frames before the span show what is open as it begins, and which loops wait. */
const LEAD_IN_FRAMES = 4;
/** The two bits of `Flag.GROUP`. */
const [IN_WAIT_LOOP, CALLED_BY_WAIT_LOOP] = [0x08, 0x10];

interface WaitSite extends Site {
  /** The wait loop that it is in, or that calls its routine. The routine may have other callers. */
  loop: WaitLoop | undefined;
  isInLoop: boolean;
}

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
  readonly #waitLoops: WaitLoops;
  readonly #sites: WaitSite[] = [];
  readonly #namedWait: WaitLoop = { isLong: true };
  /** The instruction of the last event, and how many have run since. */
  #site: WaitSite | undefined;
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
      visit: (id: number, cpu: Stopped) => this.#waitLoops.visit(id, cpu),
    });
    const { recorder } = this.#recording;
    const catchUp = () => {
      recorder.drain();
      return { depth: this.tree.depth, breaks: this.#breaks };
    };
    this.#waitLoops = new WaitLoops(debug, this.#recording, catchUp, (round) => this.#markWait(round));
    this.watcher = { recorder, callbacks: () => this.#startFrame(), frameEnded: () => this.#endFrame() };
  }

  #isNamed(place: CodePlace): boolean {
    const isNamed = this.options.isNamedIdle(place);
    this.hasMetNamed ||= isNamed;
    return isNamed;
  }

  #meet(id: number, line: Decoded): void {
    const { pc, romOffset, target } = line;
    const starts = this.#routines.startingAt(line);
    this.#sites[id] = { line, starts, loop: undefined, isInLoop: false };
    if (starts) this.#recording.recorder.addFlags(id, Flag.ENTRY);
    if (target === undefined || target > pc || line.flow === "call") return;
    const head = { pc: target, romOffset: romOffset === undefined ? undefined : romOffset + target - pc };
    this.#waitLoops.add(id, this.#isNamed(head));
  }

  #markWait({ own, called }: Round): void {
    const { recorder } = this.#recording;
    const loop = own.map((id) => this.#sites[id]?.loop).find(Boolean) ?? { isLong: false };
    // The time since the last event was work, so far as was known.
    this.#chargeUntilNow(recorder.count - 1, false);
    for (const id of [...called, ...own]) {
      const site = this.#sites[id] as WaitSite;
      site.loop = loop;
      site.isInLoop ||= own.includes(id);
      recorder.addFlags(id, site.isInLoop ? IN_WAIT_LOOP : CALLED_BY_WAIT_LOOP);
    }
    recorder.forceEvent();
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
    const vblank = turns && start + length * (turns - Math.round(turns) + 1);
    if (this.#hasCounted) this.ledger.closeFrame(frame, { start, length, scanlines, vblank });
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
    const [last, now] = [this.#sites[event.last], this.#sites[event.now] as WaitSite];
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
    if (isInterrupt) this.#breaks++;
    this.#site = now;
    this.#sinceEvent = 0;
  }

  /** The node whose wait loop is running, perhaps through calls. */
  #waiter(): CallNode | undefined {
    const { top } = this.tree;
    return this.#site?.loop && (top.waiter ?? (this.#site.isInLoop ? top.node : undefined));
  }

  /** Charges the frame up to a point. A halt always causes an event, so any halted time comes last. */
  #charge(count: number, cycles: number, idle: number, mayGoOn: boolean): void {
    const charged = this.#charged;
    const { ledger, rests } = this;
    const { node, level, isIdle } = this.tree.top;
    const instructions = count - charged.count;
    const halted = idle - charged.idle;
    const [start, end] = [this.#frameStart + charged.cycles, this.#frameStart + cycles];
    const awake = end - halted - start;
    const waiter = isIdle ? node : this.#waiter();
    if (waiter)
      rests.poll(
        start,
        start + awake,
        level,
        instructions,
        isIdle ? this.#namedWait : (this.#site?.loop as WaitLoop),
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
