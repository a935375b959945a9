/** Sums a call tree, by path and by routine. */
import type { CallNode } from "./call-tree.ts";
import type { Routine } from "./routines.ts";

type Totals = Pick<CallNode, "isInterrupt" | "calls" | "instructions" | "cycles" | "idleCycles"> & {
  totalCycles: number;
};

export interface Sums {
  /** The routines that ran within the profile, or that were open while others did. */
  routines: Map<Routine, Totals>;
  /** The same for paths, each with the cycles of its own work and of its callees'. */
  paths: Map<CallNode, number>;
}

export function sumUp(roots: Iterable<CallNode>): Sums {
  const sums: Sums = { routines: new Map(), paths: new Map() };
  const open = new Set<Routine>();
  const visit = (node: CallNode): void => {
    const { routine, calls, instructions, cycles, idleCycles } = node;
    // The outermost call of a recursion has the inner ones' cycles already.
    const isOutermost = !open.has(routine);
    open.add(routine);
    for (const child of node.children.values()) visit(child);
    if (isOutermost) open.delete(routine);
    const callees = [...node.children.values()].flatMap((child) => sums.paths.get(child) ?? []);
    if (callees.length + calls + instructions + cycles + idleCycles === 0) return;
    const total = callees.reduce((sum, more) => sum + more, cycles);
    sums.paths.set(node, total);
    const totals = sums.routines.get(routine) ?? {
      isInterrupt: false,
      calls: 0,
      instructions: 0,
      cycles: 0,
      totalCycles: 0,
      idleCycles: 0,
    };
    sums.routines.set(routine, totals);
    for (const count of ["calls", "instructions", "cycles", "idleCycles"] as const)
      totals[count] += node[count];
    totals.isInterrupt ||= node.isInterrupt;
    if (isOutermost) totals.totalCycles += total;
  };
  for (const root of roots) visit(root);
  return sums;
}
