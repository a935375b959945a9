import { quote, unlessRefused } from "../../base/errors.ts";
import { compileExpression, compileValue, type Evaluator } from "../../base/expressions/compile.ts";
import { summarizeValue } from "../../base/expressions/show-value.ts";
import { namesIn, termsOf } from "../../base/expressions/terms.ts";
import { plainType } from "../../base/expressions/type-names.ts";
import { isScalar } from "../../base/expressions/typed-value.ts";
import { scopeOf } from "../../engine/timeline/scope.ts";
import { screenHash } from "../../formats/pictures/picture.ts";
import { encodePng } from "../../formats/pictures/png.ts";
import { FailureLog, type FoundFailure } from "./failure-log.ts";
import type { Invariant, StepOf } from "./format.ts";
import { doubtAbout } from "./names.ts";
import { within } from "./parse.ts";
import { comparePictures, readExpectedPicture, sideBySide } from "./pictures.ts";
import type { Playback } from "./playback.ts";

/** JSON has no NaN, which is what a BCD variable reads as when its digits are not decimal. */
export function shown(value: number): number | string {
  return Number.isFinite(value) ? value : "not a number";
}

/** Checks a playback against a file's expectations, and words each failure. */
export class Checker {
  readonly failures: FailureLog;
  /** The step that is being played, counted from 1. */
  step = 0;
  readonly #unbroken = new Set<Invariant & { evaluate: Evaluator }>();

  constructor(
    private readonly playback: Playback,
    invariants: Invariant[],
  ) {
    this.failures = new FailureLog(playback);
    for (const [at, invariant] of invariants.entries()) {
      const evaluate = within(`Invariant ${at + 1}`, () => this.compile(invariant.holds));
      this.#unbroken.add({ ...invariant, evaluate });
    }
  }

  /** The invariants whose first frame the run has not reached. */
  get unchecked(): Invariant[] {
    return [...this.#unbroken].filter(({ from }) => this.playback.frame < Math.max(1, from));
  }

  compile(text: string): Evaluator {
    return compileExpression(text, scopeOf(this.playback));
  }

  /** Call after each frame. An invariant is reported only at its first bad one. */
  checkInvariants(): void {
    const { frame } = this.playback;
    for (const invariant of this.#unbroken) {
      const { from, holds, note, evaluate } = invariant;
      // It is evaluated one frame early, so that `prev` has something to look back on.
      if (frame < from - 1 || evaluate() || frame < from) continue;
      this.#unbroken.delete(invariant);
      this.failCondition("invariant", holds, `The invariant ${quote(holds)} is broken`, note);
    }
  }

  expect({ expect: expression, equals, note }: StepOf<"expect">, value: number): void {
    if (equals === undefined) {
      if (!value) this.failCondition("expect", expression, `${quote(expression)} does not hold`, note);
    } else if (value !== equals) {
      const [doubt] = namesIn(expression).flatMap((name) => doubtAbout(this.playback, name) ?? []);
      const message = `${quote(expression)} is ${shown(value)}, and should be ${equals}.${doubt ? ` ${doubt}` : ""}`;
      // An update must not accept what was read from the wrong place.
      const replacement = Number.isFinite(value) && !doubt ? value : undefined;
      this.fail({
        kind: "expect",
        message,
        note,
        expression,
        expected: equals,
        actual: shown(value),
        replacement,
      });
    }
  }

  picture({ picture: name, tolerance, ignore, note }: StepOf<"picture">, file: Uint8Array | undefined): void {
    const actual = this.playback.picture();
    const expected = file && readExpectedPicture(name, file);
    const mismatch = expected && comparePictures(expected, actual, ignore);
    if (expected && (!mismatch || (mismatch.diff && mismatch.pixels <= tolerance))) return;
    const message = mismatch
      ? `The screen is not ${quote(name)}: ${mismatch.summary}.`
      : `The picture ${quote(name)} is missing. An update writes it.`;
    const hashes = { expected: expected && screenHash(expected), actual: screenHash(actual) };
    this.fail(
      { kind: "picture", message, note, ...hashes, pixels: mismatch?.pixels, replacement: encodePng(actual) },
      () => sideBySide(expected, actual, mismatch?.diff),
    );
  }

  /** Fails a condition that should have held, and lists the values of its terms. */
  failCondition(
    kind: FoundFailure["kind"],
    expression: string,
    what: string,
    note: string | undefined,
  ): void {
    const values = termsOf(expression).map((term) => [term, this.#valueOf(term)] as const);
    const listed = values.map(([term, value]) => `${term} is ${value}`).join(", ");
    const message = `${what}${listed && `: ${listed}`}.`;
    const compared = { expected: true, actual: false, values: Object.fromEntries(values) };
    this.fail({ kind, message, note, expression, ...compared });
  }

  fail(failure: Omit<FoundFailure, "frame">, draw = () => encodePng(this.playback.picture())): void {
    this.failures.add({ step: this.step, ...failure }, draw);
  }

  #valueOf(term: string): number | string {
    // The condition itself may have skipped this term, after && or ||.
    return unlessRefused(() => this.#read(term)) ?? "out of reach";
  }

  #read(term: string): number | string {
    const scope = scopeOf(this.playback);
    const value = compileValue(term, scope)();
    const isNumber = typeof value === "number" || isScalar(plainType(value.type));
    return isNumber ? shown(this.compile(term)()) : summarizeValue(value, scope.memory());
  }
}
