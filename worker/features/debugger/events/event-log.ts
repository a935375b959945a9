/** Records the register accesses, interrupts and DMA of one frame, each with the beam's position. */

import type { Beam, BeamArea, Direction, FrameShape } from "../../../cores/instrumentation/description.ts";
import { CHANNEL_SHIFT } from "../../../cores/instrumentation/injected-code.ts";
import { EVERYWHERE, type Watcher } from "../../../cores/instrumentation/tracer.ts";
import type { Decoded } from "../../../formats/instructions/instruction.ts";
import type { Picture } from "../../../formats/pictures/picture.ts";
import type { Debugger } from "../debugger.ts";
import { stackSince, trackerFor } from "../following.ts";
import type { EventKind } from "./kinds.ts";

/** More accesses than this to one register, by one instruction or transfer in one scanline, become one event. */
const MOST_IN_A_BURST = 4;
/** An interrupt is known by the instruction before it. This is how far back to look for one, if the CPU was halted. */
const LEAD_INS = [1, 16, 256];

export interface FrameEvent {
  kind: EventKind;
  /** There is none while the display is stopped. */
  beam: Beam | undefined;
  cycle: number;
  /** The instruction that made it, the last that ran before a transfer's access, or an interrupt handler's first. */
  instructionIndex: number;
  by: Decoded | undefined;
  /** The register's usual address. */
  address?: number;
  name: string | undefined;
  value?: number | undefined;
  length?: number;
  /** What made the access, if that was not the instruction's own doing. */
  via?: string | undefined;
  count?: number;
}

export interface FrameEvents {
  events: FrameEvent[];
  shape: FrameShape;
  picture: Picture;
  pictureArea: BeamArea;
}

function withoutBursts(events: FrameEvent[]): FrameEvent[] {
  const bursts = new Map<string, FrameEvent[]>();
  for (const event of events) {
    const key = [event.kind, event.instructionIndex, event.via, event.address, event.beam?.scanline].join();
    (bursts.get(key) ?? bursts.set(key, []).get(key))?.push(event);
  }
  const dropped = new Set<FrameEvent>();
  for (const [first, ...others] of bursts.values()) {
    if (!first || others.length < MOST_IN_A_BURST) continue;
    first.count = others.length + 1;
    for (const other of others) dropped.add(other);
  }
  return events.filter((event) => !dropped.has(event));
}

class EventLog {
  readonly watcher: Watcher;
  ended: FrameEvents | undefined;
  hasLeadIn = false;
  readonly #events: FrameEvent[] = [];
  /** The instruction that last started each bus master. */
  readonly #starters = new Map<number, Decoded | undefined>();
  #running: Decoded | undefined;

  constructor(
    private readonly debug: Debugger,
    private readonly frame: number,
    hasReads: boolean,
  ) {
    const { tracer, code, timeline } = debug;
    const tracker = trackerFor(debug);
    tracker.onCall = ({ isInterrupt }) => {
      if (!isInterrupt) return;
      const name = tracer.instrumentation.nameInterrupt?.(tracer.cpu, timeline.emulator.bus);
      this.#add({ kind: "interrupt", name, by: this.#running, instructionIndex: tracer.count });
    };
    this.watcher = {
      pcs: EVERYWHERE,
      instruction: (cpu) => {
        this.hasLeadIn ||= debug.frame < frame;
        this.#running = code.running(cpu);
        tracker.see(this.#running, cpu);
      },
      port: (on, address, size, value) => this.#hearPort(on, address, size, value),
      skipsPortReads: !hasReads,
      start: (id) => this.#start(id),
      frameEnded: () => {
        if (debug.frame !== frame) return;
        const [shape, picture] = [tracer.frameShape, timeline.emulator.picture()];
        const pictureArea =
          tracer.instrumentation.placePicture?.(timeline.emulator.core, shape.visible, picture) ??
          shape.visible;
        this.ended = { events: withoutBursts(this.#events), shape, picture, pictureArea };
      },
    };
  }

  #hearPort(on: Direction, port: number, length: number, value: number): void {
    const { tracer, timeline } = this.debug;
    const { instrumentation, master } = tracer;
    if (this.debug.frame === this.frame && this.#isRegister(on, port)) {
      const address = instrumentation.homeOfPort?.(port, on, timeline.emulator) ?? port;
      const own =
        (on === "read" && instrumentation.readPortNames?.[address]) || instrumentation.portNames?.[address];
      const knowsValue =
        instrumentation.ports.some((site) => site.on === on && "value" in site) || on === "write";
      const { name: via, starts } = tracer.masterOf(master) ?? {};
      // A 6502 reads the address of an indexed store before it writes there.
      const isDummy = on === "read" && instrumentation.hasDummyReads && this.#running?.text.startsWith("st");
      this.#add({
        kind: on,
        address,
        name: own,
        value: knowsValue ? value : undefined,
        length,
        via: via ?? (isDummy ? "dummy read" : undefined),
        by: starts ? this.#starters.get(master) : this.#running,
      });
    }
    if (on === "read" || master !== 0) return;
    for (const [index, { isStartedBy }] of (instrumentation.masters ?? []).entries())
      if (isStartedBy?.(port, value)) this.#start(index + 1);
  }

  /** Some cores also take a game's memory through the handlers that the port sites are in. */
  #isRegister(on: Direction, address: number): boolean {
    const { tracer, timeline } = this.debug;
    if (tracer.instrumentation.portAt) return true;
    const { kind, name } = timeline.emulator.debug.quickBus.find(address)?.region ?? {};
    // A write to ROM goes to a mapper, and a few registers lie over work RAM, such as the Master System's mapper.
    return on === "read" ? kind !== "ram" && kind !== "rom" : kind !== "ram" || name === "ram";
  }

  #start(id: number): void {
    const { tracer } = this.debug;
    const by = tracer.master === 0 ? this.#running : undefined;
    this.#starters.set(id, by);
    const { name, channel } = tracer.masterOf(id) ?? {};
    if (name) this.#add({ kind: "dma", name: channel ? `${name} ${id >> CHANNEL_SHIFT}` : name, by });
  }

  #add(event: Omit<FrameEvent, "beam" | "cycle" | "instructionIndex"> & { instructionIndex?: number }): void {
    const { tracer, frame } = this.debug;
    if (frame !== this.frame) return;
    const { beam, cycles: cycle, count } = tracer;
    this.#events.push({ instructionIndex: Math.max(0, count - 1), ...event, beam, cycle });
  }
}

/** Replays a frame, or runs the next one without recording it. Returns undefined if the time ran out. */
export async function eventsOf(
  debug: Debugger,
  frame: number,
  hasReads: boolean,
): Promise<FrameEvents | undefined> {
  const { journal } = debug.timeline;
  let log: EventLog | undefined;
  for (const leadIn of LEAD_INS) {
    log = new EventLog(debug, frame, hasReads);
    // A reset or a loaded state replaces the stack, which would look like an interrupt.
    const from = stackSince(debug, leadIn, {
      ...journal.positionAt(journal.position.branch, frame + 1),
      frame,
    });
    await debug.replayFrames(log.watcher, from, frame);
    if (log.hasLeadIn || debug.stopped || from > frame - leadIn) break;
  }
  return log?.ended;
}
