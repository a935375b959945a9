/** Records which code runs, and notices when the CPU runs something that cannot be code. */

import type { Bus } from "../../base/memory/bus.ts";
import { type MemoryMap, OPEN_BUS } from "../../base/memory/map.ts";
import type { Stopped } from "../../cores/instrumentation/description.ts";
import { type InstructionCallback, Tracer } from "../../cores/instrumentation/tracer.ts";
import type { CoreLoader } from "../../cores/libretro/runtime.ts";
import type { Snapshot } from "../../cores/libretro/snapshots.ts";
import { bootRun } from "../../engine/emulator/boot.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
import { instrumentationOf, instrumentedBinary } from "../../engine/emulator/instrumented-core.ts";
import type { Mods } from "../../engine/journal/mods.ts";
import type { Run } from "../../engine/storage/records.ts";
import { loadDecoder } from "../../formats/instructions/decoders.ts";
import { type Decoder, LONGEST_INSTRUCTION, type Mode } from "../../formats/instructions/instruction.ts";
import { platformById } from "../../platforms/index.ts";
import { readRegisters, romOffsetOf } from "../debugger/code.ts";
import { CoverageMap, UNCOVERED_PCS, withCoverageMap } from "./coverage-map.ts";

export interface Fault {
  why: "jam" | "invalid" | "nothing";
  pc: number;
  romOffset: number | undefined;
}

/** An instruction as it ran, with the banks as they were. */
export interface ExecutedInstruction {
  pc: number;
  romOffset: number | undefined;
  bytes: Uint8Array;
  mode: Mode;
  /** The ROM offset of each address that the instruction names. */
  romOffsets: Map<number, number | undefined>;
  registers: Record<string, number>;
}

/** A game that runs more unmapped addresses than this surely keeps real code where the bus cannot be read. */
const MOST_UNMAPPED = 4096;

export class CoverageTracer {
  /** The first crash since `restore`, with the index of its instruction in the frame. */
  crash: { fault: Fault; instruction: number } | undefined;
  /** The addresses that ran although the bus cannot show what they hold, in the order in which they first ran. */
  readonly unmappedPcs = new Set<number>();
  /** The code that has run since `clearCoverage`, as an offset in the ROM or else as `~address`. */
  covered: number[] = [];
  /** The tracer asks for these as each frame starts. */
  callbacks = (): InstructionCallback[] => [];
  /** An unmapped address that is known to end in a crash once it is executed. */
  #crashAddress: number | undefined;
  #map: { bus: Bus; locate: MemoryMap["locate"] } | undefined;
  /** The instructions in the ROM that have decoded as valid, by offset and mode. */
  readonly #valid = new Set<number>();
  readonly #coverageMap: CoverageMap;

  /** The only core of its emulator is the instrumented one. */
  static async boot(loadCore: CoreLoader, run: Run, rom: Uint8Array): Promise<CoverageTracer> {
    const instrumentation = withCoverageMap(await instrumentationOf(platformById(run.platform)));
    // The name is the key under which the rewritten core is stored.
    const loadInstrumented: CoreLoader = async (name) =>
      instrumentedBinary(`${name} with tripwires`, await loadCore(name), instrumentation);
    const emulator = await bootRun(loadInstrumented, run, rom);
    const instance = emulator.debug.current;
    const tracer = await emulator.debug.load(async () => ({
      instance,
      tracer: new Tracer(instance.core, instrumentation),
    }));
    return new CoverageTracer(emulator, tracer, await loadDecoder(instrumentation.instructionSet));
  }

  private constructor(
    readonly emulator: Emulator,
    readonly tracer: Tracer,
    private readonly decoder: Decoder,
  ) {
    this.#coverageMap = new CoverageMap(emulator.core.heap, tracer.instrumentation);
    emulator.debug.watch({
      pcs: UNCOVERED_PCS,
      instruction: (cpu, index) => this.#onFirstRun(cpu, index),
      callbacks: () => this.callbacks(),
    });
  }

  restore(snapshot: Snapshot, mods: Mods, crashAddress?: number): void {
    this.#coverageMap.makeRoom(snapshot.top);
    this.emulator.restore(snapshot, mods);
    this.#crashAddress = crashAddress;
    this.crash = undefined;
    this.unmappedPcs.clear();
    this.callbacks = () => [];
  }

  clearCoverage(): void {
    this.#coverageMap.reset();
    this.covered = [];
  }

  /** It must be called from one of `callbacks`. */
  describe(cpu: Stopped): ExecutedInstruction {
    const [{ instrumentation }, { bus }] = [this.tracer, this.emulator];
    const pc = this.#coverageMap.addressOf(cpu.pc);
    const [bytes, mode] = [fetchAt(bus, pc), instrumentation.mode?.(cpu) ?? {}];
    const romOffsets: ExecutedInstruction["romOffsets"] = new Map();
    this.decoder(bytes, pc, mode, (address) => void romOffsets.set(address, romOffsetOf(bus, address)));
    const registers = readRegisters(instrumentation, cpu, pc);
    return { pc, romOffset: romOffsetOf(bus, pc), bytes, mode, romOffsets, registers };
  }

  #onFirstRun(cpu: Stopped, instruction: number): void {
    const pc = this.#coverageMap.addressOf(cpu.pc);
    this.#coverageMap.markCovered(pc);
    if (this.crash) return;
    const bus = this.emulator.debug.quickBus;
    const romOffset = romOffsetOf(bus, pc);
    this.covered.push(romOffset ?? ~pc);
    const mode = this.tracer.instrumentation.mode?.(cpu) ?? {};
    const key = romOffset === undefined ? undefined : romOffset * 2 + Number(mode.thumb ?? false);
    if (key !== undefined && this.#valid.has(key)) return;
    const why = this.#faultAt(bus, pc, mode);
    if (why) this.crash = { fault: { why, pc, romOffset }, instruction };
    else if (key !== undefined) this.#valid.add(key);
  }

  #faultAt(bus: Bus, pc: number, mode: Mode): Fault["why"] | undefined {
    if (!bus.find(pc)) return this.#isNothing(bus, pc) ? "nothing" : undefined;
    const { flow } = this.decoder(fetchAt(bus, pc), pc, mode);
    return flow === "halt" ? "jam" : flow === "invalid" ? "invalid" : undefined;
  }

  #isNothing(bus: Bus, pc: number): boolean {
    const { platform, core } = this.emulator;
    if (this.#map?.bus !== bus)
      this.#map = { bus, locate: platform.cpus[0].memory(core, bus.region("rom")).locate };
    const found = this.#map.locate(pc);
    if (found === OPEN_BUS || pc === this.#crashAddress) return true;
    const mayBeNothing = !("hidden" in found) || /\bnothing\b/.test(found.hidden);
    if (mayBeNothing && this.unmappedPcs.size < MOST_UNMAPPED) this.unmappedPcs.add(pc);
    return false;
  }
}

/**
 * The bytes are padded so that a region's end does not make an instruction invalid. There are none at an unmapped `pc`.
 */
function fetchAt(bus: Bus, pc: number): Uint8Array {
  const bytes = new Uint8Array(bus.find(pc) ? LONGEST_INSTRUCTION : 0);
  return bytes.map((_, at) => (bus.find(pc + at) ? bus.readByte(pc + at) : 0));
}
