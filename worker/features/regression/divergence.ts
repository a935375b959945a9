/** Watches two builds that get the same inputs, for the first frame at which each thing differs. */
import { hex } from "@scure/base";
import { equalBytes } from "../../base/bytes.ts";
import { quote } from "../../base/errors.ts";
import { compileExpression } from "../../base/expressions/compile.ts";
import { leavesOf } from "../../base/expressions/leaves.ts";
import { describePlace } from "../../base/memory/areas.ts";
import { readRegion } from "../../base/memory/bus.ts";
import { diffBytes } from "../../base/memory/diff.ts";
import { scopeOf } from "../../engine/timeline/scope.ts";
import { screenHash } from "../../formats/pictures/picture.ts";
import { shown } from "./checker.ts";
import { FailureLog, type FoundFailure } from "./failure-log.ts";
import { comparePictures, sideBySide } from "./pictures.ts";
import type { Playback } from "./playback.ts";

const MOST_PLACES = 8;

export interface Comparison {
  compare: ("picture" | "ram")[];
  expressions: string[];
}

type Difference = Omit<FoundFailure, "frame">;

function ofPictures(first: Playback, other: Playback): Difference | undefined {
  const [expected, actual] = [first.picture(), other.picture()];
  const mismatch = comparePictures(expected, actual);
  if (!mismatch) return undefined;
  const message = `The other build's screen is not the same: ${mismatch.summary}.`;
  const { pixels } = mismatch;
  return { kind: "picture", message, expected: screenHash(expected), actual: screenHash(actual), pixels };
}

function ofRam({ emulator: { bus } }: Playback, other: Playback): Difference | undefined {
  const runs = bus.regions.flatMap((region) => {
    const twin = other.emulator.bus.regions.find(({ name }) => name === region.name);
    if (region.kind !== "ram" || !twin) return [];
    const shared = Math.min(region.bytes.length, twin.bytes.length);
    if (equalBytes(region.bytes.subarray(0, shared), twin.bytes.subarray(0, shared))) return [];
    const sides = [readRegion(region), readRegion(twin)] as const;
    return diffBytes(sides[0], sides[1].subarray(0, shared)).map((run) => ({ ...run, region, sides }));
  });
  if (runs.length === 0) return undefined;
  const places = runs.slice(0, MOST_PLACES).map(({ region, offset, length, sides }) => {
    const place = describePlace(bus, region.name, offset);
    const [expected, actual] = sides.map((side) => hex.encode(side.subarray(offset, offset + length)));
    return { name: place.address ?? `${place.region}+${place.offset}`, expected, actual };
  });
  const count = runs.reduce((sum, { length }) => sum + length, 0);
  const listed = places.map(({ name, expected, actual }) => `${name} is ${actual}, not ${expected}`);
  return {
    kind: "ram",
    message: `The other build's RAM differs in ${count === 1 ? "1 byte" : `${count} bytes`}: ${listed.join("; ")}.`,
    expected: Object.fromEntries(places.map(({ name, expected }) => [name, expected])),
    actual: Object.fromEntries(places.map(({ name, actual }) => [name, actual])),
  };
}

function ofExpression(expression: string, ...builds: Playback[]): () => Difference | undefined {
  const evaluators = builds.map((build) => compileExpression(expression, scopeOf(build)));
  return () => {
    const [expected, actual] = evaluators.map((evaluate) => shown(evaluate()));
    if (expected === actual) return undefined;
    const message = `${quote(expression)} is ${actual} on the other build, and ${expected} on the first.`;
    return { kind: "expression", message, expression, expected, actual };
  };
}

export class Divergence {
  /** The differences, as failures of the other build. */
  readonly failures: FailureLog;
  readonly #alike: Set<() => Difference | undefined>;

  constructor(
    private readonly first: Playback,
    private readonly other: Playback,
    { compare, expressions }: Comparison,
  ) {
    this.failures = new FailureLog(other);
    this.#alike = new Set([
      ...leavesOf(expressions, scopeOf(first)).map((expression) => ofExpression(expression, first, other)),
      ...[...new Set(compare)].map((what) => () => (what === "ram" ? ofRam : ofPictures)(first, other)),
    ]);
  }

  /** Call after each frame of the first build. Says whether anything is left to watch. */
  keepUp(step: number | undefined): boolean {
    this.other.follow(this.first);
    for (const differs of this.#alike) {
      const difference = differs();
      if (!difference) continue;
      this.#alike.delete(differs);
      const [expected, actual] = [this.first.picture(), this.other.picture()];
      this.failures.add({ ...difference, step }, () =>
        sideBySide(expected, actual, comparePictures(expected, actual)?.diff),
      );
    }
    return this.#alike.size > 0;
  }
}
