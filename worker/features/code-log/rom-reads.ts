/** Reports the bytes of the ROM that are read as data, leaving out the fetches of code and a 6502's dummy reads. */

import type { BusMaster } from "../../cores/instrumentation/description.ts";
import { FirstLoads } from "../../cores/instrumentation/first-loads.ts";
import type { Watcher } from "../../cores/instrumentation/tracer.ts";
import { LOG_PAGE } from "../../formats/code-log/code-log.ts";
import { intendedReads } from "../../formats/instructions/6502-reads.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";
import type { Debugger } from "../debugger/debugger.ts";
import type { Recording } from "../debugger/profile/recording.ts";
import { RomChips } from "./rom-chips.ts";

/** The first of the addresses at which a CPU with dummy reads has its vectors. */
const FIRST_VECTOR = { 6502: 0xfffa, huc6280: 0xfff6 };

export interface RomRead {
  offset: number;
  length: number;
  /** The instruction that made it, or that started the master that did. */
  by: Decoded | undefined;
  master: BusMaster | undefined;
}

const INTERRUPT: BusMaster = { name: "interrupt", starts: [] };

/** It reports each read by each reader at least once. */
export class RomReadWatcher {
  readonly watcher: Watcher;
  readonly chips: RomChips;
  readonly #firstLoads = new FirstLoads();
  /** The instruction that last started each bus master. */
  readonly #starters = new Map<number, Decoded | undefined>();
  /** For each instruction, the offsets that it has been heard to read at a port. */
  readonly #heardAtPorts = new Map<number, Set<number>>();
  #hasLoaded: boolean;

  constructor(
    private readonly debug: Debugger,
    private readonly recording: Recording,
    private readonly report: (read: RomRead) => void,
  ) {
    const { tracer, timeline } = debug;
    const { romReads = {} } = tracer.instrumentation;
    const chips = new RomChips(timeline.emulator, romReads);
    this.chips = chips;
    this.#hasLoaded = chips.isCartridge;
    this.watcher = {
      recorder: recording.recorder,
      firstLoads: this.#firstLoads,
      loads: chips.hull,
      heap: (_, pointer, size) => this.#hearLoad(pointer, size),
      ...(romReads.ports && chips.isCartridge && { port: (_, address) => this.#hearPort(address) }),
      start: (id) => this.#starters.set(id, tracer.master === 0 ? this.#running : undefined),
      callbacks: () => {
        recording.startFrame();
        if (!chips.isCartridge && chips.hasLoaded !== this.#hasLoaded) {
          this.#hasLoaded = !this.#hasLoaded;
          this.forget();
        }
        return [];
      },
    };
  }

  /** Has every read reported again. */
  forget(): void {
    this.#firstLoads.forgetAll();
    this.#heardAtPorts.clear();
  }

  get #running(): Decoded | undefined {
    return this.recording.lines[this.recording.recorder.running];
  }

  #hearLoad(pointer: number, size: number): void {
    const { chips, debug } = this;
    const { tracer } = debug;
    const { romReads } = tracer.instrumentation;
    const offset = chips.offsetOf(pointer, size);
    if (offset === undefined || !this.#hasLoaded || (!chips.isCartridge && !chips.isStillLoaded(offset)))
      return;
    const length = Math.min(size, debug.timeline.emulator.rom.length - offset);
    const id = tracer.master;
    const master = id === 0 ? romReads?.chipReaders?.[chips.latest] : tracer.masterOf(id);
    if (!master) {
      if (!this.#judge(offset, length)) this.#firstLoads.forgetLatest();
    } else if (romReads?.isDiscarded?.(tracer.cpu.heap, pointer)) this.#firstLoads.forgetLatest();
    else if (size > 1 || !this.#isCallNumber(offset))
      this.report({ offset, length, master, by: master.starts ? this.#starters.get(id) : this.#running });
  }

  /** An ARM's BIOS reads the number of a call from the instruction that made it. */
  #isCallNumber(offset: number): boolean {
    const { instrumentation, cpu } = this.debug.tracer;
    const link = instrumentation.registers.lr?.read(cpu);
    return link !== undefined && this.chips.offsetAt(link - 2) === offset;
  }

  #hearPort(address: number): void {
    const offset = this.chips.offsetAt(address);
    const id = this.recording.recorder.running;
    const heard = this.#heardAtPorts.get(id) ?? new Set();
    if (offset !== undefined && !heard.has(offset) && this.#judge(offset, 1))
      this.#heardAtPorts.set(id, heard.add(offset));
  }

  /** Reports a read by the CPU if it is of data. Returns false if the same read may be judged otherwise next time. */
  #judge(offset: number, length: number): boolean {
    const by = this.#running;
    if (by && this.#isFetch(by, offset)) return true;
    const { hasDummyReads, instructionSet } = this.debug.tracer.instrumentation;
    const set = instructionSet === "huc6280" ? instructionSet : "6502";
    if (!hasDummyReads || (by && this.#isIntended(set, by, offset))) {
      this.report({ offset, length, by, master: undefined });
      return true;
    }
    for (let address = FIRST_VECTOR[set]; address <= 0xffff; address++)
      if (this.chips.offsetAt(address) === offset)
        this.report({ offset, length, by: undefined, master: INTERRUPT });
    // Through a pointer, a byte that is read by the way now can be meant later.
    return !by?.text.includes("),y");
  }

  #isFetch({ pc, romOffset, length }: Decoded, offset: number): boolean {
    if (romOffset !== undefined && (pc % LOG_PAGE) + length <= LOG_PAGE)
      return offset >= romOffset && offset < romOffset + length;
    if (romOffset === undefined && this.chips.isCartridge) return false;
    for (let at = 0; at < length; at++) if (this.chips.offsetAt(pc + at) === offset) return true;
    return false;
  }

  #isIntended(set: "6502" | "huc6280", line: Decoded, offset: number): boolean {
    const { tracer, timeline } = this.debug;
    const { cpu, instrumentation } = tracer;
    const { x, y, sp } = instrumentation.registers;
    const bus = timeline.emulator.debug.quickBus;
    const readByte = (address: number) => (bus.find(address) ? bus.readByte(address) : 0);
    // Code in RAM may have changed its own operand since it was decoded.
    const bytes =
      line.romOffset === undefined ? line.bytes.map((_, at) => readByte(line.pc + at)) : line.bytes;
    const state = { x: x?.read(cpu) ?? 0, y: y?.read(cpu) ?? 0, sp: sp.read(cpu), readByte };
    const addresses = intendedReads(set, { pc: line.pc, bytes }, state);
    return addresses?.some((address) => this.chips.offsetAt(address) === offset) ?? true;
  }
}
