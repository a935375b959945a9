import { byteAt } from "../../base/memory/bus.ts";
import type { Direction, Stopped } from "../../cores/instrumentation/description.ts";
import type { InstructionCallback, Watcher } from "../../cores/instrumentation/tracer.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";
import { type Cause, causesAfter } from "./causes.ts";
import type { Debugger, Moment } from "./debugger.ts";
import { type Target, type WatchedByte, WatchedBytes } from "./watched-bytes.ts";

export const WHOLE_VALUE_BYTES = 4;

/** Neighbouring bytes and their value, which is unknown for a read of hardware. */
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
  /** Whether `by` is missing only because it ran before the watched frames. */
  lacksStart: boolean;
  /** The moment just after the access. */
  moment: Moment;
}

/** What the CPU or one bus master has done to one target between two instructions. */
interface PendingAccess<T> {
  target: T;
  master: number;
  frame: number;
  ran: Decoded | undefined;
  by: Decoded | undefined;
  isBeforeFirstInstruction: boolean;
  /** The value of each byte that was reached, by its offset in the target. */
  values: Map<number, number | undefined>;
  /** The offsets of the registers that were reached by the very address that is watched. */
  exact: Set<number>;
  /** All the bytes of a short target, once the access is over. */
  whole?: (number | undefined)[];
}

/**
 * Reports each access to the targets once its instruction has ended. One seen in both the heap and a port counts once.
 */
export class Accesses<T extends Target> {
  readonly watcher: Watcher;
  readonly bytes: WatchedBytes<T>;
  readonly #isBigEndian: boolean;
  #allPending: PendingAccess<T>[] = [];
  readonly #latest = new Map<T, PendingAccess<T>>();
  /** The instruction that last started each bus master. */
  readonly #starters = new Map<number, Decoded | undefined>();
  /** Until an instruction has run, `tracer.pc` and `tracer.cpu` are left over from an earlier frame. */
  #hasSeenInstruction = false;
  /** The instruction before which the pending accesses are next reported. */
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
      stores: bytes.heapFilter("write"),
      loads: bytes.heapFilter("read"),
      ports: { read: bytes.portFilter("read"), write: bytes.portFilter("write") },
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

  /** Reads a target of four bytes or fewer. Returns undefined if one of them is a hardware register. */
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
        const pending = this.#see(byte);
        if (on === "read" || byte.read) continue;
        // The halves of a long can go to two mirrors of one register.
        if (byte.address === address + at) pending.exact.add(byte.offset);
        else if (pending.exact.has(byte.offset)) continue;
        pending.values.set(byte.offset, (value >>> (8 * (this.#isBigEndian ? size - 1 - at : at))) & 0xff);
      }
    }
  }

  #running(): Decoded | undefined {
    const { code, tracer } = this.debug;
    return this.#hasSeenInstruction ? code.running(tracer.cpu, tracer.pc) : undefined;
  }

  #see({ target, offset, read }: WatchedByte<T>): PendingAccess<T> {
    const { tracer, frame } = this.debug;
    const { master, count } = tracer;
    let pending = this.#latest.get(target);
    if (pending?.master !== master || pending.frame !== frame) {
      if (pending) this.#takeWritten(pending);
      const ran = this.#allPending.find((earlier) => earlier.ran)?.ran ?? this.#running();
      const by = tracer.masterOf(master)?.starts ? this.#starters.get(master) : ran;
      const isBeforeFirstInstruction = count === 0;
      pending = {
        target,
        master,
        frame,
        ran,
        by,
        isBeforeFirstInstruction,
        values: new Map(),
        exact: new Set(),
      };
      this.#allPending.push(pending);
      this.#latest.set(target, pending);
      if (count !== this.#due && count > 0) tracer.schedule(this.#callback(count));
      this.#due = count;
    }
    // What was read must be taken now, as the same instruction may go on to change it.
    if (!pending.values.has(offset)) pending.values.set(offset, target.on === "read" ? read?.() : undefined);
    return pending;
  }

  /** Takes what was written, before anything else can write there. */
  #takeWritten(pending: PendingAccess<T>): void {
    const { target, values } = pending;
    const bytes = this.bytes.of(target);
    if (target.on === "write")
      for (const [offset, sent] of values) values.set(offset, bytes[offset]?.read?.() ?? sent);
    if (target.length <= WHOLE_VALUE_BYTES)
      pending.whole = bytes.map(({ offset, read }) => values.get(offset) ?? read?.());
  }

  #callback(instruction: number): InstructionCallback {
    const run = (cpu: Stopped) => {
      for (const pending of this.#latest.values()) this.#takeWritten(pending);
      const allPending = this.#allPending;
      [this.#allPending, this.#due, this.#hasSeenInstruction] = [[], 0, true];
      this.#latest.clear();
      for (const pending of allPending) {
        const { frame } = this.debug;
        // Instruction 0 stands for the frame's very start, which is before such an access.
        const moment = {
          frame,
          instruction: pending.frame === frame ? Math.max(1, instruction) : instruction,
        };
        for (const [cause, bytes] of this.#byCause(pending, cpu))
          this.report(this.#accessOf(pending, cause, bytes, moment), cpu);
      }
    };
    return { instruction, run };
  }

  /** Groups the bytes by what caused the access, in order, and drops those that do not count. */
  #byCause({ target, master, ran, values, isBeforeFirstInstruction }: PendingAccess<T>, cpu: Stopped) {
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

  /** Returns a test for the instruction's own bytes, since most cores fetch code in the same way as they read data. */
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

  #accessOf(pending: PendingAccess<T>, cause: Cause, bytes: WatchedByte<T>[], moment: Moment): Access<T> {
    const { target, values, whole } = pending;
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
    const master = this.debug.tracer.masterOf(pending.master);
    const by = cause === "interrupt" ? undefined : pending.by;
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
