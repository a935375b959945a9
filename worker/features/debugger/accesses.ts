import { byteAt } from "../../base/memory/bus.ts";
import type { Direction, Stopped } from "../../cores/instrumentation/description.ts";
import type { InstructionCallback, Watcher } from "../../cores/instrumentation/tracer.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";
import { type Cause, causesAfter } from "./causes.ts";
import type { Debugger, Moment } from "./debugger.ts";
import { type Target, type WatchedByte, WatchedBytes } from "./watched-bytes.ts";

export type { Target };

export const WHOLE_VALUE_BYTES = 4;

/** Bytes that lie side by side, and their number, which is unknown for a read of hardware. */
export interface Datum {
  first: WatchedByte;
  length: number;
  value: number | undefined;
}

export interface Access<T extends Target = Target> {
  target: T;
  /** The bytes that it reached, or the first of more than four. */
  reached: Datum;
  /** The whole target, if that has four bytes or fewer and they are known, and else the same as `reached`. */
  shown: Datum;
  /** The instruction that made it, or that started the DMA. Undefined where none did, or it ran before the watch began. */
  by: Decoded | undefined;
  /** What made it, if that was not the instruction itself. */
  via: string | undefined;
  /** Whether frames before the watched ones could tell `by`. */
  lacksStart: boolean;
  /** Just after it. */
  moment: Moment;
}

/** What the CPU or one bus master has done to one target between two instructions. */
interface Touch<T> {
  target: T;
  master: number;
  frame: number;
  ran: Decoded | undefined;
  by: Decoded | undefined;
  isBeforeFirstInstruction: boolean;
  /** By offset in the target. */
  values: Map<number, number | undefined>;
  /** The offsets of the registers that were reached by the very address that is watched. */
  exact: Set<number>;
  /** Of a short target's bytes, once it is over. */
  whole?: (number | undefined)[];
}

/** Tells `report` of each access to the targets, once its instruction has ended. It is one access however it arrives. */
export class Accesses<T extends Target> {
  readonly watcher: Watcher;
  readonly bytes: WatchedBytes<T>;
  readonly #isBigEndian: boolean;
  #touches: Touch<T>[] = [];
  readonly #latest = new Map<T, Touch<T>>();
  /** By bus master. */
  readonly #starters = new Map<number, Decoded | undefined>();
  /** Until one has, `tracer.pc` and `tracer.cpu` are from some other time. */
  #hasSeenInstruction = false;
  /** The instruction before which the touches are next reported. */
  #due = 0;

  constructor(
    private readonly debug: Debugger,
    targets: T[],
    private readonly report: (access: Access<T>, cpu: Stopped) => void,
  ) {
    const { tracer, timeline } = debug;
    const bytes = new WatchedBytes(debug, targets);
    this.bytes = bytes;
    this.#isBigEndian = timeline.emulator.platform.cpus[0].endian === "big";
    const inHeap = (on: Direction, address: number, size: number, regions?: string[]) => {
      for (let at = address; at < address + size; at++)
        for (const byte of bytes.inHeap(on, at))
          if (!regions || regions.includes(byte.found?.region.name ?? "")) this.#see(byte);
    };
    const start = (id: number) => this.#starters.set(id, tracer.master === 0 ? this.#running() : undefined);
    this.watcher = {
      stores: bytes.heapRange("write"),
      loads: bytes.heapRange("read"),
      heap: inHeap,
      comparison: (address, size) =>
        inHeap("write", address, size, tracer.instrumentation.comparisons?.regions),
      port:
        bytes.needsPorts("read") || bytes.needsPorts("write")
          ? (on, address, size, value) => this.#hearPort(on, address, size, value)
          : undefined,
      skipsPortReads: !bytes.needsPorts("read"),
      start: targets.length > 0 ? start : undefined,
      // A frame's last instruction ends where the next frame's first begins.
      callbacks: () => [this.#callback(0)],
    };
  }

  /** Of a target of four bytes or fewer, none of them a hardware register. */
  valueNow(target: T): number | undefined {
    return this.#numberOf(this.bytes.of(target).map((byte) => byte.read?.()));
  }

  #numberOf(bytes: (number | undefined)[]): number | undefined {
    let value = 0;
    for (const byte of this.#isBigEndian ? bytes : bytes.toReversed()) {
      if (byte === undefined) return undefined;
      value = value * 256 + byte;
    }
    return value;
  }

  #hearPort(on: Direction, address: number, size: number, value: number): void {
    for (let at = 0; at < size; at++) {
      for (const byte of this.bytes.atPort(on, address + at)) {
        const touch = this.#see(byte);
        if (on === "read" || byte.read) continue;
        // The halves of a long can go to two mirrors of one register.
        if (byte.address === address + at) touch.exact.add(byte.offset);
        else if (touch.exact.has(byte.offset)) continue;
        touch.values.set(byte.offset, (value >>> (8 * (this.#isBigEndian ? size - 1 - at : at))) & 0xff);
      }
    }
  }

  #running(): Decoded | undefined {
    const { code, tracer } = this.debug;
    return this.#hasSeenInstruction ? code.running(tracer.cpu, tracer.pc) : undefined;
  }

  #see({ target, offset, read }: WatchedByte<T>): Touch<T> {
    const { tracer, frame } = this.debug;
    const { master, count } = tracer;
    let touch = this.#latest.get(target);
    if (touch?.master !== master || touch.frame !== frame) {
      if (touch) this.#settle(touch);
      const ran = this.#touches.find((earlier) => earlier.ran)?.ran ?? this.#running();
      const by = tracer.masterOf(master)?.starts ? this.#starters.get(master) : ran;
      const isBeforeFirstInstruction = count === 0;
      touch = {
        target,
        master,
        frame,
        ran,
        by,
        isBeforeFirstInstruction,
        values: new Map(),
        exact: new Set(),
      };
      this.#touches.push(touch);
      this.#latest.set(target, touch);
      if (count !== this.#due && count > 0) tracer.schedule(this.#callback(count));
      this.#due = count;
    }
    // What was read must be taken now, as the same instruction may go on to change it.
    if (!touch.values.has(offset)) touch.values.set(offset, target.on === "read" ? read?.() : undefined);
    return touch;
  }

  /** Takes what was written, before anything else can write there. */
  #settle(touch: Touch<T>): void {
    const { target, values } = touch;
    const bytes = this.bytes.of(target);
    if (target.on === "write")
      for (const [offset, sent] of values) values.set(offset, bytes[offset]?.read?.() ?? sent);
    if (target.length <= WHOLE_VALUE_BYTES)
      touch.whole = bytes.map(({ offset, read }) => values.get(offset) ?? read?.());
  }

  #callback(instruction: number): InstructionCallback {
    const run = (cpu: Stopped) => {
      for (const touch of this.#latest.values()) this.#settle(touch);
      const touches = this.#touches;
      [this.#touches, this.#due, this.#hasSeenInstruction] = [[], 0, true];
      this.#latest.clear();
      for (const touch of touches) {
        const { frame } = this.debug;
        // Instruction 0 stands for the frame's very start, which is before such an access.
        const moment = { frame, instruction: touch.frame === frame ? Math.max(1, instruction) : instruction };
        for (const [cause, bytes] of this.#byCause(touch, cpu))
          this.report(this.#accessOf(touch, cause, bytes, moment), cpu);
      }
    };
    return { instruction, run };
  }

  /** The bytes of a touch that count, in order. */
  #byCause({ target, master, ran, values, isBeforeFirstInstruction }: Touch<T>, cpu: Stopped) {
    const all = this.bytes.of(target);
    const bytes = [...values.keys()].sort((a, b) => a - b).map((offset) => all[offset] as WatchedByte<T>);
    if (master !== 0) return new Map<Cause, WatchedByte<T>[]>([["instruction", bytes]]);
    const causeOf = causesAfter(this.debug, ran, cpu, target.on);
    const isFetched = this.#fetchTest(target, ran);
    const isHousekeeping = isBeforeFirstInstruction && !this.debug.tracer.instrumentation.runsAcrossFrames;
    const groups = new Map<Cause, WatchedByte<T>[]>();
    for (const byte of bytes) {
      const cause = causeOf(byte.identity);
      // A dummy read of memory has no effect, but a register may act on it.
      if (isFetched(byte) || (cause === "dummy" && byte.port === undefined)) continue;
      if (isHousekeeping && cause !== "interrupt") continue;
      (groups.get(cause) ?? groups.set(cause, []).get(cause))?.push(byte);
    }
    return groups;
  }

  /** Most cores fetch an instruction the way that they read data. */
  #fetchTest({ on }: Target, ran: Decoded | undefined): (byte: WatchedByte<T>) => boolean {
    if (on === "write" || !ran) return () => false;
    const { pc, length, romOffset } = ran;
    if (romOffset !== undefined)
      return ({ found }) =>
        found?.region.name === "rom" && found.offset >= romOffset && found.offset < romOffset + length;
    const own = Array.from({ length }, (_, at) =>
      byteAt(this.debug.timeline.emulator.debug.quickBus, pc + at),
    );
    return ({ identity }) => own.some((byte) => byte === identity);
  }

  #accessOf(touch: Touch<T>, cause: Cause, bytes: WatchedByte<T>[], moment: Moment): Access<T> {
    const { target, values, whole } = touch;
    const first = bytes[0] as WatchedByte<T>;
    const gap = bytes.findIndex(({ offset }, at) => offset !== first.offset + at);
    const run = gap < 0 ? bytes.length : gap;
    const length = run <= WHOLE_VALUE_BYTES ? run : 1;
    const reached = {
      first,
      length,
      value: this.#numberOf(bytes.slice(0, length).map(({ offset }) => values.get(offset))),
    };
    const value = whole && this.#numberOf(whole);
    const master = this.debug.tracer.masterOf(touch.master);
    const by = cause === "interrupt" ? undefined : touch.by;
    return {
      target,
      reached,
      shown:
        value === undefined
          ? reached
          : { first: this.bytes.of(target)[0] ?? first, length: target.length, value },
      by,
      via: { instruction: master?.name, interrupt: "interrupt", dummy: "dummy read" }[cause],
      lacksStart: !by && cause !== "interrupt" && master?.starts?.length !== 0,
      moment,
    };
  }
}
