import type { Platform } from "../../platforms/contract/platform.ts";

export interface Abilities {
  instructionSet: string;
  registers: string[];
  /** Reads of memory, accesses to hardware registers, and which bank code is in. */
  reads: boolean;
  hardware: boolean;
  banks: boolean;
  limitations: string[];
}

/** From the description that the debugger itself runs on. Stepping, writes and all that follows code need only an instruction site. */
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
