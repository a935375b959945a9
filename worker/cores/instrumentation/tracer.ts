import type { Core } from "../libretro/core.ts";
import { type Addresses, AddressFilter, ALL_BITS, type Interval, mayHold } from "./address-filter.ts";
import type {
  Beam,
  BusMaster,
  Clock,
  Direction,
  FrameShape,
  Instrumentation,
  Stopped,
} from "./description.ts";
import { FilteredHook, WIDEST_REACH } from "./filtered-hook.ts";
import type { FirstLoads } from "./first-loads.ts";
import type { FlowRecorder } from "./flow-recorder.ts";
import {
  CHANNEL_SHIFT,
  Events,
  FlowSlot,
  type GlobalName,
  HOOK_SLOT,
  Hook,
  SPILLS,
} from "./injected-code.ts";
import { READ_COUNTER, STACK_POINTER } from "./rewrite.ts";

export const EVERYWHERE: Interval = [0, 2 ** 32 - 2];
const NEVER = -1;
const FREEZE = Symbol("freeze");

type Globals = Record<GlobalName | typeof STACK_POINTER, WebAssembly.Global>;

/** Receives the events of one frame. Instructions count from 0 in each frame. */
export interface Watcher {
  pcs?: Addresses | undefined;
  /** This is asked as each frame starts. From the index that it gives, every instruction counts as being in `pcs`. */
  allFrom?(): number | undefined;
  /** These two hold heap addresses, and take no mask. */
  stores?: Addresses | undefined;
  loads?: Addresses | undefined;
  /** Without a filter, `port` hears of every address. */
  ports?: Record<Direction, Addresses | undefined> | undefined;
  /** This is called as each frame starts. */
  callbacks?(): InstructionCallback[];
  /** This is called before each instruction whose address is in `pcs`. */
  instruction?(cpu: Stopped, index: number): void;
  heap?(on: Direction, address: number, size: number): void;
  /** This is called when one of the core's `comparisons` loads from the range `stores`. */
  comparison?(address: number, size: number): void;
  port?(on: Direction, address: number, size: number, value: number): void;
  /** Leaves reads out of `port`, since some cores make very many. */
  skipsPortReads?: boolean;
  /** Lets a replay's frames run unseen, for a watcher that needs nothing of what the core does as it draws. */
  skipsDrawing?: boolean;
  /** An instruction has set a bus master going. `id` is as `Tracer.master` gives it. */
  start?(id: number): void;
  /** Counts the instructions in WASM, which is many times quicker than `instruction`. Its frames may run unseen. */
  recorder?: FlowRecorder | undefined;
  /** Lets `heap` hear only of the first load of each address by each reader. It needs a `recorder`. */
  firstLoads?: FirstLoads | undefined;
  /** This is called after each frame that has run to its end. */
  frameEnded?(): void;
}

/** `own` is the time of the instructions themselves. The others are the totals of a clock's tallies. */
export type CycleTotals = Record<"own" | "idle" | "stolen" | "interrupt", number>;

/** Something to do before one instruction. */
export interface InstructionCallback {
  instruction: number;
  run(cpu: Stopped): void;
}

/** Drives an instrumented core. */
export class Tracer {
  readonly #globals: Globals;
  readonly #cpu: Stopped;
  readonly #filter: FilteredHook;
  readonly #readCounter: () => number;
  #findBeam: ReturnType<Clock["followBeam"]> | undefined;
  /** The totals of the frames that ran before this one. */
  #earlier = { cycles: 0, idle: 0, stolen: 0, interrupt: 0 };
  #watcher: Watcher = {};
  /** The soonest first. */
  #callbacks: InstructionCallback[] = [];

  constructor(
    private readonly core: Core,
    readonly instrumentation: Instrumentation,
  ) {
    this.#globals = core.runtime.exports as Globals;
    this.#readCounter = core.runtime.exports[READ_COUNTER] as () => number;
    const spills = SPILLS.map((name) => this.#globals[name]);
    const spill = (index: number) => {
      const at = instrumentation.instructions[this.#cpu.site]?.locals?.indexOf(index) ?? -1;
      if (at < 0) throw new Error(`Local ${index} is not among those of instruction site ${this.#cpu.site}.`);
      return spills[at] as WebAssembly.Global;
    };
    this.#cpu = {
      heap: new DataView(core.heap.bytes.buffer),
      site: 0,
      pc: 0,
      local: (index) => spill(index).value,
      setLocal: (index, value) => Object.assign(spill(index), { value: value | 0 }),
      callIndirect: (slot, ...args) => core.runtime.table.get(slot)(...args),
    };
    this.#filter = new FilteredHook((kind, a, b, c) => this.#hear(kind, a, b, c), this.#globals.callAt);
    core.runtime.table.set(HOOK_SLOT, this.#filter.hook);
  }

  /** The instructions begun in this frame. */
  get count(): number {
    return this.#globals.count.value;
  }

  /** The address of the last instruction begun. */
  get pc(): number {
    return this.#globals.pc.value >>> 0;
  }

  /**
   * The cycles since the frame began, before the instruction or at the port access that was last reported. Once the
   * frame has ended, this is its length.
   */
  get cycles(): number {
    return (this.#globals.counter.value - this.#globals.skipped.value) | 0;
  }

  /** This is `cycles` plus the lengths of all the frames that ran before, so its differences hold across a frame's end. */
  get totalCycles(): number {
    return this.#earlier.cycles + this.cycles;
  }

  /** This is `totalCycles` by what they went on. It means nothing in the middle of an instruction. */
  get totals(): CycleTotals {
    const total = (name: "idle" | "stolen" | "interrupt") => this.#earlier[name] + this.#globals[name].value;
    const [idle, stolen, interrupt] = [total("idle"), total("stolen"), total("interrupt")];
    return { own: this.totalCycles - idle - stolen - interrupt, idle, stolen, interrupt };
  }

  /** How many of `cycles` the CPU spent halted. This and `stolen` mean nothing in the middle of an instruction. */
  get idle(): number {
    return this.#globals.idle.value;
  }

  /** How many of `cycles` went to DMA or to the video chip. */
  get stolen(): number {
    return this.#globals.stolen.value;
  }

  /** Where the beam is, during a watcher's `instruction` or `port`, a callback or a freeze. A stopped display has none. */
  get beam(): Beam | undefined {
    return this.#findBeam?.(this.#freshHeap(), this.#globals.counter.value);
  }

  get frameShape(): FrameShape {
    return this.instrumentation.clock.shape(this.#freshHeap());
  }

  /** Says who has the bus: 0 for the CPU, or a number that stands for one channel of one master. */
  get master(): number {
    const { masters = [] } = this.instrumentation;
    return (
      this.#globals.master.value ||
      masters.findIndex(({ isActive }) => isActive?.(this.#freshHeap(), this.pc)) + 1
    );
  }

  masterOf(id: number): BusMaster | undefined {
    return this.instrumentation.masters?.[(id % 2 ** CHANNEL_SHIFT) - 1];
  }

  /** The CPU where it is frozen, or where it last called the watcher. */
  get cpu(): Stopped {
    return this.#cpu;
  }

  /** Says whether the game read a controller, or "frozen". */
  runFrame(watcher: Watcher, callbacks: InstructionCallback[], isUnseen = false): boolean | "frozen" {
    const globals = this.#globals;
    const stackPointer = globals[STACK_POINTER].value;
    this.#watcher = watcher;
    this.#callbacks = callbacks.toSorted((a, b) => a.instruction - b.instruction);
    globals.count.value = 0;
    globals.master.value = 0;
    globals.callAt.value = this.#callbacks[0]?.instruction ?? NEVER;
    this.#startClock();
    this.#connect(watcher);
    this.#arm(watcher);
    const allFrom = watcher.allFrom?.();
    if (allFrom !== undefined) this.schedule({ instruction: allFrom, run: () => this.#hearAll() });
    try {
      const hasPolled = this.core.run(isUnseen);
      globals.counter.value = this.#readCounter();
      watcher.frameEnded?.();
      return hasPolled;
    } catch (error) {
      globals[STACK_POINTER].value = stackPointer;
      if (error !== FREEZE) throw error;
      return "frozen";
    } finally {
      // Saving a state and the like run the core's code too.
      globals.callAt.value = NEVER;
      this.#connect({});
      this.#arm({});
    }
  }

  /** Lets a callback abandon the frame and leave the heap as it is. The core cannot run again until it is restored. */
  freeze(): never {
    throw FREEZE;
  }

  /** Lets a callback add another. The new one runs before the journal's writes at its instruction, and so sees what the game did. */
  schedule(callback: InstructionCallback): void {
    const later = this.#callbacks.findIndex(({ instruction }) => instruction >= callback.instruction);
    this.#callbacks.splice(later < 0 ? this.#callbacks.length : later, 0, callback);
    this.#globals.callAt.value = this.#callbacks[0]?.instruction;
  }

  /** Lets a callback run the core's code without the watcher mistaking that for the game's doing. */
  unwatched(action: () => void): void {
    this.#arm({});
    action();
    this.#arm(this.#watcher);
  }

  setRegister(name: string, value: number): void {
    this.instrumentation.registers[name]?.write?.(this.#cpu, value);
    if (name !== "pc") return;
    this.#cpu.pc = value;
    this.#globals.pc.value = value | 0;
  }

  /** The slots are emptied again, so that they do not keep a recorder's memory. */
  #connect({ recorder, firstLoads }: Watcher): void {
    if (!recorder && !this.#globals.records.value) return;
    this.#globals.records.value = Number(recorder !== undefined);
    const { hook } = this.#filter;
    this.core.runtime.table.set(HOOK_SLOT, firstLoads?.before(hook, this.#globals) ?? hook);
    this.core.runtime.table.set(FlowSlot.find, recorder?.exports.find ?? null);
    this.core.runtime.table.set(FlowSlot.record, recorder?.exports.record ?? null);
  }

  #startClock(): void {
    const globals = this.#globals;
    const { own: _, ...others } = this.totals;
    this.#earlier = { cycles: this.totalCycles, ...others };
    globals.counter.value = this.#readCounter();
    globals.skipped.value = globals.counter.value;
    globals.idle.value = 0;
    globals.stolen.value = 0;
    globals.interrupt.value = 0;
    this.#findBeam = this.instrumentation.clock.followBeam(this.#freshHeap());
  }

  #hearAll(): void {
    this.#watcher = { ...this.#watcher, pcs: EVERYWHERE };
    this.#arm(this.#watcher);
  }

  #arm({ pcs, stores, loads, ports, port, skipsPortReads, start }: Watcher): void {
    const set = (low: GlobalName, span: GlobalName, addresses: Addresses | undefined, reach: number) => {
      const interval = addresses instanceof AddressFilter ? addresses.hull : addresses;
      const from = Math.max(0, (interval?.[0] ?? 0) - reach);
      this.#globals[low].value = from | 0;
      this.#globals[span].value = interval ? (interval[1] - from + 1) | 0 : 0;
    };
    set("pcLow", "pcSpan", pcs, 0);
    this.#globals.pcMask.value = pcs instanceof AddressFilter ? pcs.mask : ALL_BITS;
    set("storeLow", "storeSpan", stores, WIDEST_REACH);
    set("loadLow", "loadSpan", loads, WIDEST_REACH);
    const directions = port ? Events.write | (skipsPortReads ? 0 : Events.read) : 0;
    this.#globals.events.value = directions | (start ? Events.start : 0);
    // A table that no event can reach is left as it is, so that the next frame need not load it again.
    if (pcs) this.#filter.keepTo(Hook.INSTRUCTION, pcs);
    if (loads) this.#filter.keepTo(Hook.LOAD, loads);
    if (stores) for (const kind of [Hook.STORE, Hook.COMPARISON]) this.#filter.keepTo(kind, stores);
    if (!port) return;
    this.#filter.keepTo(Hook.PORT_READ, ports?.read);
    this.#filter.keepTo(Hook.PORT_WRITE, ports?.write);
  }

  #hear(kind: number, a: number, b: number, c: number): void {
    this.core.revision++;
    if (kind === Hook.INSTRUCTION) this.#beforeInstruction(a, b, c >>> 0);
    else if (kind === Hook.FLOW) this.#watcher.recorder?.serve(b, this.#stopAt(a, c >>> 0));
    else if (kind === Hook.STORE || kind === Hook.LOAD)
      this.#watcher.heap?.(kind === Hook.STORE ? "write" : "read", a, b);
    else if (kind === Hook.COMPARISON) this.#watcher.comparison?.(a, b);
    else if (kind === Hook.START) this.#watcher.start?.(a);
    else {
      const on = kind === Hook.PORT_WRITE ? "write" : "read";
      if (this.instrumentation.isPort(a >>> 0, on))
        this.#watcher.port?.(on, a >>> 0, b, (c >>> 0) % 256 ** b);
    }
  }

  /** Memory that grows detaches its views. */
  #freshHeap(): DataView {
    const { buffer } = this.core.heap.bytes;
    if (this.#cpu.heap.buffer !== buffer) this.#cpu.heap = new DataView(buffer);
    return this.#cpu.heap;
  }

  #stopAt(site: number, pc: number): Stopped {
    this.#cpu.site = site;
    this.#cpu.pc = pc;
    this.#freshHeap();
    return this.#cpu;
  }

  #beforeInstruction(site: number, index: number, pc: number): void {
    const cpu = this.#stopAt(site, pc);
    const callbacks = this.#callbacks;
    if (callbacks[0]?.instruction === index) {
      while (callbacks[0]?.instruction === index) callbacks.shift()?.run(cpu);
      this.#globals.callAt.value = callbacks[0]?.instruction ?? NEVER;
    }
    if (mayHold(this.#watcher.pcs, cpu.pc)) this.#watcher.instruction?.(cpu, index);
  }
}
