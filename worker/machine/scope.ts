import { resolveAddress } from "../expressions/address.ts";
import type { Scope } from "../expressions/compile.ts";
import "../symbols/scoped-names.ts";
import { readVariable } from "../symbols/variables.ts";
import type { Timeline } from "../timeline/timeline.ts";

export type Named = Pick<Timeline, "emulator" | "frame" | "symbols">;

/** What an expression can name on a machine. */
export function scopeOf(machine: Named): Scope {
  const { symbols, emulator } = machine;
  return {
    memory: () => emulator.bus,
    names: () => ["frame", ...symbols.names()],
    addressOf: (name) => symbols.addressOf(name),
    lookup(name) {
      if (name === "frame") return () => machine.frame;
      const symbol = symbols.get(name);
      return symbol && (symbol.type ? () => readVariable(emulator.bus, symbol) : () => symbol.address);
    },
  };
}

export function addressOn({ symbols }: Pick<Named, "symbols">, address: number | string): number {
  return resolveAddress(address, symbols);
}
