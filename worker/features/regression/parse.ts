import * as z from "zod";
import { record } from "../../base/calls/fields.ts";
import { CallError, quote, unknownName } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import { parseJson } from "../../base/text.ts";
import { HEADER, INVARIANT, type Scenario, STEPS, type Step, type Written } from "./format.ts";

const KINDS = Object.keys(STEPS) as (keyof typeof STEPS)[];
const STEP_KEYS = [...new Set(Object.values(STEPS).flatMap(({ shape }) => Object.keys(shape)))];

/** The lists are checked item by item, since a union's error names no cause. */
const outline = record({
  ...HEADER,
  invariants: z.array(z.unknown()).max(256).default([]),
  steps: z.array(z.unknown()).min(1, "Give at least one step").max(limits.regressionSteps),
});

/** Puts `place` before the message of any `CallError`. */
export function within<Result>(place: string | (() => string), action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    throw new CallError(`${typeof place === "string" ? place : place()}: ${error.message}`, error.status);
  }
}

function checked<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const { data, error } = schema.safeParse(value, { reportInput: true });
  // A misspelt key is also a missing one, and the spelling is the cause.
  const issue = error?.issues.find(({ code }) => code === "unrecognized_keys") ?? error?.issues[0];
  if (!issue) return data as Value;
  const key = quote(issue.path.join("."));
  if (issue.input === undefined) throw new CallError(`${key} is missing.`);
  throw new CallError(`${issue.path.length > 0 ? `${key}: ` : ""}${issue.message.replace(/\.$/, "")}.`);
}

function parseStep(step: unknown): Step {
  if (typeof step !== "object" || step === null || Array.isArray(step))
    throw new CallError('A step is an object, such as {"buttons": ["start"], "frames": 2}.');
  const keys = Object.keys(step);
  const stray = keys.find((key) => !STEP_KEYS.includes(key));
  if (stray !== undefined) throw unknownName("field", stray, STEP_KEYS);
  const actions = KINDS.filter((kind) => kind !== "note");
  const [kind, second] = actions.filter((action) => keys.includes(action));
  if (kind === "until" && second === "frames") throw new CallError('The limit of "until" is "maxFrames".');
  if (second) throw new CallError(`"${kind}" and "${second}" are two steps. Give each its own.`);
  if (!kind && keys.join() !== "note")
    throw new CallError(`It needs one of ${actions.map((action) => `"${action}"`).join(", ")}.`);
  return checked<Step>(STEPS[kind ?? "note"], step);
}

function mostFrames(step: Step): number {
  if ("until" in step) return step.maxFrames;
  if ("responds" in step) return step.responds;
  if ("moves" in step) return step.moves;
  return "frames" in step ? step.frames : 0;
}

/** Returns how many frames it runs if every wait takes as long as it may. */
export function longestRun({ steps }: Scenario): number {
  return steps.reduce((sum, step) => sum + mostFrames(step), 0);
}

export function toScenario(written: unknown): Scenario {
  const { invariants, steps, ...header } = checked(outline, written);
  const scenario = {
    ...header,
    invariants: invariants.map((given, at) =>
      within(`Invariant ${at + 1}`, () =>
        checked(INVARIANT, typeof given === "string" ? { holds: given } : given),
      ),
    ),
    steps: steps.map((step, at) => within(`Step ${at + 1}`, () => parseStep(step))),
  };
  if (longestRun(scenario) > limits.framesPerCall)
    throw new CallError(`A regression file runs ${limits.framesPerCall} frames at most. Split this one.`);
  return scenario;
}

export function parseScenario(bytes: Uint8Array): { written: Written; scenario: Scenario } {
  const written = parseJson(bytes, z.unknown(), "regression file");
  return { scenario: toScenario(written), written: written as Written };
}

/** Lists every path in a scenario but the ROM's. */
export function companionsOf({ patches, battery, steps }: Scenario): {
  needed: string[];
  pictures: string[];
} {
  const loaded = steps.flatMap((step) =>
    "state" in step ? step.state : "battery" in step ? step.battery : [],
  );
  return {
    needed: [...new Set([...patches, ...(battery ? [battery] : []), ...loaded])],
    pictures: [...new Set(steps.flatMap((step) => ("picture" in step ? step.picture : [])))],
  };
}
