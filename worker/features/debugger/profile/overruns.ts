/** Finds the frames whose work did not end in time. Times are cycles since the profile began. */
import type { Rest } from "./rests.ts";

/** The game may wake this many scanlines from the moment that it waits for. */
const TOLERANCE = 2;
/** Fewer wakes than this at one scanline may be chance. */
const FEWEST_WAKES = 3;

export interface Timed {
  start: number;
  length: number;
  scanlines: number;
  /** When the vertical blank that ends the frame's work starts, if the display is running. */
  vblank: number | undefined;
}

/**
 * Returns how many scanlines after the vertical blank the game's waits end, which is 0 for most games. But a game may
 * keep time by another line or by a timer, and be at work in every vertical blank.
 */
function deadlinesOf(frames: Timed[], rests: Rest[]): number[] {
  const timed = frames.filter((frame): frame is Timed & { vblank: number } => frame.vblank !== undefined);
  const wakes = new Map<number, number>();
  let at = 0;
  for (const { wake } of rests) {
    while (at + 1 < timed.length && wake > (timed[at] as Timed).start + (timed[at] as Timed).length) at++;
    const frame = timed[at];
    if (!frame || wake < frame.start) continue;
    const turns = (wake - frame.vblank) / frame.length;
    const line = Math.round((turns - Math.round(turns)) * frame.scanlines);
    wakes.set(line, (wakes.get(line) ?? 0) + 1);
  }
  const near = (line: number) =>
    [...wakes].reduce((sum, [other, count]) => sum + (Math.abs(other - line) <= TOLERANCE ? count : 0), 0);
  const most = Math.max(0, ...wakes.values());
  if (most < FEWEST_WAKES || near(0) * 4 >= most) return [0];
  return [...wakes].flatMap(([line, count]) => (count * 2 >= most ? [line] : []));
}

/** Says of each frame whether it overran. A deadline that lies outside the time `[from, to]` is not judged. */
export function findOverruns(
  frames: Timed[],
  rests: Rest[],
  [from, to]: [number, number],
): { overran: boolean[]; isByVblank: boolean } {
  const deadlines = deadlinesOf(frames, rests);
  const overran = frames.map(() => false);
  for (const line of deadlines) {
    let at = 0;
    for (const [index, { vblank, length, scanlines }] of frames.entries()) {
      if (vblank === undefined) continue;
      const scanline = length / scanlines;
      const deadline = vblank + line * scanline;
      const earliest = deadline - TOLERANCE * scanline;
      while ((rests[at]?.end ?? earliest) < earliest) at++;
      // Another line than the vertical blank's is only known to the nearest.
      const latest = line === 0 ? deadline : deadline + scanline;
      const isMet = (rests[at]?.start ?? Number.POSITIVE_INFINITY) <= latest;
      overran[index] ||= !isMet && deadline > from && earliest <= to;
    }
  }
  return { overran, isByVblank: deadlines[0] === 0 };
}
