import { type Input, joinInputs } from "./input.ts";

/** The batch size is fixed, so that the result does not depend on the number of Workers. */
const BATCH = 4;
/** Shrinking may replay `times` the input's length in frames, within these bounds. */
const EFFORT = { times: 10, least: 6000, most: 40_000 };
/** What starting a replay costs, in frames. */
const OVERHEAD = 20;

/** Gives, for each candidate, the part of it that still shows the finding, or undefined if it does not. */
export type Attempt = (candidates: Input[]) => Promise<(Input | undefined)[]>;

type Edit = (input: Input) => Input;

/** Yields edits that leave out each button, and that cut or blank stretches: halves, then quarters, and so on. */
function* editsOf(current: () => Input): Generator<Edit> {
  yield (input) => input.map(() => 0);
  const used = current().reduce((all, mask) => all | mask, 0);
  const buttons = Array.from({ length: 32 }, (_, bit) => 1 << bit).filter((button) => used & button);
  for (let size = current().length >> 1, isFirst = true; size >= 1; size >>= 1, isFirst = false) {
    for (let end = current().length; end > 0; end -= size) {
      const [from, to] = [Math.max(0, end - size), end];
      yield (input) => joinInputs([input.subarray(0, from), input.subarray(to)]);
      yield (input) => input.slice().fill(0, from, to);
    }
    if (isFirst) for (const button of buttons) yield (input) => input.map((mask) => mask & ~button);
  }
}

function pressesIn(input: Input): number {
  return input.reduce((sum, mask) => sum + mask.toString(2).replaceAll("0", "").length, 0);
}

/** It is negative if `a` is the simpler: shorter, or as long with fewer presses. */
function compare(a: Input, b: Input): number {
  return a.length - b.length || pressesIn(a) - pressesIn(b);
}

/** Yields ever simpler inputs that show the same finding. */
export async function* shrink(original: Input, attempt: Attempt): AsyncGenerator<Input> {
  let best = original;
  let effort = Math.min(EFFORT.most, Math.max(EFFORT.least, EFFORT.times * best.length));
  const edits = editsOf(() => best);
  // Edits that worked beside the one that was taken are tried again on top of it.
  let again: Edit[] = [];
  while (effort > 0) {
    const batch: Edit[] = [];
    while (batch.length < BATCH) {
      const edit: Edit | undefined = again.shift() ?? edits.next().value;
      if (!edit) break;
      if (compare(edit(best), best) < 0) batch.push(edit);
    }
    if (batch.length === 0) return;
    const candidates = batch.map((edit) => edit(best));
    effort -= candidates.reduce((sum, { length }) => sum + length + OVERHEAD, 0);
    const [winner, ...others] = (await attempt(candidates))
      .flatMap((input, at) => (input ? [{ input, edit: batch[at] as Edit }] : []))
      .sort((a, b) => compare(a.input, b.input));
    if (!winner) continue;
    again = others.map(({ edit }) => edit);
    best = winner.input;
    yield best;
  }
}
