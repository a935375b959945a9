/** Before format 2, the name of data meant its address unless the file gave it a type. */
import { quote } from "../../base/errors.ts";
import { parseExpression } from "../../base/expressions/parse.ts";
import { looksBack, print, termsOf } from "../../base/expressions/terms.ts";
import type { FoundFailure } from "./failure-log.ts";
import type { Scenario } from "./format.ts";
import { within } from "./parse.ts";
import type { Playback } from "./playback.ts";

export interface Upgraded extends Pick<Scenario, "steps" | "invariants"> {
  /** The checks that look only at an address, and so could never have failed. */
  vacuous: Omit<FoundFailure, "frame">[];
}

/**
 * A file that says it is of format 1 keeps its old meaning. One that gives no format may be old or new, so only names
 * that could not be values keep it. The playback's notes say which was done.
 */
export function upgrade(scenario: Scenario, playback: Playback): Upgraded {
  const { format } = scenario;
  const { symbols, notes } = playback;
  const vacuous: Upgraded["vacuous"] = [];
  if (format !== undefined && format >= 2) return { ...scenario, vacuous };
  const scope = symbols.scopeOn(playback);
  const meaningOf = (name: string) => {
    const symbol = name === "frame" || scenario.variables[name]?.type ? undefined : symbols.get(name);
    return symbol && scope.meaningOf(symbol);
  };

  const rewrite = (text: string, place: string, step: number | undefined) => {
    // An address never changes, so `changed(hero)` can only be meant of the struct's bytes.
    const isWhole = (name: string) => format === undefined && symbols.get(name)?.typed && looksBack(text);
    const terms = within(place, () => termsOf(text)).filter((name) => !isWhole(name));
    const data = terms.filter((name) => ["data", "block"].includes(meaningOf(name) ?? ""));
    const addressed = data.filter((name) => format === 1 || meaningOf(name) === "block");
    const [name] = addressed;
    const [valued] = data.filter((each) => !addressed.includes(each));
    if (valued !== undefined)
      notes.push(
        `${quote(valued)} means its value, and an older romtab took it as its address. If that is meant, write &${valued}. Then add "format": 2 to the file.`,
      );
    if (name === undefined) return text;
    const advice = `Give the file "format": 2, in which data means its value, and write &${name} where its address is meant.`;
    const isVacuous =
      data.length === 1 && terms.every((term) => term === name || meaningOf(term) === "constant");
    const message = `${quote(text)} relies on the address of ${quote(name)}`;
    if (isVacuous)
      vacuous.push({
        kind: "expect",
        step,
        expression: text,
        message: `${message}, and so tests nothing. ${advice}`,
      });
    else notes.push(`${place}: ${message}. ${advice}`);
    return print(parseExpression(text), addressed);
  };

  const invariants = scenario.invariants.map((invariant, at) => ({
    ...invariant,
    holds: rewrite(invariant.holds, `Invariant ${at + 1}`, undefined),
  }));
  const steps = scenario.steps.map((step, at) => {
    const upgraded = (text: string) => rewrite(text, `Step ${at + 1}`, at + 1);
    if ("until" in step) return { ...step, until: upgraded(step.until) };
    return "expect" in step ? { ...step, expect: upgraded(step.expect) } : step;
  });
  return { steps, invariants, vacuous };
}
