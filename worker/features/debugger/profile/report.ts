/** The parts of a profile's result. */
import type { CallNode } from "./call-tree.ts";
import type { FrameAccount } from "./ledger.ts";
import type { RoutineNames } from "./names.ts";
import type { Routine } from "./routines.ts";
import type { Sums } from "./totals.ts";

const MAX_OVERRUNS = 6;
const ROUTINES_PER_OVERRUN = 3;
/** A longer path is cut in its middle. */
const LONGEST_PATH = 6;
/** The tree leaves out the paths that have less than this share of the work. */
const SMALLEST_BRANCH = 1 / 5000;

export const percent = (part: number, whole: number): number =>
  whole ? Math.round((part / whole) * 1000) / 10 : 0;

export const workIn = ({ cycles, idleCycles }: FrameAccount): number => cycles - idleCycles;

/** Lists the routines, with the one that has the most cycles of its own first. */
export function functionRows(
  { routines }: Sums,
  names: RoutineNames,
  all: { instructions: number; cycles: number },
) {
  return [...routines]
    .sort(([, a], [, b]) => b.cycles - a.cycles)
    .map(([routine, { isInterrupt, calls, cycles, totalCycles, idleCycles, instructions }]) => ({
      ...names.place(routine),
      calls,
      interrupt: isInterrupt || undefined,
      cycles,
      totalCycles,
      cyclePercent: percent(cycles, all.cycles),
      idleCycles: idleCycles || undefined,
      instructions,
      percent: percent(instructions, all.instructions),
    }));
}

/** Frames that overran one after another are one entry. */
export function overrunRows(late: FrameAccount[], names: RoutineNames) {
  const runs: [FrameAccount, ...FrameAccount[]][] = [];
  for (const account of late) {
    const run = runs.at(-1);
    if (run && run[0].frame + run.length === account.frame) run.push(account);
    else runs.push([account]);
  }
  const overruns = runs.slice(0, MAX_OVERRUNS).map((run) => {
    const cycles = new Map<Routine, number>();
    for (const [routine, more] of run.flatMap(({ busiest }) => busiest))
      cycles.set(routine, (cycles.get(routine) ?? 0) + more);
    const busiest = [...cycles].sort((a, b) => b[1] - a[1]).slice(0, ROUTINES_PER_OVERRUN);
    const paths = run.map(({ busiestPath }) => busiestPath);
    const node = paths.find((path) => path?.routine === busiest[0]?.[0]) ?? paths[0];
    const path = node?.path.map((routine) => names.name(routine)) ?? [];
    if (path.length > LONGEST_PATH) path.splice(LONGEST_PATH / 2, path.length - LONGEST_PATH, "…");
    return {
      frame: run[0].frame,
      frames: run.length,
      functions: busiest.map(([routine, own]) => ({ symbol: names.name(routine), cycles: own })),
      path: path.join(" > "),
    };
  });
  return { overrunFrames: late.length, overruns, nextOverrun: runs[MAX_OVERRUNS]?.[0].frame };
}

export interface Branch {
  name: string;
  source?: string | undefined;
  interrupt?: true | undefined;
  calls: number;
  cycles: number;
  totalCycles: number;
  callees: Branch[];
}

/** The work of each path, with the heaviest first at each level. */
export function treeOf(roots: CallNode[], { paths }: Sums, names: RoutineNames): Branch[] {
  const totalOf = (node: CallNode) => paths.get(node) ?? 0;
  const smallest = roots.reduce((sum, root) => sum + totalOf(root), 0) * SMALLEST_BRANCH;
  const branches = (nodes: CallNode[]): Branch[] =>
    nodes
      .filter((node) => totalOf(node) > smallest)
      .sort((a, b) => totalOf(b) - totalOf(a))
      .map((node) => ({
        name: names.name(node.routine),
        source: names.place(node.routine).source,
        interrupt: node.isInterrupt || undefined,
        calls: node.calls,
        cycles: node.cycles,
        totalCycles: totalOf(node),
        callees: branches([...node.children.values()]),
      }));
  return branches(roots);
}
