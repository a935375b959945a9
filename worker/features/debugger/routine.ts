import { hex } from "@scure/base";
import { formatAddress } from "../../base/hex.ts";
import { spansAt } from "../../base/memory/areas.ts";
import { readSpan } from "../../base/memory/bus.ts";
import type { InsideChange } from "../../engine/journal/journal.ts";
import { planPokes } from "../../engine/timeline/poke.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";
import type { Call } from "./call-tracker.ts";
import { elapsed, minus, NO_CYCLES, plus, showCycles } from "./cycles.ts";
import type { Debugger } from "./debugger.ts";
import { follow, trackerFor } from "./following.ts";

const THUMB_FLAG = 0x20;

export interface RoutineCall {
  address: number;
  registers: Record<string, number>;
  write: { address: number; bytes: Uint8Array }[];
  read: { address: number; length: number }[];
  maxFrames: number;
}

function isThumb({ tracer }: Debugger, address: number): boolean {
  return tracer.instrumentation.instructionSet === "arm" && address % 2 === 1;
}

/** On the ARM the routine returns through lr. */
function entryRegisters(debug: Debugger, address: number): Record<string, number> {
  const { instructionSet, registers } = debug.tracer.instrumentation;
  if (instructionSet !== "arm") return { pc: address };
  const cpu = debug.cpu();
  const status = registers.cpsr?.read(cpu) ?? 0;
  return {
    lr: cpu.pc + Number(Boolean(status & THUMB_FLAG)),
    cpsr: ((status & ~THUMB_FLAG) | (address & 1 ? THUMB_FLAG : 0)) >>> 0,
    pc: address - (address & 1),
  };
}

/** Calls a routine in a dry run, and reads registers and memory as it returns. Interrupts go on meanwhile. */
export async function callRoutine(
  debug: Debugger,
  { address, registers, write, read, maxFrames }: RoutineCall,
) {
  const { here, code, timeline } = debug;
  const { emulator } = timeline;
  const change = { kind: "inside", instruction: here.instruction } as const;
  const pokes = write.flatMap(({ address, bytes }): InsideChange[] =>
    planPokes(emulator, { address }, bytes).pokes.map((poke) => ({ ...change, poke })),
  );
  const readAll = () =>
    read.map(({ address, length }) => ({
      address: formatAddress(address),
      hex: spansAt(emulator.bus, { address }, length)
        .map((span) => hex.encode(readSpan(span)))
        .join(""),
    }));
  // An address that is not there is refused before anything runs.
  readAll();
  emulator.bus.readByte(address);
  const entry = { ...change, registers: { ...registers, ...entryRegisters(debug, address) } };

  const tracker = trackerFor(debug, { beginsAtEntry: true });
  let routine: Call | undefined;
  let interrupts = 0;
  tracker.onCall = (call) => {
    routine ??= call;
    interrupts += Number(call.isInterrupt);
  };
  // A change between ARM and Thumb costs a step that runs nothing.
  let instructions = -Number(Boolean(code.modeOf(debug.cpu()).thumb) !== isThumb(debug, address));
  // The time from one instruction to the next belongs to the first of them.
  let [spent, lastStart, wasInInterrupt] = [NO_CYCLES, NO_CYCLES, false];
  let last: Decoded | undefined;
  let ending: Record<string, unknown> | undefined;
  const watcher = follow(debug, tracker, [here], (line, cpu) => {
    const { calls } = tracker;
    const now = debug.tracer.totals;
    const passed = minus(now, lastStart);
    if (instructions > 0)
      spent = plus(spent, wasInInterrupt ? { ...NO_CYCLES, interrupt: elapsed(passed) } : passed);
    [lastStart, wasInInterrupt] = [now, calls.some(({ isInterrupt }) => isInterrupt)];
    if (wasInInterrupt) return;
    if (calls[0] === routine) {
      instructions++;
      last = line;
      return;
    }
    const { pc, sp, ...rest } = code.registers(cpu);
    const returned = calls.length === 0 && last?.target === undefined;
    const leftAt = returned || !last ? undefined : code.place(last);
    ending = { returned, leftAt, registers: rest, memory: readAll() };
    // It has returned to whatever was on the stack, which must not run.
    debug.tracer.freeze();
  });
  const prepare = () => {
    for (const write of [...pokes, entry]) emulator.debug.writeInside(write);
  };
  await debug.dryRun(prepare, watcher, maxFrames, () => ending !== undefined);
  return {
    returned: false,
    instructions,
    ...showCycles(spent),
    interrupts: interrupts || undefined,
    ...ending,
  };
}
