import type { Watcher } from "../../cores/instrumentation/tracer.ts";
import { compare, type Debugger, type Moment } from "./debugger.ts";

/** Windows grow this many times over up to `STEADY_FRAMES`, and later by a share of what has been searched. */
const GROWTH = 4;
const STEADY_FRAMES = 600;
const SHARE = 1 / 16;

/** With `needsEarlier`, it is looked at again in a window that starts further back, if there is one. */
export type Report<Found> = (found: Found, doubt?: { needsEarlier: boolean }) => void;

/**
 * The latest of what a watcher finds, searching back in windows that start at keyframes, so that the cost is about one
 * replay of the frames since it. `searchedTo` is the first frame that was searched whole.
 */
export async function lookBack<Found extends { moment: Moment }>(
  debug: Debugger,
  earliest: number,
  watch: (isWanted: (moment: Moment) => boolean, report: Report<Found>) => Watcher,
  { includesHere }: { includesHere: boolean },
): Promise<{ found: Found | undefined; searchedTo: number }> {
  const { here } = debug;
  const isWanted = (moment: Moment) => compare(moment, here) < Number(includesHere);
  for (let [to, from] = [here.frame, here.frame]; ; ) {
    const searched = here.frame - from;
    const size = Math.max(1, Math.min(searched * GROWTH, STEADY_FRAMES), Math.floor(searched * SHARE));
    from = Math.max(earliest, debug.nearestStart(Math.max(0, from - size)));
    let found: Found | undefined;
    let isDoubtful = false;
    const report: Report<Found> = (latest, doubt) => {
      [found, isDoubtful] = [latest, doubt?.needsEarlier ?? false];
    };
    await debug.review(watch(isWanted, report), from, to);
    if (debug.stopped) return { found: undefined, searchedTo: to };
    if ((found && !isDoubtful) || from === earliest) return { found, searchedTo: from };
    // Windows overlap by a frame, as a frame's last access is reported in the next.
    to = found?.moment.frame ?? from;
  }
}
