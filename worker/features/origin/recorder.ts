/**
 * Writes a tape as frames replay. The CPU's description says what each instruction reads and means to store, and the
 * core says what is really stored. A store that neither the CPU nor the hardware explains is recorded as such.
 */

import { AddressFilter } from "../../cores/instrumentation/address-filter.ts";
import type { Direction, Stopped } from "../../cores/instrumentation/description.ts";
import { EVERYWHERE, type Watcher } from "../../cores/instrumentation/tracer.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";
import {
  type Cell,
  type DataPaths,
  type Hardware,
  NONE,
  type Wires,
} from "../../platforms/contract/data-paths.ts";
import type { CallTracker } from "../debugger/call-tracker.ts";
import type { Debugger } from "../debugger/debugger.ts";
import { trackerFor } from "../debugger/following.ts";
import {
  ADDRESS,
  type Cells,
  FILE,
  FIRMWARE,
  FIRST_LATCH,
  FIRST_MEMORY,
  FIRST_TEMPORARY,
  isInMemory,
  PUSHED,
  portCell,
  UNEXPLAINED,
} from "./cells.ts";
import type { CpuFlow, Flow } from "./cpus/flow.ts";
import { CPU_FLOWS } from "./cpus/index.ts";
import { blended, kept } from "./cpus/lanes.ts";
import { anyBitOf, bitsOf, TAP_BITS, WHOLE } from "./cpus/taps.ts";
import { PromisedStores } from "./promised-stores.ts";
import { Move, type Site, Tape } from "./tape.ts";

/** The 68000 pushes this many bytes for an interrupt. */
const LONGEST_PUSH = 6;

export class Recorder implements Flow {
  readonly tape = new Tape();
  /** The last frame with a store by an instruction that began before the recording did. */
  incompleteFrame = -1;
  readonly #cpu: CpuFlow;
  readonly #promised = new PromisedStores();
  readonly #sites = new Map<Cell, Site>();
  readonly #masterSites = new Map<string, Site>();
  /** The instruction that last started each bus master. */
  readonly #starters = new Map<number, Site>();
  readonly #nowhere = this.tape.addSite(undefined);
  readonly #runsFromRam: boolean;
  readonly #dataPorts: Set<number>;
  #hardware: Hardware | undefined;
  #tracker: CallTracker | undefined;
  #site = this.#nowhere;
  /** The instruction that last called the BIOS. */
  #caller = this.#nowhere;
  #pc = 0;
  readonly #pointers: Cell[] = [];
  #pointerCount = 0;
  #temporary = FIRST_TEMPORARY;
  #portReads = 0;
  #sent = NONE;
  /** The port that the running instruction last wrote to. */
  #port: number | undefined;
  #bankKey: number | undefined;
  #mayHaveRemapped = false;
  /** The bytes of RAM that the CPU has stored since the last instruction began, and that it did not promise. */
  readonly #strays: Cell[] = [];

  constructor(
    private readonly debug: Debugger,
    private readonly cells: Cells,
    private readonly paths: DataPaths,
  ) {
    const { instrumentation } = debug.tracer;
    this.#cpu = CPU_FLOWS[instrumentation.instructionSet](this, instrumentation);
    this.#dataPorts = new Set(paths.dataPorts);
    this.#runsFromRam = debug.code.addressMap.runsFromRam ?? false;
  }

  /** Empties the tape, and returns the watcher that fills it. Call `startFrame` as each frame starts. */
  start(): Watcher {
    const { tracer } = this.debug;
    this.tape.clear();
    this.#promised.clear();
    this.#starters.clear();
    this.#tracker = trackerFor(this.debug);
    this.#caller = this.#nowhere;
    this.#strays.length = 0;
    // The ROM may have been edited between this recording and the last.
    this.#sites.clear();
    [this.#site, this.#hardware, this.incompleteFrame] = [this.#nowhere, undefined, -1];
    const hearsLoads = this.paths.connect(this.#wires()).loaded !== undefined;
    return {
      pcs: EVERYWHERE,
      stores: AddressFilter.of(this.cells.intervals.map((interval) => ({ interval }))),
      loads: hearsLoads ? EVERYWHERE : undefined,
      skipsPortReads: true,
      instruction: (cpu) => this.#hearInstruction(cpu),
      heap: (on, pointer, size) =>
        on === "write" ? this.#hearStore(pointer, size) : this.#hardware?.loaded?.(pointer, size),
      comparison: (pointer, size) => {
        const name = this.cells.regionAt(pointer)?.name ?? "";
        if (tracer.instrumentation.comparisons?.regions.includes(name)) this.#hearStore(pointer, size);
      },
      port: (_, address, size, value) => this.#hearPort(address, size, value),
      start: (id) => {
        if (tracer.master === 0) this.#starters.set(id, this.#site);
        const master = tracer.masterOf(id);
        if (master) this.#hardware?.started?.(master);
      },
    };
  }

  startFrame(): void {
    this.cells.remap(this.debug.timeline.emulator.bus);
    this.#hardware ??= this.paths.connect(this.#wires());
  }

  peek(address: number): number | undefined {
    return this.cells.valueOf(this.cells.atAddress(address));
  }

  immediate(at: number): Cell {
    const to = this.temporary();
    this.tape.add(Move.IMMEDIATE, this.#site, to, this.cells.atAddress(this.#pc + at), NONE);
    return to;
  }

  pointWith(cell: Cell, count = 1): void {
    for (let at = 0; at < count; at++) this.#pointers[this.#pointerCount++] = cell + at;
  }

  pointWithOperand(at: number, count: number): void {
    if (!this.#runsFromRam) return;
    for (let next = at; next < at + count; next++) this.pointWith(this.immediate(next));
  }

  cellAt(address: number): Cell {
    return this.cells.atAddress(address);
  }

  load(address: number): Cell {
    let from = this.cells.atAddress(address);
    if (from < 0) {
      const port = this.#homeOf(address, "read");
      from = this.#hardware?.read?.(port, this.#portReads++) ?? portCell(port);
      this.#pointerCount = 0;
    }
    const count = this.#pointerCount;
    if (from < FILE && !(this.#runsFromRam && count > 0)) return from;
    const { tape } = this;
    this.mix(ADDRESS, count > 0 ? (this.#pointers[0] as Cell) : NONE);
    for (let at = 1; at < count; at++) this.mix(ADDRESS, ADDRESS, this.#pointers[at] as Cell);
    const to = this.temporary();
    tape.add(Move.READ, this.#site, to, from, NONE);
    return to;
  }

  store(address: number, from: Cell): void {
    const arrived = this.#hardware?.arrives?.(this.cells.atAddress(this.#pc), address);
    this.#promised.add(address, this.cells.atAddress(address), arrived || from, Move.STORE);
  }

  push(address: number, from: Cell): void {
    this.#promised.add(address, this.cells.atAddress(address), from, Move.COPY);
  }

  copy(to: Cell, from: Cell): void {
    if (to !== from) this.tape.add(Move.COPY, this.#site, to, from, NONE);
  }

  mix(to: Cell, first: Cell, second = NONE, firstTap = WHOLE, secondTap = WHOLE): void {
    this.tape.add(Move.MIX, this.#site, to, first, second, firstTap | (secondTap << TAP_BITS));
  }

  temporary(): Cell {
    if (++this.#temporary === FIRST_MEMORY) this.#temporary = FIRST_TEMPORARY;
    return this.#temporary;
  }

  call(number: number, register: (index: number) => number): number[] {
    this.#caller = this.#site;
    return this.#hardware?.called?.(number, register) ?? [];
  }

  #wires(): Wires {
    const { cells } = this;
    const { core, bus } = this.debug.timeline.emulator;
    let latches = 0;
    return {
      core,
      bus,
      atAddress: (address) => cells.atAddress(address),
      inRegion: (region, offset) => cells.inRegion(region, offset),
      atPointer: (pointer) => cells.atPointer(pointer),
      valueOf: (cell) => cells.valueOf(cell),
      latch: () => FIRST_LATCH + latches++,
      copy: (to, from) => this.copy(to, from === NONE ? UNEXPLAINED : from),
      held: (from) => kept(this, [from])[0] as Cell,
      computed: (from, and) => {
        const to = this.temporary();
        this.mix(to, from === NONE ? UNEXPLAINED : from, and);
        return to;
      },
      merged: (same, mask, rest) => {
        const to = this.temporary();
        this.mix(to, same, rest === NONE ? UNEXPLAINED : rest, bitsOf(mask), anyBitOf(~mask));
        return to;
      },
      unpacks: (address, from, isUnchanged, stream) =>
        this.#promised.add(address, cells.atAddress(address), NONE, Move.UNPACK, {
          from,
          isUnchanged,
          stream,
        }),
    };
  }

  #homeOf(address: number, on: Direction, isPort = false): number {
    const { tracer, timeline } = this.debug;
    const { portAt, homeOfPort } = tracer.instrumentation;
    const { platform, debug } = timeline.emulator;
    const bus = debug.quickBus;
    const port = (isPort ? undefined : portAt?.(address, bus)) ?? address;
    return homeOfPort?.(port, on, { platform, bus }) ?? port;
  }

  #hearInstruction(cpu: Stopped): void {
    const { tracer, timeline } = this.debug;
    const bankKey = tracer.instrumentation.bankKey?.(cpu);
    if (bankKey !== this.#bankKey || this.#mayHaveRemapped) {
      // With no key to tell when the quick bus is stale, only a new one will do.
      this.cells.remap(bankKey === undefined ? timeline.emulator.bus : timeline.emulator.debug.quickBus);
      this.#bankKey = bankKey;
      this.#mayHaveRemapped = false;
    }
    if (this.#strays.length > 0) this.#explainStrays(cpu);
    this.#promised.clear();
    this.#pointerCount = 0;
    this.#portReads = 0;
    this.#sent = NONE;
    this.#port = undefined;
    this.#pc = cpu.pc;
    this.#site = this.#siteAt(cpu);
    const line = this.#site.code as Decoded;
    const tracker = this.#tracker as CallTracker;
    tracker.see(line, cpu);
    this.#site.routine = tracker.calls.at(-1)?.entry.line ?? this.#site.routine;
    this.#cpu.run(line.bytes, cpu);
  }

  /** Those that are on top of the stack were pushed for an interrupt. */
  #explainStrays(cpu: Stopped): void {
    const sp = this.debug.tracer.instrumentation.registers.sp.read(cpu);
    const top = Array.from({ length: LONGEST_PUSH }, (_, at) => this.cells.atAddress(sp + at));
    const pushed = this.#strays.splice(0).filter((cell) => top.includes(cell));
    for (const cell of pushed) this.copy(cell, PUSHED);
    if (pushed.length > 0) this.#cpu.interrupted?.(cpu);
  }

  #siteAt(cpu: Stopped): Site {
    const { pc } = cpu;
    const { code } = this.debug;
    const cell = this.cells.atAddress(pc);
    const known = this.#sites.get(cell);
    if (known && (!isInMemory(cell) || this.#isUnchanged(known))) return known;
    const bytes = new Uint8Array(this.#cpu.longest).map((_, at) => this.peek(pc + at) ?? 0);
    const romOffset = cell >= FILE ? cell - FILE : undefined;
    const site = this.tape.addSite(code.decodeWithoutNames({ pc, bytes, romOffset }, code.modeOf(cpu)));
    this.#sites.set(cell, site);
    return site;
  }

  #isUnchanged({ code }: Site): boolean {
    const bytes = code?.bytes as Uint8Array;
    for (let at = 0; at < bytes.length; at++) if ((this.peek(this.#pc + at) ?? 0) !== bytes[at]) return false;
    return true;
  }

  #siteOfMaster(id: number): Site {
    const master = this.debug.tracer.masterOf(id);
    if (!master) return this.#site;
    const running = this.#site.code && this.cells.atAddress(this.#pc);
    const isInBios = running !== undefined && running >= FIRMWARE && running < FILE;
    const starter = master.starts
      ? (this.#starters.get(id) ?? this.#nowhere)
      : isInBios
        ? this.#caller
        : this.#site;
    const key = `${master.name} ${starter.id}`;
    const site = this.#masterSites.get(key) ?? this.tape.addSite(starter.code, master.name);
    site.routine = starter.routine;
    this.#masterSites.set(key, site);
    return site;
  }

  #hearPort(address: number, size: number, value: number): void {
    const { tracer, timeline } = this.debug;
    const isCpu = tracer.master === 0;
    const isBigEndian = timeline.emulator.platform.cpus[0].endian === "big";
    for (let at = 0; at < size; at++) {
      const port = this.#homeOf(address + at, "write", true);
      const from = isCpu ? (this.#promised.toPort(address + at)?.from ?? NONE) : NONE;
      if (isCpu) [this.#sent, this.#port] = [from, port];
      const register = this.cells.behindPorts.get(port);
      if (register) this.#storeByte(register, at, tracer.master);
      this.#mayHaveRemapped ||= !this.#dataPorts.has(port);
      this.#hardware?.written?.(port, from, (value >>> (8 * (isBigEndian ? size - 1 - at : at))) & 0xff);
    }
  }

  #hearStore(pointer: number, size: number): void {
    let id: number | undefined;
    for (let lane = 0; lane < size; lane++) {
      if (!this.cells.regionAt(pointer + lane)) continue;
      id ??= this.debug.tracer.master;
      this.#storeByte(pointer + lane, lane, id);
    }
  }

  /** `id` is that of the bus master. */
  #storeByte(cell: Cell, lane: number, id: number): void {
    const { tracer, frame } = this.debug;
    const byte = this.cells.byteOf(cell);
    if (!byte || (this.paths.redrawnRegions?.[byte.region.name] ?? this.#port) !== this.#port) return;
    if (this.#site === this.#nowhere && tracer.instrumentation.runsAcrossFrames) this.incompleteFrame = frame;
    const { region, offset } = byte;
    const master = id === 0 ? undefined : tracer.masterOf(id);
    const site = id === 0 ? this.#site : this.#siteOfMaster(id);
    const isDirect = !master && this.#port === undefined && region.kind === "ram";
    const promised = master?.starts
      ? undefined
      : (this.#promised.toMemory(cell) ?? (isDirect ? this.#promised.toHiddenRam(offset) : undefined));
    if (promised) {
      const { kind, from, unpacking } = promised;
      const sources =
        unpacking && (unpacking.isUnchanged ? unpacking.from : blended(this, unpacking.from, 1));
      this.tape.add(kind, site, cell, sources?.[0] ?? from, unpacking?.stream ?? NONE);
      this.#sent = from;
      return;
    }
    const from = this.#hardware?.sourceOf({ region, offset, lane, master, sent: this.#sent }) ?? NONE;
    if (from !== cell) this.tape.add(Move.STORE, site, cell, from === NONE ? UNEXPLAINED : from, NONE);
    if (from === NONE && !master && region.kind === "ram") this.#strays.push(cell);
  }
}
