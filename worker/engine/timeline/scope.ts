import type { RegisterByte } from "../../base/expressions/c-types.ts";
import type { Scope } from "../../base/expressions/compile.ts";
import type { Located, NamedMachine } from "../symbols/symbol-scope.ts";
import type { Timeline } from "./timeline.ts";

export type Named = Pick<Timeline, "emulator" | "frame" | "symbols"> &
  Pick<NamedMachine, "locals"> & {
    /** Given with the locals of the function that is running. It returns the registers that it set, and the locals in them. */
    setRegisters?:
      | undefined
      | ((
          places: RegisterByte[],
          bytes: Uint8Array,
          isNegative: boolean,
        ) => { registers: Record<string, number>; locals: string[] });
  };

/**
 * Returns what an expression can name on a machine. The symbol table does the work, which keeps it out of the page's
 * first load.
 */
export function scopeOf(machine: Named): Scope {
  return machine.symbols.scopeOn(machine);
}

export function addressOn(machine: Named, address: number | string): number {
  return (
    machine.symbols.source.startOf(address)?.address ?? machine.symbols.scopeOn(machine).resolve(address)
  );
}

/** Gives what an address names, as well as its number. */
export function locateOn(machine: Named, address: number | string): Located {
  const line = machine.symbols.source.startOf(address);
  return line
    ? { address: line.address, romOffset: line.romOffset }
    : machine.symbols.scopeOn(machine).locate(address);
}
