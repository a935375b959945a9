import { resolveButtons } from "../../platforms/contract/controls.ts";
import type { Timeline } from "../timeline/timeline.ts";

/** The buttons that people hold, passed to the machine frame by frame. */
export class LiveInput {
  /** For each port, what each of its holders has down. */
  readonly #down = new Map<number, Map<string, string[]>>();
  /** Pressed since the last frame, so that a tap shorter than a frame still lasts one. */
  readonly #tapped = new Map<number, string[]>();

  constructor(private readonly timeline: Timeline) {}

  set(port: number, buttons: string[], holder: string): void {
    const names = resolveButtons(this.timeline.emulator.platform, port, buttons);
    this.#down.set(port, (this.#down.get(port) ?? new Map()).set(holder, names));
    this.#tapped.set(port, [...new Set([...(this.#tapped.get(port) ?? []), ...names])]);
    if (this.#heldOn(port).length === 0) this.timeline.buttons.personLeft(port);
  }

  /** What was tapped while nothing ran was not meant for the next frame. */
  forgetTaps(): void {
    this.#tapped.clear();
  }

  pressHeld(): void {
    this.forgetTaps();
    this.press();
  }

  /** Call before each frame. A port that nobody touches is left alone, as an agent may be holding it. */
  press(): void {
    const { buttons, emulator } = this.timeline;
    for (const port of emulator.platform.ports.keys()) {
      const down = [...this.#heldOn(port), ...(this.#tapped.get(port) ?? [])];
      if (down.length === 0) buttons.personLeft(port);
      else buttons.hold(port, resolveButtons(emulator.platform, port, down), { byPerson: true });
    }
    buttons.releaseAbandoned();
    this.forgetTaps();
  }

  #heldOn(port: number): string[] {
    return [...(this.#down.get(port)?.values() ?? [])].flat();
  }
}
