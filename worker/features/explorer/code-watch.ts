/** Which code runs, and whether any of it cannot be meant to. */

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
import { TRIPPED, Tripwires, withTripwires } from "./tripwires.ts";

export interface Fault {
  why: "jam" | "invalid" | "nothing";
  pc: number;
  romOffset: number | undefined;
}

/** An instruction as it ran, with the banks as they were. */
export interface Ran {
  pc: number;
  romOffset: number | undefined;
  bytes: Uint8Array;
  mode: Mode;
  /** Of the addresses that it names. */
  romOffsets: Map<number, number | undefined>;
  registers: Record<string, number>;
}

/** More than this, and the code surely lives where the bus cannot be read. */
const MOST_STRAYS = 4096;

export class CodeWatch {
  /** The first since the restore, with its index in its frame. */
  crash: { fault: Fault; instruction: number } | undefined;
  /** What ran where the bus has either nothing or something that it cannot show, in order. */
  readonly strays = new Set<number>();
  /** What ran since `renew`: offsets in the ROM, and the complements of other addresses. */
  covered: number[] = [];
  /** Asked as each frame starts. */
  callbacks = (): InstructionCallback[] => [];
  /** An unmapped address that is known to end in a crash once it is executed. */
  #crashAddress: number | undefined;
  #map: { bus: Bus; locate: MemoryMap["locate"] } | undefined;
  /** Instructions in the ROM that have been decoded, by offset and mode. */
  readonly #sound = new Set<number>();
  readonly #wires: Tripwires;

  /** The only core of its emulator is the instrumented one. */
  static async boot(loadCore: CoreLoader, run: Run, rom: Uint8Array): Promise<CodeWatch> {
    const instrumentation = withTripwires(await instrumentationOf(platformById(run.platform)));
    const loadInstrumented: CoreLoader = async (name) =>
      instrumentedBinary(`${name} with tripwires`, await loadCore(name), instrumentation);
    const emulator = await bootRun(loadInstrumented, run, rom);
    const instance = emulator.debug.current;
    const tracer = await emulator.debug.load(async () => ({
      instance,
      tracer: new Tracer(instance.core, instrumentation),
    }));
    return new CodeWatch(emulator, tracer, await loadDecoder(instrumentation.instructionSet));
  }

  private constructor(
    readonly emulator: Emulator,
    readonly tracer: Tracer,
    private readonly decoder: Decoder,
  ) {
    this.#wires = new Tripwires(emulator.core.heap, tracer.instrumentation);
    emulator.debug.watch({
      pcs: TRIPPED,
      instruction: (cpu, index) => this.#hear(cpu, index),
      callbacks: () => this.callbacks(),
    });
  }

  restore(snapshot: Snapshot, mods: Mods, crashAddress?: number): void {
    this.#wires.makeRoom(snapshot.top);
    this.emulator.restore(snapshot, mods);
    this.#crashAddress = crashAddress;
    this.crash = undefined;
    this.strays.clear();
    this.callbacks = () => [];
  }

  /** Every address counts as new again. */
  renew(): void {
    this.#wires.reset();
    this.covered = [];
  }

  /** Call it from one of `callbacks`. */
  describe(cpu: Stopped): Ran {
    const [{ instrumentation }, { bus }] = [this.tracer, this.emulator];
    const pc = this.#wires.addressOf(cpu.pc);
    const [bytes, mode] = [fetchAt(bus, pc), instrumentation.mode?.(cpu) ?? {}];
    const romOffsets: Ran["romOffsets"] = new Map();
    this.decoder(bytes, pc, mode, (address) => void romOffsets.set(address, romOffsetOf(bus, address)));
    const registers = Object.entries(instrumentation.registers).map(([name, { read }]) => [
      name,
      name === "pc" ? pc : read(cpu),
    ]);
    const ran = { pc, romOffset: romOffsetOf(bus, pc), bytes, mode, romOffsets };
    return { ...ran, registers: Object.fromEntries(registers) };
  }

  #hear(cpu: Stopped, instruction: number): void {
    const pc = this.#wires.addressOf(cpu.pc);
    this.#wires.disarm(pc);
    if (this.crash) return;
    const bus = this.emulator.debug.quickBus;
    const romOffset = romOffsetOf(bus, pc);
    this.covered.push(romOffset ?? ~pc);
    const mode = this.tracer.instrumentation.mode?.(cpu) ?? {};
    const key = romOffset === undefined ? undefined : romOffset * 2 + Number(mode.thumb ?? false);
    if (key !== undefined && this.#sound.has(key)) return;
    const why = this.#faultAt(bus, pc, mode);
    if (why) this.crash = { fault: { why, pc, romOffset }, instruction };
    else if (key !== undefined) this.#sound.add(key);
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
    if (mayBeNothing && this.strays.size < MOST_STRAYS) this.strays.add(pc);
    return false;
  }
}

/** Padded, so that the end of a region does not make an instruction invalid. Empty where nothing can be read. */
function fetchAt(bus: Bus, pc: number): Uint8Array {
  const bytes = new Uint8Array(bus.find(pc) ? LONGEST_INSTRUCTION : 0);
  return bytes.map((_, at) => (bus.find(pc + at) ? bus.readByte(pc + at) : 0));
}

function romOffsetOf(bus: Bus, address: number): number | undefined {
  const found = bus.find(address);
  return found?.region.name === "rom" ? found.offset : undefined;
}
