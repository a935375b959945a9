import { type Held, resolveButtons } from "../platforms/controls.ts";
import type { Timeline } from "../timeline/timeline.ts";

/** The buttons that a person holds, passed to the machine frame by frame. */
export class Hands {
  #down: Held = [];
  /** Pressed since the last frame, so that a tap shorter than a frame still lasts one. */
  #tapped: Held = [];
  /** A port is left alone until the person changes something on it, as an agent may be holding it. */
  readonly #changed = new Set<number>();

  constructor(private readonly timeline: Timeline) {}

  set(port: number, buttons: string[]): void {
    if (port >= this.timeline.held.length) return;
    this.#down[port] = buttons;
    this.#tapped[port] = [...new Set([...(this.#tapped[port] ?? []), ...buttons])];
    this.#changed.add(port);
  }

  /** Call before each frame. */
  press(): void {
    const { timeline } = this;
    for (const port of this.#changed) {
      const down = this.#down[port] ?? [];
      const buttons = resolveButtons(timeline.emulator.platform, port, [
        ...down,
        ...(this.#tapped[port] ?? []),
      ]);
      timeline.hold(port, buttons, { byPerson: true });
      if (buttons.length === 0) this.#changed.delete(port);
    }
    this.#tapped = [];
  }
}
