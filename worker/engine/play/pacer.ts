/** Time that is lost beyond this is dropped, so that a machine never races to catch up. */
const MAX_BEHIND_MS = 100;
const RETRY_MS = 2;

export interface Paced {
  frameMs(): number;
  /** Runs up to that many frames, and says whether it could run any just now. */
  tick(frames: number): boolean;
}

/** Runs frames at their true rate. It is on a timer, as animation frames stop in a hidden tab. */
export class Pacer {
  /** How many frames were skipped because their time had passed. */
  dropped = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #dueAt = 0;

  constructor(private readonly paced: Paced) {}

  get isRunning(): boolean {
    return this.#timer !== undefined;
  }

  start(): void {
    if (this.isRunning) return;
    this.forgetLostTime();
    this.#schedule(0);
  }

  /** Makes the next frame due now, however long ago the last one ran. */
  forgetLostTime(): void {
    this.#dueAt = performance.now();
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #schedule(least: number): void {
    this.#timer = setTimeout(() => this.#wake(), Math.max(least, Math.ceil(this.#dueAt - performance.now())));
  }

  #wake(): void {
    const frameMs = this.paced.frameMs();
    const due = Math.max(0, Math.floor((performance.now() - this.#dueAt) / frameMs) + 1);
    const frames = Math.min(due, Math.ceil(MAX_BEHIND_MS / frameMs));
    const ran = frames > 0 && this.paced.tick(frames);
    if (ran) {
      this.dropped += due - frames;
      this.#dueAt += due * frameMs;
    }
    if (this.isRunning) this.#schedule(ran ? 0 : RETRY_MS);
  }
}
