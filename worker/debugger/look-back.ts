import type { Watcher } from "../probes/lens.ts";
import { compare, type Debugger, type Moment } from "./debugger.ts";

const GROWTH = 4;

/**
 * The latest of what a watcher finds, searching back in windows that grow, so that the cost is about one replay of the
 * frames since it. `searchedTo` is the first frame that was searched whole.
 */
export async function lookBack<Found extends { moment: Moment }>(
  debug: Debugger,
  earliest: number,
  watch: (isWanted: (moment: Moment) => boolean, report: (found: Found) => void) => Watcher,
  { includesHere }: { includesHere: boolean },
): Promise<{ found: Found | undefined; searchedTo: number }> {
  const { here } = debug;
  let found: Found | undefined;
  const isWanted = (moment: Moment) => compare(moment, here) < Number(includesHere);
  const report = (latest: Found) => {
    found = latest;
  };
  for (let [to, size] = [here.frame, 1]; ; size *= GROWTH) {
    // Windows overlap by a frame, as a frame's last access is reported in the next.
    const from = Math.max(earliest, to - size);
    await debug.review(watch(isWanted, report), from, to);
    if (debug.stopped) return { found: undefined, searchedTo: to };
    if (found || from === earliest) return { found, searchedTo: from };
    to = from;
  }
}
