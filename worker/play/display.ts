import { type Picture, screenHash } from "../video/picture.ts";
import { encodePng } from "../video/png.ts";

/** How often the screen follows an agent. Drawing more often would only slow its calls. */
const FOLLOW_MS = 50;
/** Between one frame and two, so that guests get every other one. */
const CAST_MS = 22;

/** Draws a machine on the page's canvas, if the page has given it one, and sends it to any guests. */
export class Display {
  #context: OffscreenCanvasRenderingContext2D | null = null;
  #timer: ReturnType<typeof setTimeout> | undefined;

  #viewers: MessagePort | null = null;
  #castTimer: ReturnType<typeof setTimeout> | undefined;
  #castHash = "";

  constructor(private readonly picture: () => Picture) {}

  attach(canvas: OffscreenCanvas | null): void {
    this.#context = canvas?.getContext("2d", { alpha: false }) ?? null;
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
    const { width, height, pixels } = this.picture();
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
      const picture = this.picture();
      const hash = screenHash(picture);
      if (hash !== this.#castHash) this.#viewers?.postMessage(encodePng(picture));
      this.#castHash = hash;
    }, CAST_MS);
  }
}
