/** The host's side of `flow-module.ts`. */
import { CallError } from "../../base/errors.ts";
import type { Stopped } from "./description.ts";
import {
  BUCKETS,
  bucketOf,
  EVENT_WORDS,
  EVENTS,
  EVENTS_END,
  Event,
  Field,
  type FlowExports,
  flowModule,
  Need,
  RECORD_WORDS,
  State,
} from "./flow-module.ts";

/** No game has this many, but a CPU that has gone astray soon does. */
const MAX_INSTRUCTIONS = 1 << 19;
const GROWTH_PAGES = 8;

/** What the recorder must know of an instruction. */
export interface Traits {
  /** The two addresses at which the next instruction is no surprise. */
  next: number;
  target: number;
  /** Bits of `Flag`. */
  flags: number;
  /** For code that can be overwritten: where its opcode is in the heap, and which bits of the word there count. */
  opcode?: { address: number; mask: number } | undefined;
}

/** The CPU between two instructions, which are given by their ids. The recorder reuses one object for all events. */
export interface FlowEvent {
  /** This is negative before the first instruction. */
  last: number;
  now: number;
  /** The instructions, the cycles and the halted cycles that were recorded in this frame before `now`. */
  count: number;
  cycles: number;
  idle: number;
  /** The values of `Flow.stack` and `Flow.link`. */
  stack: number;
  link: number;
  /** `stack` as it was before `last`. */
  lastStack: number;
}

export interface FlowListener {
  /** Describes an instruction that is about to run for the first time. Ids count up from 0, and `bank` is as `Flow.bank` gives it. */
  meet(id: number, cpu: Stopped, bank: number): Traits;
  /** Hears the events in order, some time after they happened. */
  event?(event: FlowEvent): void;
  /** This is called just before an instruction, where `visitAfter` or `visitsAll` has asked for it. */
  visit?(id: number, cpu: Stopped): void;
}

let compiled: WebAssembly.Module | undefined;

const recordOf = (id: number) => EVENTS_END + id * RECORD_WORDS;
const idOf = (address: number) => (((address >> 2) - EVENTS_END) / RECORD_WORDS) | 0;

/** Counts every instruction in WASM, and tells a listener only where the flow of the code changes. */
export class FlowRecorder {
  readonly exports: FlowExports;
  #words: Int32Array;
  #instructions = 0;
  readonly #event: FlowEvent = {
    last: 0,
    now: 0,
    count: 0,
    cycles: 0,
    idle: 0,
    stack: 0,
    link: 0,
    lastStack: 0,
  };

  constructor(private readonly listener: FlowListener) {
    compiled ??= flowModule();
    this.exports = new WebAssembly.Instance(compiled).exports as unknown as FlowExports;
    this.#words = new Int32Array(this.exports.memory.buffer);
    // The record for unknown instructions matches no address and no opcode.
    this.#words[Field.pc] = -1;
    this.#words[Field.opcode] = 1;
    this.#words[State.end] = EVENTS * 4;
  }

  /** The instructions recorded in this frame. */
  get count(): number {
    return this.#words[State.count] as number;
  }

  set visitsAll(isOn: boolean) {
    this.#words[State.visitsAll] = Number(isOn);
  }

  /** Call this before each frame, when the events of the last have been drained. */
  startFrame(): void {
    this.#words[State.count] = 0;
    this.#words[State.heardIdle] = 0;
  }

  runsOf(id: number): number {
    return (this.#words[recordOf(id) + Field.runs] as number) >>> 0;
  }

  /** Asks for a visit at the last of so many more runs, and at each one after it. */
  visitAfter(id: number, runs: number): void {
    this.#words[recordOf(id) + Field.visitAt] = this.runsOf(id) + runs - 1;
  }

  cancelVisit(id: number): void {
    this.#words[recordOf(id) + Field.visitAt] = -1;
  }

  /** The id of the instruction that is running, or a negative number before the first. */
  get running(): number {
    return idOf(this.#words[State.last] as number);
  }

  /** Replaces an instruction's `target`. */
  expect(id: number, target: number): void {
    this.#words[recordOf(id) + Field.target] = target;
  }

  addFlags(id: number, flags: number): void {
    (this.#words[recordOf(id) + Field.flags] as number) |= flags;
  }

  /** Makes the next instruction write an event. */
  forceEvent(): void {
    this.#words[State.forcesEvent] = 1;
  }

  /** Has every instruction met again, under a new id. */
  forget(): void {
    this.#words.fill(0, BUCKETS, EVENTS);
  }

  /** Gives the listener the events that it has not heard. */
  drain(): void {
    const words = this.#words;
    const event = this.#event;
    const end = (words[State.end] as number) >> 2;
    words[State.end] = EVENTS * 4;
    if (!this.listener.event) return;
    for (let at = EVENTS; at < end; at += EVENT_WORDS) {
      event.last = idOf(words[at + Event.last] as number);
      event.now = idOf(words[at + Event.now] as number);
      event.count = words[at + Event.count] as number;
      event.cycles = words[at + Event.cycles] as number;
      event.idle = words[at + Event.idle] as number;
      event.stack = words[at + Event.stack] as number;
      event.link = words[at + Event.link] as number;
      event.lastStack = words[at + Event.lastStack] as number;
      this.listener.event(event);
    }
  }

  /** Does what `record` has asked for. */
  serve(need: number, cpu: Stopped): void {
    const rest = need === Need.UNKNOWN ? this.#add(cpu) : need;
    if (rest & Need.FULL) this.drain();
    if (rest & Need.VISIT) this.listener.visit?.(idOf(this.#words[State.now] as number), cpu);
  }

  /** Records the instruction that `record` did not know, and returns what is needed then. */
  #add(cpu: Stopped): number {
    if (this.#instructions === MAX_INSTRUCTIONS)
      throw new CallError(
        `The CPU ran over ${MAX_INSTRUCTIONS} different instructions, so it has probably crashed. Give fewer frames.`,
        409,
      );
    const id = this.#instructions++;
    const at = recordOf(id);
    if (at + RECORD_WORDS > this.#words.length) {
      this.exports.memory.grow(GROWTH_PAGES);
      this.#words = new Int32Array(this.exports.memory.buffer);
    }
    const words = this.#words;
    const word = (index: number) => words[index] as number;
    // A record that was found has had its opcode overwritten, and the new one takes its place.
    const stale = word(State.now) >> 2;
    const [pc, key] = stale
      ? [word(stale + Field.pc), word(stale + Field.key)]
      : [word(State.pc), word(State.key)];
    let link = bucketOf(pc, key);
    while (word(link) >> 2 !== stale) link = (word(link) >> 2) + Field.chain;
    this.cancelVisit(id);
    const { next, target, flags, opcode } = this.listener.meet(id, cpu, key);
    words[at + Field.pc] = pc;
    words[at + Field.key] = key;
    words[at + Field.chain] = word(stale + Field.chain);
    words[at + Field.next] = next;
    words[at + Field.target] = target;
    this.addFlags(id, flags);
    if (opcode) {
      words[at + Field.code] = opcode.address;
      words[at + Field.mask] = opcode.mask;
      words[at + Field.opcode] = cpu.heap.getInt32(opcode.address, true) & opcode.mask;
    }
    words[link] = at * 4;
    words[State.now] = at * 4;
    return this.exports.record(
      word(at + Field.opcode),
      word(State.cycles),
      word(State.idle),
      word(State.stack),
    );
  }
}
