import type { Failure } from "../../base/protocol/verdict.ts";
import type { Recording } from "../../engine/timeline/recording.ts";
import type { Playback } from "./playback.ts";

const MOST_PICTURES = 20;
const MOST_MARKS = 10;
const LONGEST_NOTE = 200;

export interface FoundFailure extends Omit<Failure, "image"> {
  /** A PNG that shows it. */
  evidence?: Uint8Array | undefined;
  /** What an update would write: a value, or a PNG. */
  replacement?: number | Uint8Array | undefined;
}

export interface Report {
  failures: FoundFailure[];
  framesRun: number;
  /** It has a mark at each of the first failures. */
  recording: Recording;
  notes: string[];
}

/** What went wrong on one playback, and where. */
export class FailureLog {
  readonly all: FoundFailure[] = [];
  readonly #marks: Recording["marks"] = [];

  constructor(private readonly playback: Playback) {}

  add(failure: Omit<FoundFailure, "frame"> & { frame?: number }, draw?: () => Uint8Array): void {
    const { position } = this.playback;
    const count = this.all.length;
    this.all.push({
      frame: position.frame,
      ...failure,
      evidence: count < MOST_PICTURES ? draw?.() : undefined,
    });
    if (count < MOST_MARKS)
      this.#marks.push({
        name: `failure-${count + 1}`,
        position,
        note: failure.message.slice(0, LONGEST_NOTE),
      });
  }

  report(notes: string[]): Report {
    const { playback } = this;
    return {
      failures: this.all,
      framesRun: playback.frame,
      recording: playback.recording(this.#marks),
      notes: [...playback.notes, ...notes],
    };
  }
}
