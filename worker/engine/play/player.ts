import type { Queue } from "../../base/queue.ts";
import { type FrameSource, Stepper } from "../emulator/stepper.ts";
import type { Stop } from "../storage/records.ts";
import { arrivalAt } from "../timeline/held-buttons.ts";
import { followRealTime } from "../timeline/real-time.ts";
import type { Timeline } from "../timeline/timeline.ts";
import { Display } from "./display.ts";
import { LiveInput } from "./live-input.ts";
import { Pacer } from "./pacer.ts";
import { Speaker } from "./speaker.ts";

/** In fast-forward, the picture and the page get a turn this often. */
const LONGEST_TICK_MS = 25;
/** How far a cartridge's clock may be behind real time as play starts, and as it goes on. Catching up is an event. */
const CLOCK_LAG_MS = { AT_START: 2000, IN_PLAY: 60_000 } as const;
const CLOCK_CHECK_MS = 500;

/** A machine's breakpoints, which record its frames in the timeline's place and take back one that has a hit. */
export interface PlayBreakpoints extends FrameSource {
  /** `step` may be called only within `action`, for which the machine is on the instrumented core. */
  watching(action: () => void): void;
  /** This is set after a hit. Nothing else may use the timeline until it has been called. */
  readonly goToHit: (() => Promise<Stop["hit"]>) | undefined;
}

export interface PlayerHooks {
  /** Frames run only while it is idle. */
  queue: Queue;
  /** Returns undefined if nothing could stop play, which then runs on the plain core. */
  armBreakpoints(): Promise<PlayBreakpoints | undefined>;
  played(): void;
  /** Play has stopped at a breakpoint. */
  hit(goToHit: () => Promise<Stop["hit"]>): void;
  crashed(error: unknown): void;
}

/** Runs a machine in real time, for a person. */
export class Player {
  readonly display: Display;
  readonly liveInput: LiveInput;
  readonly speaker = new Speaker();
  readonly #pacer: Pacer;
  /** 1 is the console's own rate. Below 0 is rewinding. */
  #speed = 1;
  #followsRealTime = false;
  #owesControls = false;
  /** Set from the start of play until the cartridge's clock has caught up. */
  #owesClock = false;
  #clockCheckedAt = Number.NEGATIVE_INFINITY;
  #breakpoints: PlayBreakpoints | undefined;
  #isArmed = false;

  constructor(
    private readonly timeline: Timeline,
    private readonly hooks: PlayerHooks,
  ) {
    this.display = new Display(timeline);
    this.liveInput = new LiveInput(timeline);
    this.#pacer = new Pacer({
      frameMs: () => 1000 / timeline.emulator.fps / Math.abs(this.#speed),
      tick: (frames) => this.#tick(frames),
    });
  }

  get isRunning(): boolean {
    return this.#pacer.isRunning;
  }

  get droppedFrames(): number {
    return this.#pacer.dropped;
  }

  setSpeed(speed: number): void {
    if (!Number.isFinite(speed) || speed === 0)
      throw new RangeError(`${speed} is not a speed. To stop, pause.`);
    this.#speed = speed;
    this.speaker.hush();
  }

  /** With `followsRealTime`, the cartridge's clock keeps up with real time until play stops. */
  start({ followsRealTime = false } = {}): void {
    if (!this.isRunning) {
      this.liveInput.forgetTaps();
      this.#followsRealTime = false;
      this.#owesControls = false;
      this.#owesClock = false;
      this.rearm();
    }
    if (followsRealTime) {
      this.#followsRealTime = true;
      this.#owesClock = true;
      if (!this.#isInsideFrame) this.#checkClock();
    }
    this.#pacer.start();
  }

  /** Call it when the breakpoints have changed. They are read again before the next frame. */
  rearm(): void {
    this.#isArmed = false;
  }

  /**
   * Releases the buttons that an agent has set, which would fight the person's. During a rewind or inside a frame,
   * that waits for the next whole frame.
   */
  takeControls(): void {
    this.#owesControls = this.#speed < 0 || this.#isInsideFrame;
    if (!this.#owesControls) this.timeline.buttons.releaseSet();
  }

  stop(): void {
    this.#pacer.stop();
    this.speaker.hush();
  }

  /** A frame that the debugger has stopped in must end as it began, since any event would make it start again. */
  get #isInsideFrame(): boolean {
    return Boolean(this.timeline.journal.position.instruction);
  }

  #tick(frames: number): boolean {
    const { hooks, timeline } = this;
    if (!hooks.queue.isIdle) return false;
    if (this.#speed < 0) {
      const { branch, frame } = timeline.journal.position;
      const target = arrivalAt(timeline.journal, branch, Math.max(0, frame - frames));
      this.#owesControls = true;
      timeline.emulator.debug.unwatch();
      hooks.queue
        .run(() => timeline.seek(target, { isRewinding: true }))
        .then(() => this.#show(), hooks.crashed);
      return true;
    }
    if (!this.#isArmed) {
      hooks.queue.run(() => this.#arm()).catch(hooks.crashed);
      return false;
    }
    try {
      const breakpoints = this.#breakpoints;
      if (breakpoints) breakpoints.watching(() => this.#play(frames));
      else this.#play(frames);
      if (breakpoints?.goToHit) {
        this.stop();
        hooks.hit(breakpoints.goToHit);
      } else this.#show();
    } catch (error) {
      hooks.crashed(error);
    }
    return true;
  }

  async #arm(): Promise<void> {
    this.#isArmed = true;
    this.#breakpoints = await this.hooks.armBreakpoints();
    if (!this.#breakpoints) this.timeline.emulator.debug.unwatch();
    // The first use of the debugger can take seconds, and no frames are owed for them.
    else this.#pacer.forgetLostTime();
  }

  #play(frames: number): void {
    if (this.#speed > 1) this.#advance(frames, performance.now() + LONGEST_TICK_MS);
    else
      this.speaker.playDuring(this.timeline.emulator.core, this.#speed, () =>
        this.#advance(frames, Number.POSITIVE_INFINITY),
      );
  }

  /** A sleeping computer, a hidden tab and a loaded state all leave the clock behind without stopping play. */
  #checkClock(): void {
    if (!this.#followsRealTime || !this.timeline.journal.isAtEnd) return;
    if (!this.#owesClock && performance.now() - this.#clockCheckedAt < CLOCK_CHECK_MS) return;
    this.#clockCheckedAt = performance.now();
    followRealTime(this.timeline, this.#owesClock ? CLOCK_LAG_MS.AT_START : CLOCK_LAG_MS.IN_PLAY);
    this.#owesClock = false;
  }

  #advance(frames: number, deadline: number): void {
    const breakpoints = this.#breakpoints;
    const step = () => {
      if (!this.#isInsideFrame) {
        if (this.#owesControls) this.takeControls();
        this.#checkClock();
        this.liveInput.press();
      }
      return (breakpoints ?? this.timeline).step(0);
    };
    new Stepper({ step }).runAtOnce(frames, () => breakpoints?.goToHit || performance.now() >= deadline);
  }

  #show(): void {
    this.display.draw();
    this.hooks.played();
  }
}
