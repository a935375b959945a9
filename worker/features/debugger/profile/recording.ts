/** Runs the flow recorder over a span of frames. */
import type { Stopped } from "../../../cores/instrumentation/description.ts";
import { type FlowListener, FlowRecorder } from "../../../cores/instrumentation/flow-recorder.ts";
import type { Decoded } from "../../../formats/instructions/instruction.ts";
import type { Debugger } from "../debugger.ts";
import { traitsOf } from "./traits.ts";

export interface RecordingListener extends Pick<FlowListener, "event" | "visit"> {
  meet?(id: number, line: Decoded): void;
}

/** A flow recorder, with the instructions that its ids stand for. */
export class Recording {
  readonly recorder: FlowRecorder;
  readonly lines: Decoded[] = [];
  #image: unknown;

  constructor(
    private readonly debug: Debugger,
    { meet, ...listener }: RecordingListener = {},
  ) {
    this.recorder = new FlowRecorder({
      ...listener,
      meet: (id: number, cpu: Stopped) => {
        const line = debug.code.running(cpu);
        this.lines[id] = line;
        meet?.(id, line);
        return traitsOf(debug, line);
      },
    });
  }

  startFrame(): void {
    // An edit or a cheat replaces the ROM's image, and may have changed any instruction.
    const { image } = this.debug.timeline.emulator;
    if (image !== this.#image) this.recorder.forget();
    this.#image = image;
    this.recorder.startFrame();
  }
}
