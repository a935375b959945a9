/** Carries the CPU's mode along the jumps of the source, since the line above a label need not lead to it. */

import type { Mode } from "../instructions/instruction.ts";
import type { Encoded } from "./encoder.ts";

/** What is certain where two ways through the code meet. */
function shared(first: Mode, second: Mode | undefined): Mode {
  if (!second || first === second) return first;
  const isShared = ([part, value]: [string, unknown]) =>
    JSON.stringify(value) === JSON.stringify(second[part as keyof Mode]);
  return Object.fromEntries(Object.entries(first).filter(isShared));
}

export class ModeFlow {
  /** The modes in which jumps arrive at the labels above them, for the next pass. */
  readonly backward = new Map<string, Mode>();
  readonly #forward = new Map<string, Mode>();
  readonly #passed = new Set<string>();
  /** What directives have declared since the last instruction. It holds whatever leads to a label. */
  #declared: Mode = {};
  /** After a jump or a return, the mode is only that of the line above until a jump is known to lead here. */
  #isReached = true;

  constructor(
    public mode: Mode,
    private readonly earlierBackward = new Map<string, Mode>(),
  ) {}

  get isSettled(): boolean {
    return JSON.stringify([...this.backward]) === JSON.stringify([...this.earlierBackward]);
  }

  declare(part: Mode): void {
    this.mode = { ...this.mode, ...part };
    this.#declared = { ...this.#declared, ...part };
  }

  label(key: string): void {
    this.#passed.add(key);
    const arrivals = [this.#forward.get(key), this.earlierBackward.get(key)].filter(
      (mode) => mode !== undefined,
    );
    if (arrivals.length === 0) return;
    const ways = this.#isReached ? [this.mode, ...arrivals] : arrivals;
    this.mode = { ...ways.reduce(shared), ...this.#declared };
    this.#isReached = true;
  }

  /** `labels` are those that the instruction mentions. */
  instruction({ nextMode = this.mode, flow }: Encoded, labels: string[]): void {
    this.mode = nextMode;
    this.#declared = {};
    if (flow === "jump" || flow === "branch" || flow === "call")
      for (const key of labels) {
        const arrivals = this.#passed.has(key) ? this.backward : this.#forward;
        if (this.#isReached || arrivals === this.#forward)
          arrivals.set(key, shared(nextMode, arrivals.get(key)));
      }
    if (flow === "jump" || flow === "return") this.#isReached = false;
  }
}
