/** Which stretches of the ROM file ran. */
import type { Answer } from "../../../base/calls/declare.ts";
import { pageAs } from "../../../base/calls/paging.ts";
import type { Watcher } from "../../../cores/instrumentation/tracer.ts";
import type { Decoded } from "../../../formats/instructions/instruction.ts";
import { notesOnCode } from "../blind-spots.ts";
import { type ObserveRequest, observe } from "../commands/observe.ts";
import type { Debugger, Moment } from "../debugger.ts";
import type { DebugContext } from "../debugging.ts";
import { Recording } from "./recording.ts";

type InRom = Decoded & { romOffset: number };

function linesRun(debug: Debugger, [from, to]: [Moment, Moment?]) {
  const recording = new Recording(debug);
  const { recorder, lines } = recording;
  const count = () => lines.map((_, id) => recorder.runsOf(id));
  const runs: { before?: number[]; after?: number[] } = {};
  const countAt = (moment: Moment | undefined, edge: keyof typeof runs) =>
    moment?.frame === debug.frame
      ? [{ instruction: moment.instruction, run: () => Object.assign(runs, { [edge]: count() }) }]
      : [];
  const watcher: Watcher = {
    recorder,
    callbacks() {
      recording.startFrame();
      return [...countAt(from, "before"), ...countAt(to, "after")];
    },
  };
  const list = () => {
    const { before = [], after = count() } = runs;
    return lines.filter((_, id) => (after[id] ?? 0) > (before[id] ?? 0));
  };
  return { watcher, list };
}

export async function coverage(context: DebugContext, args: ObserveRequest): Promise<Answer> {
  const { debug, timeline } = context;
  const { observer, span } = await observe(context, args, (moments) => linesRun(debug, moments));
  const lines = observer.list();
  const inRom = lines.filter((line): line is InRom => line.romOffset !== undefined);
  const stretches: { first: InRom; end: number }[] = [];
  for (const line of inRom.sort((a, b) => a.romOffset - b.romOffset)) {
    const [last, end] = [stretches.at(-1), line.romOffset + line.length];
    if (last && line.romOffset <= last.end) last.end = Math.max(last.end, end);
    else stretches.push({ first: line, end });
  }
  const ranges = stretches.map(({ first, end }) => ({
    ...debug.code.place(first),
    length: end - first.romOffset,
  }));
  const bytes = ranges.reduce((sum, { length }) => sum + length, 0);
  const isAllInRam = bytes === 0 && lines.length > 0;
  return {
    ...span,
    bytes,
    romBytes: timeline.emulator.rom.length,
    ...pageAs("ranges", ranges, args),
    notes: notesOnCode(debug, isAllInRam && 'No code ran from the ROM file. op "profile" lists what ran.'),
  };
}
