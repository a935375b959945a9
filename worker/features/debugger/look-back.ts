import type { Watcher } from "../../cores/instrumentation/tracer.ts";
import { compare, type Debugger, type Moment } from "./debugger.ts";

/** Each window is this many times what has been searched, up to `STEADY_FRAMES`. Later ones are `SHARE` of it. */
const GROWTH = 4;
const STEADY_FRAMES = 600;
const SHARE = 1 / 16;

/** A find that `needsEarlier` is looked at again in a window that starts further back, if there is one. */
export type Report<Found> = (found: Found, doubt?: { needsEarlier: boolean }) => void;

/**
 * Returns the latest thing that a watcher finds. It searches back in windows that start at keyframes, so it costs about
 * one replay of the frames since then. `searchedTo` is the earliest frame that was searched whole.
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
    await debug.replayFrames(watch(isWanted, report), from, to);
    if (debug.stopped) return { found: undefined, searchedTo: to };
    if ((found && !isDoubtful) || from === earliest) return { found, searchedTo: from };
    // Windows overlap by a frame, as a frame's last access is reported in the next.
    to = found?.moment.frame ?? from;
  }
}
