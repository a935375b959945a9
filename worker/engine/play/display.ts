import { type Picture, screenHash } from "../../formats/pictures/picture.ts";
import { encodePng } from "../../formats/pictures/png.ts";
import type { Position } from "../journal/journal.ts";
import type { Timeline } from "../timeline/timeline.ts";

/** How often the screen follows an agent. Drawing more often would only slow its calls. */
const FOLLOW_MS = 50;
/** This is between one frame and two, so that guests get every other frame. */
const CAST_MS = 22;

/** A picture that someone was shown, and where in the run it is from. */
export interface OnScreen {
  position: Position;
  png: Uint8Array;
}

/** What guests are sent. It has no `png` if the picture is the same as the last. */
export type Cast = Pick<OnScreen, "position"> & Partial<OnScreen>;

/** Draws a machine on the page's canvas, if the page has given it one, and sends it to any guests. */
export class Display {
  #context: OffscreenCanvasRenderingContext2D | null = null;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #drawn: { position: Position; picture: Picture } | undefined;
  /** The position that was last drawn or sent. */
  #shownAt: Position | undefined;

  #viewers: MessagePort | null = null;
  #castTimer: ReturnType<typeof setTimeout> | undefined;
  #castHash = "";

  constructor(private readonly timeline: Pick<Timeline, "picture" | "picturedAt">) {}

  /** What is on the page's canvas. */
  get onScreen(): OnScreen | undefined {
    return this.#drawn && { position: this.#drawn.position, png: encodePng(this.#drawn.picture) };
  }

  /** A call that replays the past and comes back can leave a picture of that past. */
  get isBehind(): boolean {
    return this.#shownAt !== undefined && this.#shownAt !== this.timeline.picturedAt;
  }

  attach(canvas: OffscreenCanvas | null): void {
    this.#context = canvas?.getContext("2d", { alpha: false }) ?? null;
    this.#drawn = undefined;
    this.draw();
  }

  attachViewers(port: MessagePort | null): void {
    [this.#viewers, this.#castHash] = [port, ""];
    this.#castSoon();
  }

  draw(): void {
    this.#castSoon();
    const context = this.#context;
    if (!context) return;
    this.#shownAt = this.timeline.picturedAt;
    this.#drawn = { position: this.#shownAt, picture: this.timeline.picture() };
    const { width, height, pixels } = this.#drawn.picture;
    if (context.canvas.width !== width || context.canvas.height !== height)
      Object.assign(context.canvas, { width, height });
    context.putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), width, height), 0, 0);
  }

  drawSoon(): void {
    if (!this.#context && !this.#viewers) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.draw();
    }, FOLLOW_MS);
  }

  #castSoon(): void {
    if (!this.#viewers) return;
    this.#castTimer ??= setTimeout(() => {
      this.#castTimer = undefined;
      const picture = this.timeline.picture();
      const hash = screenHash(picture);
      const png = hash === this.#castHash ? undefined : encodePng(picture);
      this.#shownAt = this.timeline.picturedAt;
      this.#viewers?.postMessage({ position: this.#shownAt, png } satisfies Cast);
      this.#castHash = hash;
    }, CAST_MS);
  }
}
