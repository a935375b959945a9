/** Records the code that runs and the data that is read in a span of frames. */

import type { InstructionCallback, Watcher } from "../../cores/instrumentation/tracer.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";
import type { Debugger, Moment } from "../debugger/debugger.ts";
import { Recording } from "../debugger/profile/recording.ts";
import { DataRanges } from "./data-ranges.ts";
import { type RomRead, RomReadWatcher } from "./rom-reads.ts";

/** What a game reads all the time, it has read in this many frames before the span too. */
const FRAMES_BEFORE = 60;

export const Read = { BEFORE: 1, IN_SPAN: 2 } as const;

export class SpanLog {
  readonly watcher: Watcher;
  readonly firstFrame: number;
  readonly data: DataRanges;
  /** Bits of `Read`, for each byte of the file. */
  readonly reads: Uint8Array;
  readonly #recording: Recording;
  readonly #runs: { before?: number[]; after?: number[] } = {};
  /** The latest call of the GBA's BIOS, whose own instructions would tell a reader nothing. */
  #systemCall: Decoded | undefined;

  constructor(
    private readonly debug: Debugger,
    [from, to]: [Moment, Moment?],
    /** The CPU reads a vector between two instructions, and neither of them is the reader. */
    private readonly vectors: Extent[],
  ) {
    this.firstFrame = Math.max(0, from.frame - FRAMES_BEFORE);
    this.reads = new Uint8Array(debug.timeline.emulator.rom.length);
    this.data = new DataRanges(debug.code.addressMap.bankOf);
    const recording: Recording = new Recording(debug, {
      meet: (id, { text }) => /^(swi|svc)/.test(text) && recording.recorder.visitAfter(id, 1),
      visit: (id) => (this.#systemCall = recording.lines[id]),
    });
    this.#recording = recording;
    const reads = new RomReadWatcher(debug, recording, (read) => this.#hear(read));
    const reach = (moment: Moment | undefined, edge: "before" | "after"): InstructionCallback[] => {
      if (!moment || debug.frame < moment.frame || this.#runs[edge]) return [];
      const run = () => {
        this.#runs[edge] = this.#countRuns();
        reads.forget();
      };
      if (debug.frame === moment.frame && moment.instruction > 0)
        return [{ instruction: moment.instruction, run }];
      run();
      return [];
    };
    this.watcher = {
      ...reads.watcher,
      callbacks: () => [
        ...(reads.watcher.callbacks?.() ?? []),
        ...reach(from, "before"),
        ...reach(to, "after"),
      ],
    };
  }

  linesRun(): Decoded[] {
    const { before = this.#countRuns(), after = this.#countRuns() } = this.#runs;
    return this.#recording.lines.filter((_, id) => (after[id] ?? 0) > (before[id] ?? 0));
  }

  #countRuns(): number[] {
    const { lines, recorder } = this.#recording;
    return lines.map((_, id) => recorder.runsOf(id));
  }

  #hear(read: RomRead): void {
    const { before, after } = this.#runs;
    if (after) return;
    const { offset, length, master } = read;
    for (let at = offset; at < offset + length; at++)
      (this.reads[at] as number) |= before ? Read.IN_SPAN : Read.BEFORE;
    if (!before) return;
    const { frame } = this.debug;
    const isVector = (vector: Extent) => offset >= vector.offset && offset < vector.offset + vector.length;
    if (!master && this.vectors.some(isVector)) this.data.add({ ...read, by: undefined }, "interrupt", frame);
    else
      this.data.add(
        master && !master.starts && this.#systemCall ? { ...read, by: this.#systemCall } : read,
        master?.name,
        frame,
      );
  }
}
