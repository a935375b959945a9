import { equalBytes } from "../../base/bytes.ts";
import { quote } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { FoundFailure } from "../../features/regression/failure-log.ts";
import type { Companions } from "../../features/regression/play-scenario.ts";
import { printScenario } from "../../features/regression/print.ts";
import type { ScenarioFile } from "../../features/regression/scenario-file.ts";

function asHex(value: number): string {
  return formatAddress(value).replace(/0x00(?=..$)/, "0x");
}

/** Returns the changed files that would make the test pass, or the reason why there can be no update. */
export function planUpdate(
  { written, scenario, own }: ScenarioFile,
  failures: FoundFailure[],
): Companions | string {
  // A run that failed in another way must not become the expected one.
  if (failures.some(({ replacement }) => replacement === undefined))
    return 'Only "equals" values and pictures are updated, and only once nothing else fails and no address is in doubt.';
  const replacements = new Map(failures.map(({ step = 0, replacement }) => [step - 1, replacement]));
  const changed: Companions = new Map();
  const pictures = scenario.steps.flatMap((step, at) =>
    "picture" in step ? { name: step.picture, png: replacements.get(at) as Uint8Array | undefined } : [],
  );
  for (const { name, png } of pictures) if (png) changed.set(name, png);
  const shared = pictures.find(({ name, png }) => {
    const next = changed.get(name);
    return next && !(png && equalBytes(png, next));
  });
  if (shared) return `Steps that now show different screens share ${quote(shared.name)}. Give each its own.`;

  const steps = written.steps.map((step, at) => {
    const value = replacements.get(at);
    if (!("expect" in step) || typeof value !== "number") return step;
    return { ...step, equals: /x|\$/i.test(String(step.equals)) ? asHex(value) : value };
  });
  if (steps.some((step, at) => step !== written.steps[at]))
    changed.set(own, printScenario({ ...written, steps }));
  return changed;
}
