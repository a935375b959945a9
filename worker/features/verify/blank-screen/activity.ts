/** What the CPU does in a few frames, as the instrumented core sees it. */

import type { Stopped } from "../../../cores/instrumentation/description.ts";
import { EVERYWHERE, type Watcher } from "../../../cores/instrumentation/tracer.ts";
import type { Emulator } from "../../../engine/emulator/emulator.ts";
import type { Stepper } from "../../../engine/emulator/stepper.ts";
import type { Activity, Visit } from "../../../platforms/contract/black-screen.ts";
import type { Code } from "../../debugger/code.ts";

/** This is long enough for start-up code that waits for two vblanks to run twice. */
export const WATCHED_FRAMES = 10;
/** This exceeds any loop that counts as stuck. Without it, a runaway CPU would have a million instructions decoded. */
const MOST_DECODED = 8192;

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
    for (const [name, { read }] of Object.entries(code.instrumentation.registers))
      registers[name] = read(cpu);
    const visit = { instruction: code.running(cpu), count: 0, afterReturn: 0, registers: { ...registers } };
    visits.set(cpu.pc, visit);
    return visit;
  };
  let hasReturned = false;
  const watcher: Watcher = {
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
  await emulator.debug.watching(watcher, () => stepper.run(WATCHED_FRAMES));
  return activity;
}
