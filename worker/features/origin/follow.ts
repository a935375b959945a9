/** Takes a slice back through the run, and records only the frames that matter to it. */

import type { DataPaths } from "../../platforms/contract/data-paths.ts";
import type { Debugger } from "../debugger/debugger.ts";
import { type Cells, FIRST_MEMORY } from "./cells.ts";
import { type OutsideWrite, outsideWrites } from "./outside.ts";
import { Recorder } from "./recorder.ts";
import type { Slice } from "./slice.ts";
import { Role } from "./threads.ts";
import { WriteFinder } from "./write-finder.ts";

/** Recording a frame, and starting any replay, each cost about as much as running this many frames. */
const RECORDING_COST = 16;
const STARTING_COST = 24;
const MOST_FRAMES = 8;
const MOST_WORDS = 2 ** 24;

/** Where a frame's moves are on the tape. `cuts` has where each instruction starts that something was written before. */
interface Recorded {
  start: number;
  end: number;
  cuts: Map<number, number>;
}

interface Followed {
  /** The earliest frame that was looked at. */
  searchedTo: number;
  /** What may have set a wanted value on the way, though that cannot be told. */
  doubts: Set<string>;
}

class Follower {
  readonly doubts = new Set<string>();
  readonly #recorder: Recorder;
  readonly #finder: WriteFinder;
  readonly #outside: OutsideWrite[];
  #frames = new Map<number, Recorded>();
  /** The first frame of the last recording, and how many it had. */
  #last = { first: -1, count: 0 };

  constructor(
    private readonly debug: Debugger,
    cells: Cells,
    paths: DataPaths,
    private readonly slice: Slice,
  ) {
    this.#recorder = new Recorder(debug, cells, paths);
    this.#finder = new WriteFinder(debug, cells, paths);
    this.#outside = outsideWrites(debug, cells);
  }

  /** Returns the frame at whose start it stopped. */
  async run(earliest: number): Promise<number> {
    const { debug, slice } = this;
    let { frame } = debug.here;
    if (debug.here.instruction > 0 && !(await this.#walk(frame))) return frame;
    for (;;) {
      const now = frame;
      for (const write of this.#outside)
        if (!write.instruction && write.firstFrame <= now && write.lastFrame >= now) this.#undo(write, now);
      if (slice.cells.length === 0 || frame <= earliest) return frame;
      const floor = Math.max(earliest, this.#lastOutsideWrite(frame));
      const next = await this.#nextToWalk(frame, floor);
      if (debug.stopped) return Math.min(frame, this.#finder.searchedTo);
      if (slice.cells.length === 0) return frame;
      if (next !== undefined && !(await this.#walk(next))) return frame;
      frame = next ?? floor;
    }
  }

  #undo({ what, sets, isConditional }: OutsideWrite, frame: number): void {
    const cells = this.slice.cells.filter(sets);
    if (!isConditional) this.slice.end({ kind: "outside", what }, frame, cells);
    else if (cells.length > 0) this.doubts.add(what);
  }

  /** Gives the last frame before this one at whose start the search must look at the journal, or this one if it must be walked next. */
  #lastOutsideWrite(frame: number): number {
    const { cells } = this.slice;
    let last = 0;
    for (const { firstFrame, lastFrame, instruction, sets, what, isConditional } of this.#outside) {
      const at = instruction ? firstFrame + 1 : Math.min(lastFrame, frame - 1);
      if (firstFrame >= frame || at <= last || !cells.some(sets)) continue;
      if (isConditional && !instruction) this.doubts.add(what);
      else last = at;
    }
    return last;
  }

  async #nextToWalk(frame: number, floor: number): Promise<number | undefined> {
    const { slice } = this;
    if (floor === frame || this.#frames.has(frame - 1)) return frame - 1;
    // No filter sees a register change.
    if (slice.cells.some((cell) => cell < FIRST_MEMORY)) return frame - 1;
    slice.end(
      { kind: "limit", what: "changing" },
      frame,
      slice.cells,
      ({ role }) => role === Role.INDEX_OF_INDEX,
    );
    return slice.cells.length > 0 ? this.#finder.lastWrite(slice.cells, frame, floor) : undefined;
  }

  /** Returns false if the call ran out of time. */
  async #walk(frame: number): Promise<boolean> {
    const { debug, slice } = this;
    while (!this.#frames.has(frame) && !debug.stopped) await this.#record(frame);
    if (debug.stopped) return false;
    const { start, end, cuts } = this.#frames.get(frame) as Recorded;
    const { tape } = this.#recorder;
    let left = frame === debug.here.frame ? (cuts.get(debug.here.instruction) ?? end) : end;
    for (const write of this.#writesInside(frame)) {
      const cut = Math.min(left, cuts.get(write.instruction as number) ?? left);
      slice.walk(tape, cut, left, frame);
      this.#undo(write, frame);
      left = cut;
    }
    slice.walk(tape, start, left, frame);
    slice.leaveFrame(frame);
    return true;
  }

  #writesInside(frame: number): OutsideWrite[] {
    return this.#outside.filter(({ instruction, firstFrame }) => instruction && firstFrame === frame);
  }

  async #record(last: number): Promise<void> {
    const { debug } = this;
    const recorder = this.#recorder;
    const { tape } = recorder;
    const { here } = debug;
    const before = this.#last;
    const fitting = Math.min(MOST_FRAMES, Math.floor((MOST_WORDS * before.count) / (tape.length + 1)));
    const isRetry = last >= before.first && before.first >= 0;
    // Recordings grow while the frames between those that matter are cheaper to record than to skip.
    const reachingCost = STARTING_COST + last - debug.nearestStart(last);
    const isNear = before.first >= 0 && (before.first - last - 1) * RECORDING_COST <= reachingCost;
    const grown = Math.min(2 * before.count, isRetry ? Infinity : fitting);
    const count = Math.min(last + 1, isRetry || isNear ? Math.max(1, grown) : 1);
    const frames = new Map<number, Recorded>();
    let recorded: Recorded;
    const callbacks = () => {
      const { frame } = debug;
      recorder.startFrame();
      recorded = { start: tape.length, end: tape.length, cuts: new Map() };
      frames.set(frame, recorded);
      const inside = this.#writesInside(frame).map(({ instruction = 0 }) => instruction);
      return [...inside, ...(frame === here.frame ? [here.instruction] : [])].map((instruction) => ({
        instruction,
        run: () => void recorded.cuts.set(instruction, tape.length),
      }));
    };
    const frameEnded = () => Object.assign(recorded, { end: tape.length });
    const first = last - count + 1;
    await debug.replayFrames({ ...recorder.start(), callbacks, frameEnded }, first, last);
    for (let frame = first; first > 0 && frame <= recorder.incompleteFrame; frame++) frames.delete(frame);
    [this.#frames, this.#last] = [frames, { first, count }];
  }
}

/** Follows every thread to its end, going back no further than the start of frame `earliest`. */
export async function followBack(
  debug: Debugger,
  cells: Cells,
  paths: DataPaths,
  slice: Slice,
  earliest: number,
): Promise<Followed> {
  const follower = new Follower(debug, cells, paths, slice);
  const searchedTo = await follower.run(earliest);
  if (debug.stopped) slice.end({ kind: "limit", what: "interrupted" }, searchedTo);
  else slice.end(searchedTo === 0 ? { kind: "powerOn" } : { kind: "limit", what: "maxFrames" }, searchedTo);
  return { searchedTo, doubts: follower.doubts };
}
