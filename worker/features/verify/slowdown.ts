/**
 * Tells slowdown from a game that reads its pad less often on purpose. Both show as lag frames. But a game that keeps
 * up is waiting for the next frame as each one ends, and one that has fallen behind is still at work.
 */

import { EVERYWHERE } from "../../cores/instrumentation/tracer.ts";
import type { Stepper } from "../../engine/emulator/stepper.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { Code } from "../debugger/code.ts";

/** A longer gap between reads is a load or a change of scene, and not a slow pass of the main loop. */
const LONGEST_PASS = 8;
const PASSES_EXAMINED = 3;
/** This many are enough to see a wait loop run twice. */
const LAST_INSTRUCTIONS = 32;
const SLEEPS = /^(halt|wai|stop|swi|svc)\b/i;
/** A loop that counts in memory leaves the registers as they were, and is still at work. */
const COUNTS = /^(dec|inc|addq?|subq?)\b/i;

/** One pass of the main loop that spans lag frames, from one read of the controller to the next. */
interface Pass {
  start: number;
  frames: number;
}

interface FrameEnd {
  pcs: number[];
  /** The CPU is asleep, or in a loop that changes nothing. */
  isIdle: boolean;
}

export interface Pace {
  /** This is undefined if the game has no slow passes, or there was no time to examine them. */
  slowdown?: boolean;
  sentence: string;
}

function slowPasses(polls: boolean[]): Pass[] {
  const reads = polls.flatMap((polled, frame) => (polled ? [frame] : []));
  return reads
    .map((start, at) => ({ start, frames: (reads[at + 1] ?? start) - start }))
    .filter(({ frames }) => frames > 1 && frames <= LONGEST_PASS);
}

/** Previews what the CPU is doing as the next frame ends. The emulator stays where it is. */
function endOfFrame({ emulator }: Timeline, code: Code): FrameEnd {
  const total = emulator.debug.countInstructions();
  const last: { pc: number; text: string; registers: string }[] = [];
  emulator.debug.previewFrame(() => ({
    pcs: EVERYWHERE,
    instruction(cpu, index) {
      if (index < total - LAST_INSTRUCTIONS) return;
      last.push({ pc: cpu.pc, text: code.running(cpu).text, registers: JSON.stringify(code.registers(cpu)) });
    },
  }));
  const final = last.at(-1);
  if (!final || SLEEPS.test(final.text)) return { pcs: final ? [final.pc] : [], isIdle: true };
  const loopStart = last.slice(0, -1).findLastIndex(({ registers }) => registers === final.registers);
  return {
    pcs: last.map(({ pc }) => pc),
    isIdle: loopStart >= 0 && !last.slice(loopStart).some(({ text }) => COUNTS.test(text)),
  };
}

/** A wait loop that updates a random number does not look idle, but it shows because every frame ends in it. */
function keepsUp(ends: FrameEnd[]): boolean {
  const isInAll = (pc: number) => ends.every(({ pcs }) => pcs.includes(pc));
  return ends.every(({ isIdle }) => isIdle) || ends.every(({ pcs }) => isInAll(pcs.at(-1) ?? -1));
}

/** Replays the passes from where the timeline stands. Returns undefined if time runs out. */
async function fallsBehind(
  timeline: Timeline,
  passes: Pass[],
  stepper: Stepper,
): Promise<boolean | undefined> {
  const code = await Code.open(timeline, (await timeline.emulator.debug.load()).instrumentation);
  return timeline.tryOut(async () => {
    let late = 0;
    for (const { start, frames } of passes) {
      const ends: FrameEnd[] = [];
      for (let frame = start; frame < start + frames; frame++) {
        if ((await stepper.run(frame - stepper.framesRun)) !== "done") return undefined;
        ends.push(endOfFrame(timeline, code));
      }
      if (!keepsUp(ends)) late++;
    }
    return late * 2 >= passes.length;
  });
}

/** `polls` says, for each of the next frames, whether the game reads a controller in it. At least one frame lags. */
export async function paceOf(timeline: Timeline, polls: boolean[], stepper: Stepper): Promise<Pace> {
  const passes = slowPasses(polls);
  const lag = `${polls.filter((polled) => !polled).length} of ${polls.length} frames lag`;
  if (passes.length === 0) return { sentence: `${lag}, in a row, as they do while a game starts or loads.` };
  const length = Math.min(passes.length, PASSES_EXAMINED);
  const sample = Array.from(
    { length },
    (_, at) => passes[Math.floor(((at + 0.5) * passes.length) / length)] as Pass,
  );
  const slowdown = await fallsBehind(timeline, sample, stepper);
  if (slowdown === undefined)
    return { sentence: `${lag}, which may be slowdown. There was no time to tell.` };
  return {
    slowdown,
    sentence: slowdown
      ? `It has slowdown: ${lag}, as the CPU is still at work when a frame ends. watch op "profile" shows on what.`
      : `${lag}, but the CPU is waiting as each ends, so that looks like the game's own pace and not slowdown. Hold a button for ${passes.reduce((most, { frames }) => Math.max(most, frames), 0)} frames or more.`,
  };
}
