import { CallError, quote } from "../../../base/errors.ts";
import type { TickRecord } from "../../../base/protocol/tick-trace.ts";
import { type Held, resolveButtons } from "../../../platforms/contract/controls.ts";
import type { Platform } from "../../../platforms/contract/platform.ts";
import type { PortArguments } from "./arguments.ts";

const MAX_NAMED = 12;

interface Binding {
  port: number;
  buttons: string[];
}

const folded = (name: string) => name.trim().toLowerCase();

/** Maps an arcade machine's inputs to a console's buttons. */
export class ButtonMap {
  readonly #bindings = new Map<string, Binding>();
  /** The buttons that were held beforehand, less those that the trace controls. */
  readonly idle: Held;

  constructor(
    private readonly platform: Platform,
    given: PortArguments["buttons"] = {},
    held: Held,
  ) {
    for (const [input, to] of Object.entries(given)) {
      const { port, buttons } = typeof to === "string" || Array.isArray(to) ? { port: 0, buttons: to } : to;
      if (this.#bindings.has(folded(input)))
        throw new CallError(`"buttons" names ${quote(input)} twice. Give it one list of buttons.`);
      this.#bindings.set(folded(input), { port, buttons: resolveButtons(platform, port, [buttons].flat()) });
    }
    this.idle = platform.ports.map((_, port) => {
      const worked = buttonsOn(port, [...this.#bindings.values()]);
      return (held[port] ?? []).filter((button) => !worked.includes(button));
    });
  }

  /** Refuses a trace with an unmapped input, which would look like a bug in the port. */
  requireAll(ticks: TickRecord[]): void {
    const unmapped = new Set<string>();
    for (const { index, inputs } of ticks) {
      for (const [input, value] of Object.entries(inputs)) {
        const binding = this.#bindings.get(folded(input));
        if (!binding && value !== 0) unmapped.add(input);
        if (binding?.buttons.length && value !== 0 && value !== 1) {
          throw new CallError(
            `${quote(input)} is ${value} at tick ${index}, and a button is only up or down. Map it to [] to leave it out.`,
          );
        }
      }
    }
    if (unmapped.size === 0) return;
    const named = [...unmapped].slice(0, MAX_NAMED).map(quote).join(", ");
    throw new CallError(
      `The trace holds inputs that "buttons" does not name: ${named}. Map each to a button, or to [] to leave it out.`,
    );
  }

  heldAt(tick: TickRecord | undefined): Held {
    const down = Object.entries(tick?.inputs ?? {}).flatMap(([input, value]) =>
      value === 0 ? [] : (this.#bindings.get(folded(input)) ?? []),
    );
    return this.idle.map((idle, port) =>
      resolveButtons(this.platform, port, [...idle, ...buttonsOn(port, down)]),
    );
  }
}

function buttonsOn(port: number, bindings: Binding[]): string[] {
  return bindings.flatMap((binding) => (binding.port === port ? binding.buttons : []));
}
