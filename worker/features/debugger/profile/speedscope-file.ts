import { type SpeedscopeFrame, writeSpeedscope } from "../../../formats/profiles/speedscope.ts";
import type { CallNode } from "./call-tree.ts";
import type { Stretches } from "./ledger.ts";
import type { RoutineNames } from "./names.ts";
import type { Sums } from "./totals.ts";

/** Without `stretches`, each path's time comes in one piece. Idle time shows as a routine that the waiting one calls. */
export function speedscopeFile(
  name: string,
  sums: Sums,
  names: RoutineNames,
  stretches: Stretches | undefined,
): Uint8Array {
  const routines = [...sums.routines.keys()];
  const indexes = new Map(routines.map((routine, index) => [routine, index]));
  const frames = routines.map((routine): SpeedscopeFrame => {
    const [, file, line] = /^(.*):(\d+)$/.exec(names.place(routine).source ?? "") ?? [];
    return { name: names.name(routine), file, line: line === undefined ? undefined : Number(line) };
  });
  const idleFrame = frames.push({ name: "(idle)" }) - 1;
  const paths = [...sums.paths.keys()];
  const stacksOf = new Map(
    paths.map((node) => {
      const work = node.path.map((routine) => indexes.get(routine) as number);
      return [node, { work, idle: [...work, idleFrame] }];
    }),
  );
  const { nodes, lengths } = stretches ?? {
    nodes: paths.flatMap((node) => [node, node]),
    lengths: paths.flatMap(({ cycles, idleCycles }) => [cycles, -idleCycles]),
  };
  const stacks = lengths.flatMap((length, at) => {
    const stack = stacksOf.get(nodes[at] as CallNode)?.[length < 0 ? "idle" : "work"];
    return stack && length !== 0 ? [stack] : [];
  });
  return writeSpeedscope({ name, frames, stacks, weights: lengths.filter(Boolean).map(Math.abs) });
}
