/** Replays a machine's run to find what a captured file should expect. Every function here moves the timeline. */
import { CallError, quote, unlessRefused } from "../../base/errors.ts";
import { compileExpression, typeOf } from "../../base/expressions/compile.ts";
import { leavesOf } from "../../base/expressions/leaves.ts";
import { isCondition, looksBack } from "../../base/expressions/terms.ts";
import { plainType } from "../../base/expressions/type-names.ts";
import { Stepper } from "../../engine/emulator/stepper.ts";
import type { Position } from "../../engine/journal/journal.ts";
import { scopeOf } from "../../engine/timeline/scope.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import type { Written, WrittenStep } from "./format.ts";

const BOOT_FRAMES = 600;
const MOST_VARIABLES = 32;

/** RAM is arbitrary until a game has set itself up, so an invariant that is false at first starts later. */
export async function startInvariants(
  timeline: Timeline,
  target: Position,
  texts: string[],
  notes: string[],
): Promise<Written["invariants"]> {
  if (texts.length === 0) return undefined;
  const watched = texts.map((holds) => ({
    holds,
    evaluate: compileExpression(holds, scopeOf(timeline)),
    from: 0,
  }));
  await timeline.seek({ branch: target.branch, frame: 0, index: 0 });
  const replay = timeline.replayOn(target);
  let [pending, hasPolled] = [watched, false];
  await new Stepper(replay).run(Math.min(target.frame, BOOT_FRAMES), (polled) => {
    hasPolled ||= polled;
    pending = pending.filter((invariant) => {
      if (invariant.evaluate()) return !hasPolled;
      invariant.from = timeline.frame + 1;
      return true;
    });
    return pending.length === 0;
  });
  return watched.map(({ holds, from }) => {
    if (from === 0) return holds;
    if (from <= timeline.frame) {
      notes.push(`${quote(holds)} is false as the game starts, so the file checks it from frame ${from} on.`);
      return { holds, from };
    }
    if (timeline.frame < target.frame)
      notes.push(
        `${quote(holds)} is still false at frame ${timeline.frame}, so the file fails. To check it only later, edit it to {"holds", "from"}.`,
      );
    return holds;
  });
}

/** The values of `texts` at `target`. They are taken a frame earlier too, for `changed` and `prev`. */
export async function valuesAt(timeline: Timeline, target: Position, texts: string[]): Promise<number[]> {
  const evaluators = texts.map((text) => compileExpression(text, scopeOf(timeline)));
  if (target.frame > 0 && texts.some(looksBack)) {
    await timeline.seek(timeline.journal.positionAt(target.branch, target.frame - 1));
    for (const evaluate of evaluators) evaluate();
  }
  await timeline.seek(target);
  return evaluators.map((evaluate) => evaluate());
}

export function expectation(expect: string, value: number): WrittenStep {
  if (isCondition(expect)) return { expect };
  if (Number.isFinite(value)) return { expect, equals: value };
  throw new CallError(`${quote(expect)} is not a number there, so there is no value to expect.`);
}

/** Makes a step that expects the present value of each of the game's variables. */
export function pinVariables(timeline: Timeline): WrittenStep[] {
  const scope = scopeOf(timeline);
  const names = timeline.symbols.own.filter(({ type, typed }) => type ?? typed).map(({ name }) => name);
  const leaves = names.map((name) => unlessRefused(() => leavesOf([name], scope, MOST_VARIABLES)) ?? []);
  // A pointer's value changes whenever a rebuild moves what it points to.
  const isPointer = (text: string) => {
    const type = typeOf(text, scope);
    return type && plainType(type).kind === "pointer";
  };
  const variables = leaves
    .sort((a, b) => a.length - b.length)
    .flat()
    .filter((text) => !isPointer(text))
    .slice(0, MOST_VARIABLES);
  // A variable is left out if its bank is switched out, or if its BCD digits are not set yet.
  return variables.flatMap(
    (name) => unlessRefused(() => expectation(name, compileExpression(name, scope)())) ?? [],
  );
}
