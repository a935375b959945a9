import { CallError } from "../calls/errors.ts";
import { loadDecoder } from "../disassembly/decoders.ts";
import { type CallControl, Stepper } from "../machine/stepper.ts";
import type { Stopped } from "../probes/description.ts";
import type { Lens, Watcher } from "../probes/lens.ts";
import type { Position } from "../timeline/journal.ts";
import type { Timeline } from "../timeline/timeline.ts";
import { Code, type Decoded, noInstruction } from "./code.ts";

const MAX_IDLE_FRAMES = 300;
/** Going back to a hit replays this many frames at most. */
const FRAMES_APART = 30;
const NO_INSTRUCTION = 2 ** 31 - 1;

/** Just before an instruction of the frame that follows `frame` frames. */
export interface Moment {
  frame: number;
  instruction: number;
}

export function compare(a: Moment, b: Moment): number {
  return a.frame - b.frame || a.instruction - b.instruction;
}

/**
 * One call's view of a machine, instruction by instruction. The machine itself is always between frames; a position
 * inside one is shown by a probed core that has been frozen there.
 */
export class Debugger {
  /** That which the probed core is running. Watchers stamp what they see with it. */
  frame = 0;
  stopped: Stepper["stopped"];

  static async open(timeline: Timeline, control: CallControl, budgetSeconds?: number): Promise<Debugger> {
    const lens = await timeline.emulator.loadLens();
    const code = new Code(timeline, lens.probes, await loadDecoder(lens.probes.instructionSet));
    return new Debugger(timeline, lens, code, control, budgetSeconds);
  }

  private constructor(
    readonly timeline: Timeline,
    readonly lens: Lens,
    readonly code: Code,
    private readonly control: CallControl,
    private readonly budgetSeconds: number | undefined,
  ) {}

  get here(): Moment {
    return { frame: this.timeline.frame, instruction: this.timeline.journal.position.instruction ?? 0 };
  }

  /** Valid until the probed core next runs. */
  cpu(): Stopped {
    const { instruction } = this.here;
    const { emulator } = this.timeline;
    if (instruction === 0 && !emulator.freezeAt(0)) throw noInstruction(1);
    this.timeline.showInstruction();
    if (instruction > 0 && !emulator.isFrozen)
      throw new CallError(
        `This frame has ${this.lens.count} instructions, so there is none at ${instruction}. Seek to an earlier one.`,
        409,
      );
    return this.lens.cpu;
  }

  current(): Decoded {
    const cpu = this.cpu();
    return this.code.decode(this.code.fetch(cpu.pc), this.code.modeOf(cpu));
  }

  /** `instruction` counts from the start of the present frame, and may lie before it or beyond its end. */
  async standAt(instruction: number): Promise<void> {
    const { timeline, lens } = this;
    const { emulator, journal } = timeline;
    let left = instruction;
    while (left < 0 && timeline.frame > 0) {
      await timeline.seek(this.#frameStart(timeline.frame - 1), { isRewinding: true });
      emulator.freezeAt(NO_INSTRUCTION);
      left += lens.count;
    }
    left = Math.max(0, left);
    for (let idle = 0; ; ) {
      this.#arrive();
      const bus = emulator.freezeAt(left);
      if (bus) return timeline.standInside({ ...journal.position, instruction: left || undefined }, bus);
      idle = lens.count === 0 ? idle + 1 : 0;
      if (idle === MAX_IDLE_FRAMES) throw noInstruction(idle);
      left -= lens.count;
      this.#runFrame();
    }
  }

  async goTo({ frame, instruction }: Moment): Promise<void> {
    await this.timeline.seek(this.#frameStart(frame));
    await this.standAt(instruction);
  }

  /**
   * Runs on from the start of this frame, along the recorded future if there is one, until `found` gives a moment in
   * the frame just run. It then stands there. Returns the frames that it completed.
   */
  async sweep(
    watcher: Watcher,
    frames: number,
    found: () => Moment | undefined = () => undefined,
    /** Asked between frames, until something is found. True ends the sweep there. */
    isOver: () => boolean = () => false,
  ): Promise<number> {
    const { timeline } = this;
    const first = timeline.frame;
    let head = timeline.journal.head;
    const step = () => {
      this.#arrive();
      if ((timeline.frame - first) % FRAMES_APART === 0) timeline.keepInPassing();
      head = timeline.journal.head;
      return this.#runFrame();
    };
    await this.#watching(watcher, () => this.#run(step, frames, () => found() !== undefined || isOver()));
    const moment = found();
    if (moment) {
      // The rest of that frame has not happened yet.
      timeline.forget(head);
      await this.goTo(moment);
    }
    return timeline.frame - first;
  }

  /** Replays from the start of frame `from` to the end of frame `to`, which need not have been recorded, and comes back. */
  async review(watcher: Watcher, from: number, to: number): Promise<void> {
    const { timeline } = this;
    await timeline.aside(async () => {
      await timeline.seek(this.#frameStart(from));
      const step = () => {
        this.#arrive();
        return timeline.frame < to ? this.#runFrame() : this.#runUnrecorded();
      };
      await this.#watching(watcher, () => this.#run(step, to - from + 1));
    });
    timeline.showInstruction();
  }

  /** The latest frame up to `frame` from which a review starts with no replay. */
  nearestStart(frame: number): number {
    return this.timeline.nearestFrame(this.#frameStart(frame));
  }

  /** On a scratch copy, from the start of this frame. */
  async rehearse(
    prepare: () => void,
    watcher: Watcher,
    frames: number,
    isDone: () => boolean,
  ): Promise<void> {
    await this.timeline.aside(async () => {
      prepare();
      let ahead = 0;
      await this.#watching(watcher, () => this.#run(() => this.#runUnrecorded(ahead++), frames, isDone));
    });
  }

  async #run(step: () => boolean, frames: number, until?: () => boolean): Promise<void> {
    const stepper = new Stepper({ step }, this.control, frames, this.budgetSeconds);
    await stepper.run(frames, until);
    this.stopped ??= stepper.stopped;
  }

  async #watching(watcher: Watcher, action: () => Promise<void>): Promise<void> {
    const { emulator } = this.timeline;
    emulator.useProbes(true);
    emulator.watcher = watcher;
    try {
      await action();
    } finally {
      emulator.watcher = undefined;
      emulator.useProbes(false);
    }
  }

  /** After the events that come before that frame runs. */
  #frameStart(frame: number): Position {
    const { journal } = this.timeline;
    const end = journal.endOf(journal.position.branch);
    return frame >= end.frame ? end : { ...journal.positionAt(end.branch, frame + 1), frame };
  }

  #arrive(): void {
    const start = this.#frameStart(this.timeline.frame);
    if (start.index !== this.timeline.journal.position.index) this.timeline.replayOn(start).finish();
  }

  #runFrame(): boolean {
    const { timeline } = this;
    const { journal } = timeline;
    this.frame = timeline.frame;
    return journal.isAtEnd
      ? timeline.step()
      : timeline.replayOn(journal.positionAt(journal.position.branch, timeline.frame + 1)).step();
  }

  #runUnrecorded(ahead = 0): boolean {
    this.frame = this.timeline.frame + ahead;
    return this.timeline.emulator.runFrame();
  }
}
