import { CallError } from "../../base/errors.ts";
import type { Stopped } from "../../cores/instrumentation/description.ts";
import type { Tracer, Watcher } from "../../cores/instrumentation/tracer.ts";
import { needsNoPicture, type Purpose } from "../../engine/emulator/debug-session.ts";
import { type CallControl, type FrameSource, Stepper } from "../../engine/emulator/stepper.ts";
import type { Position } from "../../engine/journal/journal.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";
import { Code, noInstruction } from "./code.ts";

const MAX_IDLE_FRAMES = 300;
/** A forward run keeps a snapshot this often, so that going back to a hit replays few frames. */
export const SNAPSHOT_FRAMES = 30;

/** Just before an instruction of the frame that follows `frame` frames. */
export interface Moment {
  frame: number;
  instruction: number;
}

/** A watcher that looks for the first moment of some kind. */
export interface Search<Found extends { moment: Moment }> {
  watcher: Watcher;
  found(): Found | undefined;
}

export function compare(a: Moment, b: Moment): number {
  return a.frame - b.frame || a.instruction - b.instruction;
}

/**
 * One call's view of a machine, instruction by instruction. The machine itself is always between frames; a position
 * inside one is shown by an instrumented core that has been frozen there.
 */
export class Debugger {
  /** The frame that the instrumented core is running. Watchers stamp what they see with it. */
  frame = 0;
  stopped: Stepper["stopped"];

  /** One that is opened for recording or logging can only run frames, with a watcher that has a flow recorder. */
  static async open(
    timeline: Timeline,
    control?: CallControl,
    budgetSeconds?: number,
    purpose: Purpose = "watching",
  ): Promise<Debugger> {
    const { debug } = timeline.emulator;
    const tracer = await debug.loadFor(purpose);
    const code = await Code.open(timeline, tracer.instrumentation);
    return new Debugger(timeline, tracer, code, control, budgetSeconds);
  }

  private constructor(
    readonly timeline: Timeline,
    readonly tracer: Tracer,
    readonly code: Code,
    private readonly control: CallControl | undefined,
    private readonly budgetSeconds: number | undefined,
  ) {}

  get here(): Moment {
    return { frame: this.timeline.frame, instruction: this.timeline.journal.position.instruction ?? 0 };
  }

  /** Returns the CPU at this position. It is valid until the instrumented core next runs. */
  cpu(): Stopped {
    const { instruction } = this.here;
    const { emulator, journal } = this.timeline;
    if (instruction === 0 && !emulator.debug.freezeAt({})) throw noInstruction(1);
    emulator.debug.show(journal.position);
    if (instruction > 0 && !emulator.debug.isFrozen)
      throw new CallError(
        `This frame has ${this.tracer.count} instructions, so there is none at ${instruction}. Seek to an earlier one.`,
        409,
      );
    return this.tracer.cpu;
  }

  current(): Decoded {
    const cpu = this.cpu();
    return this.code.decode(this.code.fetch(cpu.pc), this.code.modeOf(cpu));
  }

  /** `instruction` counts from the start of the present frame, and may lie before it or beyond its end. */
  async standAt(instruction: number): Promise<void> {
    const { timeline, tracer } = this;
    const { emulator, journal } = timeline;
    let left = instruction;
    while (left < 0 && timeline.frame > 0) {
      await timeline.seek(this.#frameStart(timeline.frame - 1), { isRewinding: true });
      left += emulator.debug.countInstructions();
    }
    left = Math.max(0, left);
    for (let idle = 0; ; ) {
      this.#performDueEvents();
      const position = { ...journal.position, instruction: left || undefined };
      if (emulator.debug.freezeAt(position)) return timeline.standAt(position);
      idle = tracer.count === 0 ? idle + 1 : 0;
      if (idle === MAX_IDLE_FRAMES) throw noInstruction(idle);
      left -= tracer.count;
      this.#runFrame();
    }
  }

  async goTo({ frame, instruction }: Moment): Promise<void> {
    await this.timeline.seek(this.#frameStart(frame));
    await this.standAt(instruction);
  }

  /**
   * Runs on from the start of this frame, along the recorded future if there is one. When `found` gives a moment in the
   * frame just run, it goes there. Returns how many frames it completed.
   */
  async runForward(
    watcher: Watcher,
    frames: number,
    found: () => Moment | undefined = () => undefined,
    /** It is asked between frames until something is found, and ends the run by returning true. */
    isOver: () => boolean = () => false,
  ): Promise<number> {
    const { timeline } = this;
    const first = timeline.frame;
    let head = timeline.journal.head;
    // A recorder finds nothing to go back to, and needs no picture.
    const step = (ahead: number) => {
      this.#performDueEvents();
      if (!watcher.recorder && (timeline.frame - first) % SNAPSHOT_FRAMES === 0)
        timeline.keyframes.keepInMemory(timeline.journal.position);
      head = timeline.journal.head;
      return this.#runFrame(ahead);
    };
    const until = () => found() !== undefined || isOver();
    await this.#run(watcher, step, frames, watcher.recorder ? undefined : until);
    const moment = found();
    if (moment) {
      // The rest of that frame has not happened yet.
      timeline.forget(head);
      await this.goTo(moment);
    }
    return timeline.frame - first;
  }

  /**
   * Goes to what a search that hears each instruction finds. Most steps end in the frame that they start in, so it first
   * runs that frame alone, and freezes it there with no second run.
   */
  async runToFirst<Found extends { moment: Moment }>(
    newSearch: () => Search<Found>,
    frames: number,
  ): Promise<Found | undefined> {
    const { timeline, tracer } = this;
    this.#performDueEvents();
    this.frame = timeline.frame;
    const near = newSearch();
    const position = { ...timeline.journal.position };
    const isFrozen = timeline.emulator.debug.freezeAt(position, {
      ...near.watcher,
      instruction: (cpu, index) => {
        near.watcher.instruction?.(cpu, index);
        if (!near.found()) return;
        position.instruction = index || undefined;
        tracer.freeze();
      },
    });
    const found = near.found();
    if (isFrozen && found) {
      timeline.standAt(position);
      if (compare(found.moment, this.here) !== 0) await this.goTo(found.moment);
      return found;
    }
    const far = newSearch();
    await this.runForward(far.watcher, frames, () => far.found()?.moment);
    return far.found();
  }

  /**
   * Replays from the start of frame `from` to the end of frame `to`, which need not have been recorded, and comes back.
   * It leaves a snapshot in memory each `snapshotFrames`, the last near its end, for a caller that will return to those frames.
   */
  async replayFrames(watcher: Watcher, from: number, to: number, snapshotFrames?: number): Promise<void> {
    const { timeline } = this;
    // The next snapshot is last in this list.
    const snapshots: number[] = [];
    if (snapshotFrames)
      for (let frame = to + 1 - SNAPSHOT_FRAMES; frame > from; frame -= snapshotFrames) snapshots.push(frame);
    await timeline.temporarily(async () => {
      await timeline.seek(this.#frameStart(from));
      const step = (ahead: number) => {
        this.#performDueEvents();
        if (timeline.frame === snapshots.at(-1)) {
          timeline.keyframes.keepInMemory(timeline.journal.position);
          snapshots.pop();
        }
        if (timeline.frame >= to) return this.#runUnrecorded();
        // A snapshot holds the picture, so the frames just before it are drawn.
        const beforeSnapshot = (snapshots.at(-1) ?? Infinity) - timeline.frame - 1;
        return this.#runFrame(needsNoPicture(watcher) ? Math.min(ahead, beforeSnapshot) : 0);
      };
      await this.#run(watcher, step, to - from + 1);
    });
    if (timeline.journal.position.instruction) await timeline.emulator.debug.load();
    timeline.emulator.debug.show(timeline.journal.position);
  }

  /** Replays from a frame's start to this moment. Within one frame, that ends where the machine is frozen anyway. */
  async replayToHere(watcher: Watcher, from: number): Promise<void> {
    const { timeline, tracer, here } = this;
    if (from < here.frame || here.instruction === 0) return this.replayFrames(watcher, from, here.frame);
    this.frame = here.frame;
    timeline.emulator.debug.freezeAt(timeline.journal.position, {
      ...watcher,
      instruction: (cpu, index) => {
        watcher.instruction?.(cpu, index);
        if (index === here.instruction) tracer.freeze();
      },
    });
  }

  /** Returns the latest frame up to `frame` that a keyframe reaches with no replay. */
  nearestStart(frame: number): number {
    const { keyframes, journal } = this.timeline;
    const keyframe = keyframes.nearest(journal, this.#frameStart(frame));
    return keyframe ? keyframe.position.frame + Number(keyframe.kind === "light") : 0;
  }

  /** Runs frames from the start of this one without recording them, and then puts the machine back. */
  async dryRun(prepare: () => void, watcher: Watcher, frames: number, isDone: () => boolean): Promise<void> {
    await this.timeline.temporarily(async () => {
      prepare();
      let ahead = 0;
      await this.#run(watcher, () => this.#runUnrecorded(ahead++), frames, isDone);
    });
  }

  async #run(
    watcher: Watcher,
    step: FrameSource["step"],
    frames: number,
    until?: () => boolean,
  ): Promise<void> {
    const stepper = new Stepper({ step }, this.control, frames, this.budgetSeconds);
    await this.timeline.emulator.debug.watching(watcher, () => stepper.run(frames, until));
    this.stopped ??= stepper.stopped;
  }

  /** The position just before a frame runs, after all the events that precede it. */
  #frameStart(frame: number): Position {
    const { journal } = this.timeline;
    const end = journal.endOf(journal.position.branch);
    return frame >= end.frame ? end : { ...journal.positionAt(end.branch, frame + 1), frame };
  }

  #performDueEvents(): void {
    const start = this.#frameStart(this.timeline.frame);
    if (start.index !== this.timeline.journal.position.index) this.timeline.replayOn(start).finish();
  }

  #runFrame(ahead = 0): boolean {
    const { timeline } = this;
    const { journal } = timeline;
    this.frame = timeline.frame;
    return journal.isAtEnd
      ? timeline.step(ahead)
      : timeline.replayOn(journal.positionAt(journal.position.branch, timeline.frame + 1)).step(ahead);
  }

  #runUnrecorded(ahead = 0): boolean {
    this.frame = this.timeline.frame + ahead;
    return this.timeline.emulator.runFrame();
  }
}
