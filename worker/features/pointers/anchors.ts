/** Finds out whether a pointer is also the base of other data, as GCC makes the first object of a file on the ARM. */

import { numberIn, split } from "../analysis/cpus/semantics.ts";
import { Routines } from "../analysis/routines.ts";
import type { Pointer } from "./pointer.ts";
import type { Survey } from "./survey.ts";

/** Lists the constants that a routine adds to the register which an instruction loads, or to a copy of it. */
function addedAfter({ program }: Survey, routines: Routines, loader: number): number[] {
  const [first, ...later] = [...routines.at(routines.entryOf(loader)).offsets]
    .filter((offset) => offset >= loader)
    .sort((a, b) => a - b)
    .map((offset) => split(program.instructionAt(offset)?.text ?? ""));
  const holders = new Set(first?.operands.slice(0, 1));
  const added: number[] = [];
  for (const { mnemonic, operands } of later) {
    const [to = "", from = ""] = operands;
    const last = operands.at(-1) ?? "";
    const isAddition = mnemonic.startsWith("add") && last.startsWith("#");
    if (isAddition && holders.has(operands.length > 2 ? from : to)) added.push(numberIn(last));
    if (mnemonic.startsWith("mov") && holders.has(from)) holders.add(to);
    else if (!/^(str|cmp|cmn|tst|teq|b)/.test(mnemonic)) holders.delete(to);
  }
  return added;
}

/** Returns an offset past `end` that code reaches from one of the pointers. `later` point at what comes after `end`. */
export function reachedThrough(
  survey: Survey,
  pointers: Pointer[],
  later: Pointer[],
  end: number,
): number | undefined {
  const { program } = survey;
  const routines = new Routines(program);
  const hasNearerBase = (target: number) =>
    later.some((other) => other.kind === "literal" && other.target <= target);
  const computed = later.filter(({ kind, target }) => kind === "computed" && !hasNearerBase(target));
  const reachedFrom = ({ kind, target }: Pointer, loader: number) => [
    ...(kind === "literal" ? addedAfter(survey, routines, loader).map((added) => target + added) : []),
    ...computed
      .filter(({ offset }) => routines.entryOf(offset) === routines.entryOf(loader))
      .map((other) => other.target),
  ];
  const loadersOf = ({ kind, offset, instruction }: Pointer) =>
    kind === "literal"
      ? program.referencesInto(offset, 1).map(({ from }) => from)
      : instruction === undefined
        ? []
        : [instruction];
  return pointers
    .flatMap((pointer) => loadersOf(pointer).flatMap((loader) => reachedFrom(pointer, loader)))
    .find((target) => target > end);
}
