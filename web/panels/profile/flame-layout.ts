import type { Branch } from "../../../worker/features/debugger/profile/report.ts";

/** A narrower bar could not be seen or hit. It shows once its caller is zoomed into. */
const NARROWEST = 1 / 400;

export interface Bar {
  branch: Branch;
  /** The branches from the root to this one. */
  path: Branch[];
  /** These are shares of the graph's width. */
  left: number;
  width: number;
}

/** Lays out a tree with the last branch of `zoom`, and its callers, at full width. A caller comes before its callees. */
export function layOut(zoom: Branch[]): Bar[] {
  const whole = zoom.at(-1)?.totalCycles || 1;
  const bars = zoom.map((branch, depth) => ({ branch, path: zoom.slice(0, depth + 1), left: 0, width: 1 }));
  const addCallees = (path: Branch[], start: number) => {
    let left = start;
    for (const branch of path.at(-1)?.callees ?? []) {
      const bar = { branch, path: [...path, branch], left, width: branch.totalCycles / whole };
      if (bar.width < NARROWEST) return;
      bars.push(bar);
      addCallees(bar.path, left);
      left += bar.width;
    }
  };
  addCallees(zoom, 0);
  return bars;
}

/** The bar that an arrow key leads to. */
export function neighbour(bars: Bar[], from: Bar, key: string): Bar | undefined {
  const row = bars.filter(({ path }) => path.length === from.path.length);
  return {
    ArrowLeft: row[row.indexOf(from) - 1],
    ArrowRight: row[row.indexOf(from) + 1],
    ArrowUp: bars.find(({ branch }) => branch === from.path.at(-2)),
    ArrowDown: bars.find(({ path }) => path.at(-2) === from.branch),
  }[key];
}
