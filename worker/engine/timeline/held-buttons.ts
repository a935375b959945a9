/**
 * A button is either set, and stays down until it is set again, or pressed by a call or a person, and comes up when
 * they let go. A seek can land in the middle of a press. Nobody is left to end that one, so new play ends it first.
 */
import type { Held } from "../../platforms/contract/controls.ts";
import type { Change, Journal, Position } from "../journal/journal.ts";
import type { Recorder } from "./recorder.ts";

export type Input = Extract<Change, { kind: "input" }>;

/** The buttons that stay down once the event's press has ended. */
export function setBy(input: Input | undefined): string[] {
  return input?.byPerson ? [] : (input?.set ?? input?.buttons ?? []);
}

function isPress(input: Input | undefined): input is Input {
  return input !== undefined && input.buttons.length > setBy(input).length;
}

function releaseOf(input: Input): Input {
  const { port, byPerson } = input;
  return { kind: "input", port, buttons: setBy(input), ...(byPerson && { byPerson }) };
}

/** Returns where a branch stands after `frame` frames, once the presses that ended with them have been released. */
export function arrivalAt(journal: Journal, branch: number, frame: number): Position {
  for (let position = journal.positionAt(branch, frame); ; ) {
    const event = journal.eventAt(branch, position.index);
    if (event?.frame !== frame || event.kind !== "input" || event.set) return position;
    const before = journal.lastInput(position, event.port)?.buttons ?? [];
    if (!event.buttons.every((button) => before.includes(button))) return position;
    position = { ...position, index: position.index + 1 };
  }
}

/** What is down on a timeline's ports. Buttons must be in the platform's order, as `resolveButtons` gives them. */
export class HeldButtons {
  /** Each port's latest event. */
  #inputs: readonly (Input | undefined)[] = [];
  /** The ports whose press is still going on. */
  #pressing = new Set<number>();
  /** Events share these arrays, which would be most of a long journal's memory. */
  readonly #chords = new Map<string, string[]>();

  constructor(private readonly timeline: Recorder) {}

  /** The buttons that the emulator has down now. */
  get down(): Held {
    return this.#inputs.map((input) => input?.buttons ?? []);
  }

  get set(): Held {
    return this.#inputs.map(setBy);
  }

  /** The buttons that the next new frame will have down. */
  get next(): Held {
    return this.dueReleases.reduce((held, { port, buttons }) => held.with(port, buttons), this.down);
  }

  /** The events that end abandoned presses. A frame that the debugger is inside keeps its buttons to its end. */
  get dueReleases(): Input[] {
    const { journal, emulator } = this.timeline;
    if (journal.position.instruction || emulator.debug.pending.length > 0) return [];
    return this.#inputs
      .filter(isPress)
      .flatMap((input) => (this.#pressing.has(input.port) ? [] : releaseOf(input)));
  }

  hold(port: number, buttons: string[], { set, byPerson }: Pick<Input, "set" | "byPerson"> = {}): void {
    const last = this.#inputs[port];
    const input: Input = {
      kind: "input",
      port,
      buttons: this.#shared(buttons),
      ...(set && { set: this.#shared(set) }),
      ...(byPerson && { byPerson }),
    };
    if (isPress(input)) this.#pressing.add(port);
    else this.#pressing.delete(port);
    const isSame =
      buttons.join() === (last?.buttons.join() ?? "") &&
      (buttons.length === 0 || (byPerson === last?.byPerson && setBy(input).join() === setBy(last).join()));
    if (!isSame) this.timeline.apply(input);
  }

  /** Holds `buttons`, which include those that are set, until `endPresses`. */
  press(port: number, buttons: string[]): void {
    const set = setBy(this.#inputs[port]);
    if (buttons.length > set.length) this.hold(port, buttons, { set });
    else this.#endPress(port);
  }

  /** Lets go of what the present call has pressed. */
  endPresses({ except }: { except?: number } = {}): void {
    for (const port of this.#pressing) if (port !== except) this.#endPress(port);
  }

  /** The person's fingers have left the port. Its buttons come up before the next new frame. */
  personLeft(port: number): void {
    if (this.#inputs[port]?.byPerson) this.#pressing.delete(port);
  }

  releaseAbandoned(): void {
    for (const release of this.dueReleases) this.timeline.apply(release);
  }

  /** Releases every press. What an agent has set stays down, but a person who stops playing has let go. */
  releaseUnset(): void {
    this.abandonPresses();
    this.releaseAbandoned();
  }

  /**
   * Releases the buttons that were set. A seek to this frame lands before the release, as it does before any `input`
   * `set`.
   */
  releaseSet(ports: Iterable<number> = this.#inputs.keys()): void {
    for (const port of ports) if (setBy(this.#inputs[port]).length > 0) this.hold(port, [], { set: [] });
  }

  /** Call it when the timeline leaves the position at which the presses were made. */
  abandonPresses(): void {
    this.#pressing.clear();
  }

  /** Call for each input that the timeline performs. */
  performed(input: Input): void {
    this.#inputs = this.#inputs.with(input.port, input);
  }

  /** Call when the emulator has been put at `position`. */
  restoredTo(position: Position): void {
    const { journal, emulator } = this.timeline;
    this.#inputs = emulator.platform.ports.map((_, port) => journal.lastInput(position, port));
  }

  /** Returns a function that puts the buttons back as they are now. */
  checkpoint(): () => void {
    const [inputs, pressing] = [this.#inputs, [...this.#pressing]];
    return () => {
      [this.#inputs, this.#pressing] = [inputs, new Set(pressing)];
    };
  }

  #endPress(port: number): void {
    const input = this.#inputs[port];
    if (this.#pressing.has(port) && !input?.byPerson) this.hold(port, setBy(input));
  }

  #shared(buttons: string[]): string[] {
    const chord = buttons.join();
    if (!this.#chords.has(chord)) this.#chords.set(chord, buttons);
    return this.#chords.get(chord) as string[];
  }
}
