/** Runs the flow recorder over a span of frames. */

import { type Bus, readSpan } from "../../../base/memory/bus.ts";
import type { Stopped } from "../../../cores/instrumentation/description.ts";
import {
  type FlowListener,
  FlowRecorder,
  type Traits,
} from "../../../cores/instrumentation/flow-recorder.ts";
import type { RomImage } from "../../../engine/emulator/rom-image.ts";
import { type Decoded, LONGEST_INSTRUCTION } from "../../../formats/instructions/instruction.ts";
import type { Debugger } from "../debugger.ts";
import { traitsOf } from "./traits.ts";

export interface RecordingListener extends Pick<FlowListener, "event" | "visit"> {
  meet?(id: number, line: Decoded): void;
  /** Changes the usual traits, which are those that following calls needs. */
  traits?(usual: Traits, line: Decoded): Traits;
}

/** A flow recorder, with the instructions that its ids stand for. */
export class Recording {
  readonly recorder: FlowRecorder;
  readonly lines: Decoded[] = [];
  #image: RomImage | undefined;
  /** Building a bus takes far longer than decoding, so one serves until the frame or the bank changes. */
  #mapped: { bank: number; bus: Bus } | undefined;

  constructor(
    private readonly debug: Debugger,
    { meet, traits, ...listener }: RecordingListener = {},
  ) {
    this.recorder = new FlowRecorder({
      ...listener,
      meet: (id, cpu, bank) => {
        const { line, address } = this.#read(cpu, bank);
        this.lines[id] = line;
        meet?.(id, line);
        const usual = traitsOf(debug.code.instrumentation.instructionSet, line, address);
        return traits?.(usual, line) ?? usual;
      },
    });
  }

  startFrame(): void {
    // An edit or a cheat replaces the ROM's image, and may have changed any instruction.
    const { image } = this.debug.timeline.emulator;
    if (image !== this.#image) this.recorder.forget();
    this.#image = image;
    this.#mapped = undefined;
    this.recorder.startFrame();
  }

  /** The bus at the instruction that is being met. */
  get bus(): Bus {
    return this.#mapped?.bus ?? this.debug.timeline.emulator.bus;
  }

  /** `address` is where the instruction is in the heap, unless it is in ROM. */
  #read(cpu: Stopped, bank: number): { line: Decoded; address: number | undefined } {
    const { code, timeline } = this.debug;
    const { emulator } = timeline;
    if (this.#mapped?.bank !== bank) this.#mapped = { bank, bus: emulator.bus };
    const { pc } = cpu;
    const { bus } = this.#mapped;
    const [found, end] = [bus.find(pc), bus.find(pc + LONGEST_INSTRUCTION - 1)];
    if (!found) return { line: code.running(cpu), address: undefined };
    const { region, offset } = found;
    const isInRom = region.name === "rom";
    const isInOnePiece = end?.region === region && end.offset === offset + LONGEST_INSTRUCTION - 1;
    const bytes =
      isInOnePiece && !this.#image?.intercepted.size
        ? readSpan({ region, offset, length: LONGEST_INSTRUCTION })
        : code.fetch(pc).bytes;
    return {
      line: code.decodeWithoutNames({ pc, bytes, romOffset: isInRom ? offset : undefined }, code.modeOf(cpu)),
      address:
        !isInRom && emulator.debug.isInHeap(region.bytes) ? region.bytes.byteOffset + offset : undefined,
    };
  }
}
