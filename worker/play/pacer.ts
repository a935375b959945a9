/** Further behind than this, the lost time is let go, so that a machine never races to catch up. */
const MAX_FRAMES_BEHIND = 4;

export interface Paced {
  frameMs(): number;
  /** Runs the frames that are due. */
  tick(frames: number): void;
}

/** Runs frames at their true rate. It is on a timer, as animation frames stop in a hidden tab. */
export class Pacer {
  /** Frames whose time went by without them. */
  dropped = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #dueAt = 0;

  constructor(private readonly paced: Paced) {}

  get isRunning(): boolean {
    return this.#timer !== undefined;
  }

  start(): void {
    if (this.isRunning) return;
    this.#dueAt = performance.now();
    this.#schedule();
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #schedule(): void {
    this.#timer = setTimeout(() => this.#wake(), Math.ceil(this.#dueAt - performance.now()));
  }

  #wake(): void {
    const frameMs = this.paced.frameMs();
    const due = Math.max(0, Math.floor((performance.now() - this.#dueAt) / frameMs) + 1);
    const frames = Math.min(due, MAX_FRAMES_BEHIND);
    this.dropped += due - frames;
    this.#dueAt += due * frameMs;
    this.#schedule();
    if (frames > 0) this.paced.tick(frames);
  }
}
