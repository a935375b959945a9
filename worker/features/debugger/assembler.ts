import type { Direction, Instrumentation } from "../../cores/instrumentation/description.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { type Assembler, loadAssembler } from "../../formats/assembler/assemble.ts";
import { identityOf } from "./identity.ts";

const DIRECTIONS: Direction[] = ["read", "write"];

/** An assembler for the main CPU that knows every name that a listing can show, and the console's mirrors. */
export async function assemblerOn(timeline: Timeline, instrumentation: Instrumentation): Promise<Assembler> {
  const assemble = await loadAssembler(instrumentation.instructionSet);
  const readPorts = new Map(
    Object.entries(instrumentation.readPortNames ?? {}).map(([address, name]) => [name, Number(address)]),
  );
  return (source, options) => {
    const { symbols, emulator } = timeline;
    const identity = (address: number, on: Direction) => identityOf(instrumentation, emulator, address, on);
    return assemble(source, {
      addressOf: (name) => symbols.addressOf(name) ?? readPorts.get(name) ?? symbols.types.constant(name),
      isConstant: (name) =>
        !readPorts.has(name) && (symbols.find(name) ?? { isConstant: true }).isConstant === true,
      bankOf(name) {
        const { address, romOffset } = symbols.find(name) ?? {};
        return romOffset === undefined
          ? undefined
          : emulator.platform.addressMap(emulator.rom).bankOf(romOffset, address);
      },
      names: () => [...symbols.names(), ...readPorts.keys(), ...symbols.types.constantNames()],
      isSameByte: (first, second) => DIRECTIONS.some((on) => identity(first, on) === identity(second, on)),
      ...options,
    });
  };
}
