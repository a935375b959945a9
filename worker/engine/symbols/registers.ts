/** Gives the console's hardware registers names that need no symbol file. */

import type { Label } from "../../formats/symbols/symbol-file.ts";
import type { Platform } from "../../platforms/contract/platform.ts";

export interface Register extends Label {
  isRegister?: boolean | undefined;
  /** The value that the source gave this name, if that is the register's offset and not its address. */
  offset?: number | undefined;
}

export async function registersOf({ cpus: [cpu] }: Platform): Promise<Register[]> {
  const names = (await cpu.instrumentation?.())?.instrumentation.portNames ?? {};
  return Object.entries(names).map(([key, name]) => {
    const address = Number(key);
    const isHalfword = cpu.addressBits === 32 && address % 2 === 0 && !names[address + 1];
    return { name, address, kind: "data", type: isHalfword ? "u16" : "u8", isRegister: true };
  });
}

/**
 * Whether a symbol that has a register's name means that register. Its value can be the address, or an offset in a
 * page, as in the Game Boy's `LCDC = $40`. An offset of 0 is more likely a count, as in `P1 = 0`.
 */
export function standsFor(register: Register, { address, kind }: Label): boolean {
  const base = register.address - address;
  return (
    kind === undefined && (base === 0 || (address > 0 && address < 0x400 && base > 0 && base % 0x100 === 0))
  );
}
