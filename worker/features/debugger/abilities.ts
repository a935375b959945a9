import type { Platform } from "../../platforms/contract/platform.ts";

export interface Abilities {
  instructionSet: string;
  registers: string[];
  /** These say whether it sees reads of memory, accesses to hardware registers, and the bank that code is in. */
  reads: boolean;
  hardware: boolean;
  banks: boolean;
  limitations: string[];
}

/** Derives the abilities from the instrumentation itself. Every instrumented core can step, trace and see writes. */
export async function abilitiesOf(platform: Platform): Promise<Abilities | undefined> {
  const { instrumentation } = (await platform.cpus[0].instrumentation?.()) ?? {};
  if (!instrumentation) return undefined;
  const { instructionSet, registers, loads, ports, bankKey, limitations = [] } = instrumentation;
  return {
    instructionSet,
    registers: Object.keys(registers),
    reads: loads.length > 0 || ports.some(({ on }) => on === "read"),
    hardware: ports.some(({ on }) => on === "write"),
    banks: bankKey !== undefined,
    limitations,
  };
}
