/** Reads RAM along the recorded run. The caller puts the machine back afterwards. */

import { copyAreas, type Place } from "../../base/memory/areas.ts";
import type { Bus } from "../../base/memory/bus.ts";
import type { Area } from "../../base/memory/search.ts";
import { TimeSlicer } from "../../base/time-slicer.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { cancelled, type Interruption, Stepper } from "../../engine/emulator/stepper.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { type Candidate, LAGS, type Observation, type Sampled } from "./candidates.ts";
import { offsetsOf, type Reading, shownBy } from "./encodings.ts";

/** A history keeps this many of its latest changes. */
const MOST_CHANGES = 512;
/** This covers the frames that the search for a writer replays. */
const VISIT_FRAMES = 3;

/** One call's replays, which share a time budget. */
export class Replays {
  stopped: Interruption | undefined;
  readonly timeline: Timeline;
  /** Many short runs would each end before their own first break. */
  readonly #slicer = new TimeSlicer();
  readonly #branch: number;

  constructor(
    readonly context: MachineContext,
    readonly budgetSeconds: number | undefined,
  ) {
    this.timeline = context.timeline;
    this.#branch = context.timeline.journal.position.branch;
  }

  async seek(frame: number): Promise<void> {
    if (this.stopped) return;
    const replay = await this.timeline.replayTo(this.timeline.journal.positionAt(this.#branch, frame));
    await this.run(replay.frames, (ahead) => replay.step(ahead));
    if (!this.stopped) replay.finish();
  }

  /** Goes to a frame by way of a snapshot just before it, so that further seeks near it are quick. */
  async visit(frame: number): Promise<void> {
    const { timeline } = this;
    const near = Math.max(0, frame - VISIT_FRAMES);
    const keyframe = timeline.keyframes.nearest(
      timeline.journal,
      timeline.journal.positionAt(this.#branch, near),
    );
    if (keyframe?.position.frame !== near) {
      await this.seek(near);
      if (!this.stopped) timeline.keyframes.keepInMemory(timeline.journal.position);
    }
    await this.seek(frame);
  }

  /** Calls `look` at `from`, and after each frame up to `to`. */
  async along(from: number, to: number, look: () => void): Promise<void> {
    await this.seek(from);
    if (this.stopped) return;
    look();
    const replay = this.timeline.replayOn(this.timeline.journal.positionAt(this.#branch, to));
    await this.run(to - from, (ahead) => {
      const polled = replay.step(ahead);
      look();
      return polled;
    });
  }

  async run(frames: number, step: (ahead: number) => boolean): Promise<void> {
    if (this.#slicer.isDue) await this.#slicer.yield();
    if (this.context.control.cancelled) throw cancelled();
    const stepper = new Stepper({ step }, this.context.control, frames, this.budgetSeconds);
    if (!this.stopped && !stepper.isOutOfTime()) await stepper.run(frames);
    this.stopped ??= stepper.stopped;
  }
}

export async function sample(
  replays: Replays,
  observations: Observation[],
  place: Place | undefined,
  length: number | undefined,
): Promise<Sampled[]> {
  const { timeline } = replays;
  const sampled: Sampled[] = [];
  for (const observation of observations) {
    const samples: Sampled["samples"] = [];
    const { frame } = observation;
    await replays.along(frame - (LAGS.findLast((lag) => lag <= frame) ?? 0), frame, () => {
      if (LAGS.includes(frame - timeline.frame))
        samples.unshift(copyAreas(timeline.emulator.bus, place, length));
    });
    sampled.push({ ...observation, samples, picture: timeline.picture() });
  }
  // A core may learn only later that a cartridge has save RAM, or how much.
  const all = sampled.flatMap(({ samples }) => samples);
  const isInAll = ({ name, bytes }: Area) =>
    all.every((areas) => areas.some((other) => other.name === name && other.bytes.length === bytes.length));
  return sampled.map((one) => ({ ...one, samples: one.samples.map((areas) => areas.filter(isInAll)) }));
}

/** Reads a place without copying its region. */
export function shownAt(bus: Bus, name: string, reading: Reading): number {
  const { bytes, wordSwapped } = bus.region(name);
  if (!wordSwapped) return shownBy(bytes, reading);
  const own: number[] = [];
  for (const at of offsetsOf(reading)) own[at - reading.offset] = bytes[at ^ 1] as number;
  return shownBy(Uint8Array.from(own), { ...reading, offset: 0 });
}

/** `frame` is the first to end with `value`. */
export interface Change extends Observation {
  before: number;
}

export interface History {
  first: number;
  changes: Change[];
  changeCount: number;
  /** The share of the frames in which it was outside the values that were seen before and after. */
  strayShare: number;
}

export function valueAt({ first, changes, changeCount }: History, frame: number): number | undefined {
  return (
    changes.findLast((change) => change.frame <= frame)?.value ??
    (changeCount > changes.length ? undefined : first)
  );
}

/** Follows each candidate through the frames of the observations, which are in order. */
export async function follow(
  replays: Replays,
  candidates: Candidate[],
  observations: Observation[],
): Promise<History[]> {
  const { timeline } = replays;
  const from = Math.min(...candidates.map(({ frames }) => frames[0] as number));
  const to = (observations.at(-1) as Observation).frame;
  const histories = candidates.map((): History => ({ first: 0, changes: [], changeCount: 0, strayShare: 0 }));
  await replays.along(from, to, () => {
    const {
      frame,
      emulator: { bus },
    } = timeline;
    const next = Math.max(
      1,
      observations.findIndex((observation) => observation.frame >= frame),
    );
    const around = observations.slice(next - 1, next + 1).map(({ value }) => value);
    const [low, high] = [Math.min(...around), Math.max(...around)];
    for (const [index, { region, reading }] of candidates.entries()) {
      const history = histories[index] as History;
      const value = shownAt(bus, region, reading);
      if (frame === from) history.first = value;
      if (!(value >= low && value <= high)) history.strayShare += 1 / (to - from + 1);
      const before = history.changes.at(-1)?.value ?? history.first;
      if (value === before || Object.is(value, before)) continue;
      history.changeCount++;
      if (history.changes.push({ frame, value, before }) > MOST_CHANGES) history.changes.shift();
    }
  });
  return histories;
}
