/** Sets a local variable that the running function keeps in registers. */
import type { Named } from "../../../engine/timeline/scope.ts";
import { readRegisters } from "../code.ts";
import type { Debugger } from "../debugger.ts";
import type { StackFrame } from "./locals.ts";

export function registerSetter(
  debug: Debugger,
  { locals = [] }: StackFrame,
): NonNullable<Named["setRegisters"]> {
  return (places, bytes, isNegative) => {
    const before = readRegisters(debug.code.instrumentation, debug.cpu());
    const registers: Record<string, number> = {};
    for (const [at, { name, shift, isExtended }] of places.entries()) {
      const [mask, sign] = isExtended ? [-1, isNegative ? ~0xff : 0] : [0xff, 0];
      const kept = (registers[name] ?? before[name] ?? 0) & ~(mask << shift);
      registers[name] = (kept | (((bytes[at] as number) | sign) << shift)) >>> 0;
    }
    const affected = locals.filter(({ locate }) => {
      const storage = locate();
      const own = (storage.kind === "bytes" && storage.registers) || [];
      return own.some((byte) => places.some(({ name, shift }) => name === byte.name && shift === byte.shift));
    });
    debug.timeline.apply({ kind: "inside", instruction: debug.here.instruction, registers });
    debug.cpu();
    return { registers, locals: affected.map(({ name }) => name) };
  };
}
