/** What the CPU does in a few frames, as the probed core sees it. */
import type { Code, Decoded } from "../debugger/code.ts";
import type { Emulator } from "../machine/emulator.ts";
import type { Stepper } from "../machine/stepper.ts";
import type { Stopped } from "../probes/description.ts";
import { EVERYWHERE } from "../probes/lens.ts";

/** Enough for start-up code that waits for two vblanks to come round twice. */
export const WATCHED_FRAMES = 10;
/** More than any loop that is called stuck. A CPU that runs wild would otherwise have a million decoded. */
const MOST_DECODED = 8192;

export interface Visit {
  instruction: Decoded;
  count: number;
  /** How often it ran straight after a return. */
  afterReturn: number;
  /** When it first ran. */
  registers: Record<string, number>;
}

export interface Activity {
  /** By address, in the order in which they first ran. */
  visits: Map<number, Visit>;
  /** How many instructions ran. */
  count: number;
  /** Before the last new instruction. Empty if none ran. */
  registers: Record<string, number>;
  /** The hardware registers that were read, by address. */
  reads: Set<number>;
  /** The values that each was given. */
  writes: Map<number, Set<number>>;
}

export async function watchActivity(emulator: Emulator, code: Code, stepper: Stepper): Promise<Activity> {
  const activity: Activity = {
    visits: new Map(),
    count: 0,
    registers: {},
    reads: new Set(),
    writes: new Map(),
  };
  const { visits, registers, reads, writes } = activity;
  const firstVisit = (cpu: Stopped): Visit | undefined => {
    if (visits.size === MOST_DECODED) return undefined;
    for (const [name, { read }] of Object.entries(code.probes.registers)) registers[name] = read(cpu);
    const visit = { instruction: code.running(cpu), count: 0, afterReturn: 0, registers: { ...registers } };
    visits.set(cpu.pc, visit);
    return visit;
  };
  let hasReturned = false;
  emulator.useProbes(true);
  emulator.watcher = {
    pcs: EVERYWHERE,
    instruction(cpu) {
      const visit = visits.get(cpu.pc) ?? firstVisit(cpu);
      activity.count++;
      if (visit) visit.count++;
      if (visit && hasReturned) visit.afterReturn++;
      hasReturned = visit?.instruction.flow === "return";
    },
    port(on, address, _size, value) {
      if (on === "read") reads.add(address);
      else writes.set(address, (writes.get(address) ?? new Set<number>()).add(value));
    },
  };
  try {
    await stepper.run(WATCHED_FRAMES);
  } finally {
    emulator.watcher = undefined;
    emulator.useProbes(false);
  }
  return activity;
}
