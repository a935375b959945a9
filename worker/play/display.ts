import type { Picture } from "../video/picture.ts";

/** How often the screen follows an agent. Drawing more often would only slow its calls. */
const FOLLOW_MS = 50;

/** Draws a machine on the page's canvas, if the page has given it one. */
export class Display {
  #context: OffscreenCanvasRenderingContext2D | null = null;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly picture: () => Picture) {}

  attach(canvas: OffscreenCanvas | null): void {
    this.#context = canvas?.getContext("2d", { alpha: false }) ?? null;
    this.draw();
  }

  draw(): void {
    const context = this.#context;
    if (!context) return;
    const { width, height, pixels } = this.picture();
    if (context.canvas.width !== width || context.canvas.height !== height)
      Object.assign(context.canvas, { width, height });
    context.putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), width, height), 0, 0);
  }

  drawSoon(): void {
    if (!this.#context) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.draw();
    }, FOLLOW_MS);
  }
}
