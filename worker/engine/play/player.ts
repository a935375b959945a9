import type { Queue } from "../../base/queue.ts";
import { Stepper } from "../emulator/stepper.ts";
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

export interface PlayerHooks {
  /** Frames run only while it is idle. */
  queue: Queue;
  played(): void;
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
  #hasRewound = false;
  #clockCheckedAt = Number.NEGATIVE_INFINITY;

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
      this.#hasRewound = false;
    }
    if (followsRealTime) {
      this.#followsRealTime = true;
      followRealTime(this.timeline, CLOCK_LAG_MS.AT_START);
    }
    this.#pacer.start();
  }

  /**
   * Releases the buttons that an agent has set, which would fight the person's. During a rewind that waits until play
   * goes on.
   */
  takeControls(): void {
    this.#hasRewound = this.#speed < 0;
    if (!this.#hasRewound) this.timeline.buttons.releaseSet();
  }

  stop(): void {
    this.#pacer.stop();
    this.speaker.hush();
  }

  #tick(frames: number): boolean {
    const { hooks, timeline } = this;
    if (!hooks.queue.isIdle) return false;
    if (this.#speed < 0) {
      const { branch, frame } = timeline.journal.position;
      const target = arrivalAt(timeline.journal, branch, Math.max(0, frame - frames));
      this.#hasRewound = true;
      hooks.queue
        .run(() => timeline.seek(target, { isRewinding: true }))
        .then(() => this.#show(), hooks.crashed);
      return true;
    }
    try {
      if (this.#hasRewound) this.takeControls();
      this.#checkClock();
      if (this.#speed > 1) this.#advance(frames, performance.now() + LONGEST_TICK_MS);
      else
        this.speaker.playDuring(timeline.emulator.core, this.#speed, () =>
          this.#advance(frames, Number.POSITIVE_INFINITY),
        );
      this.#show();
    } catch (error) {
      hooks.crashed(error);
    }
    return true;
  }

  /** A sleeping computer, a hidden tab and a loaded state all leave the clock behind without stopping play. */
  #checkClock(): void {
    if (!this.#followsRealTime || !this.timeline.journal.isAtEnd) return;
    if (performance.now() - this.#clockCheckedAt < CLOCK_CHECK_MS) return;
    this.#clockCheckedAt = performance.now();
    followRealTime(this.timeline, CLOCK_LAG_MS.IN_PLAY);
  }

  #advance(frames: number, deadline: number): void {
    const step = () => {
      this.liveInput.press();
      return this.timeline.step();
    };
    new Stepper({ step }).runAtOnce(frames, () => performance.now() >= deadline);
  }

  #show(): void {
    this.display.draw();
    this.hooks.played();
  }
}
