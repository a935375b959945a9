/**
 * Keeps the stretches of time in which the game had ended its work and was waiting for the next frame. Not every wait
 * is such a rest: one for the video chip to take a byte is part of the work. Times are cycles since the profile began.
 */

/** Between two rounds of a wait, the game checks its flag, which takes no more instructions than this. */
const LONGEST_CHECK = 32;
/** A wait that never lasts this many scanlines is for something other than the next frame. */
const SHORTEST_REST = 2;

export interface Rest {
  start: number;
  /** This takes in the interrupts that came during it, so far as they were brief. */
  end: number;
  /** When the event came that the game was waiting for. */
  wake: number;
}

export interface WaitLoop {
  /** It has once waited for long enough to be a rest. */
  isLong: boolean;
}

export class Rests {
  readonly list: Rest[] = [];
  /** The lengths of a frame and of a scanline, which are known once a frame has run. */
  frame = Number.POSITIVE_INFINITY;
  scanline = Number.POSITIVE_INFINITY;
  /** `waitedUntil` is when the CPU was last idle, and `level` is how many interrupts were open then. */
  #open: { rest: Rest; level: number; waitedUntil: number; instructions: number } | undefined;
  #polling = { loop: undefined as WaitLoop | undefined, level: 0, cycles: 0 };

  /** Whether the game was at rest just before a moment that is not long past. */
  covers(time: number): boolean {
    const rest = this.list.findLast(({ start }) => start <= time);
    return rest !== undefined && rest.end >= time - SHORTEST_REST * this.scanline;
  }

  /** Says whether a halt was a rest. `mayGoOn` is set if an interrupt or the frame's end came during it. */
  halt(start: number, end: number, level: number, mayGoOn: boolean): boolean {
    const isRest = mayGoOn || end - start >= SHORTEST_REST * this.scanline;
    if (isRest) this.#rest(start, end, level, true);
    return isRest;
  }

  poll(start: number, end: number, level: number, instructions: number, loop: WaitLoop): void {
    const polling = this.#polling;
    polling.cycles = end - start + (polling.loop === loop ? polling.cycles : 0);
    polling.loop = loop;
    polling.level = level;
    loop.isLong ||= polling.cycles >= SHORTEST_REST * this.scanline;
    if (loop.isLong) this.#rest(start, end, level, instructions > LONGEST_CHECK);
    else this.#interrupt(end, level, instructions);
  }

  work(end: number, level: number, instructions: number): void {
    if (level <= this.#polling.level) this.#polling.loop = undefined;
    this.#interrupt(end, level, instructions);
  }

  #interrupt(end: number, level: number, instructions: number): void {
    const open = this.#open;
    if (!open) return;
    // Some games do all their work in a handler, so a long one ends the rest.
    if (level > open.level && end - open.waitedUntil <= this.frame / 2) open.rest.end = end;
    else {
      open.instructions += instructions;
      if (open.instructions > LONGEST_CHECK) this.#open = undefined;
    }
  }

  #rest(start: number, end: number, level: number, isWaiting: boolean): void {
    const rest = this.#open?.rest ?? { start, end, wake: end };
    if (!this.#open) this.list.push(rest);
    rest.end = end;
    if (isWaiting) rest.wake = end;
    this.#open = { rest, level, waitedUntil: end, instructions: 0 };
  }
}
