import type { Failure } from "../../base/protocol/verdict.ts";
import type { Recording } from "../../engine/timeline/recording.ts";
import type { Playback } from "./playback.ts";

const MOST_PICTURES = 20;
const MOST_MARKS = 10;
const LONGEST_NOTE = 200;

export interface Finding extends Omit<Failure, "image"> {
  /** A PNG that shows it. */
  evidence?: Uint8Array | undefined;
  /** What an update would write: a value, or a PNG. */
  replacement?: number | Uint8Array | undefined;
}

export interface Report {
  findings: Finding[];
  framesRun: number;
  /** With a mark at each of the first findings. */
  recording: Recording;
  notes: string[];
}

/** What went wrong on one playback, and where. */
export class Findings {
  readonly all: Finding[] = [];
  readonly #marks: Recording["marks"] = [];

  constructor(private readonly playback: Playback) {}

  add(finding: Omit<Finding, "frame"> & { frame?: number }, draw?: () => Uint8Array): void {
    const { position } = this.playback;
    const count = this.all.length;
    this.all.push({
      frame: position.frame,
      ...finding,
      evidence: count < MOST_PICTURES ? draw?.() : undefined,
    });
    if (count < MOST_MARKS)
      this.#marks.push({
        name: `failure-${count + 1}`,
        position,
        note: finding.message.slice(0, LONGEST_NOTE),
      });
  }

  report(notes: string[]): Report {
    const { playback } = this;
    return {
      findings: this.all,
      framesRun: playback.frame,
      recording: playback.recording(this.#marks),
      notes: [...playback.notes, ...notes],
    };
  }
}
