/** Reads the variables and the caller of a function that DWARF describes. */
import type { Storage } from "../../../../base/expressions/c-types.ts";
import { sizeOf } from "../../../../base/expressions/type-names.ts";
import { formatAddress } from "../../../../base/hex.ts";
import { Op } from "../../../../formats/debug-info/dwarf/constants.ts";
import {
  evaluate,
  type Frame,
  NoValue,
  OPTIMISED_OUT,
} from "../../../../formats/debug-info/dwarf/evaluate.ts";
import { gather } from "../../../../formats/debug-info/dwarf/pieces.ts";
import type { DwarfPlace, DwarfRoutine, Expression } from "../../../../formats/debug-info/dwarf/routine.ts";
import type { Variable } from "../../../../formats/debug-info/routine.ts";
import { decodeNear } from "../control-flow.ts";
import type { Activation, OpenFrameReader } from "../frame-reader.ts";
import { bytesAt, type Caller, DwarfCallers } from "./callers.ts";
import { ARM, type GccCpu, MOTOROLA } from "./cpus.ts";
import { lateStores } from "./late-stores.ts";

const LARGEST_SEARCHED = 2 ** 17;
const THUMB_FRAME_POINTER = "r7";
const ONE_CONSTANT = "GCC records only this constant for it, so it may differ before the line that sets that";
const Why = {
  RETURNING: "its function is returning",
  STARTING: "its function has not set up its frame yet",
  LATE: "the optimiser has put off storing it",
  REUSED: "its function is reusing its place for a tail call",
  WITHOUT_POINTER:
    "GCC records its place wrongly in 68000 code that is built without -fno-omit-frame-pointer",
  WITH_POINTER: "GCC records its place wrongly in Thumb code that has a frame pointer",
  NO_FRAME: "its function's frame cannot be found",
};

function known<Value>(value: Value | undefined, why: string): Value {
  if (value === undefined) throw new NoValue(why);
  return value;
}

/** In a caller, the last byte of the call is where the compiler says what lasts through that call. */
function expressionAt(place: DwarfPlace, { offset, isCalling, view = Infinity }: Activation): Expression {
  if ("always" in place) return place.always;
  const hasReached = (at: number, atView: number) =>
    at < offset || (!isCalling && at === offset && atView <= view);
  const found = place.during.find(
    ([start, startView, end, endView]) => hasReached(start, startView) && !hasReached(end, endView),
  );
  return found?.[4] ?? [];
}

/**
 * What GCC's variable tracking says of the stack is wrong in 68000 code that has no frame pointer, and in Thumb code
 * that has one. Only the place in which an argument arrived, which is first in its list, does not come from there.
 */
function isTrackedOnStack({ place, isArgument }: Variable<DwarfPlace>, expression: Expression): boolean {
  if ("always" in place || !expression.some(([code]) => code === Op.FBREG)) return false;
  const [start, , , , arrival] = place.during[0] ?? [];
  return !(isArgument && start === 0 && expression.length === 1 && `${expression}` === `${arrival}`);
}

/** What an expression can ask of one call. */
class CallFrame implements Frame {
  readonly endian: Frame["endian"];
  #caller: [Caller | undefined] | undefined;

  constructor(
    private readonly routine: DwarfRoutine,
    private readonly cpu: GccCpu,
    private readonly callers: DwarfCallers,
    private readonly activation: Activation,
    /** Throws `NoValue` for bytes that are not yet what the compiler says they are. */
    private readonly check: (address: number, length: number) => void,
  ) {
    this.endian = activation.memory.endian;
  }

  register(number: number): number {
    if (this.#findCaller()?.left === "less") throw new NoValue(Why.RETURNING);
    const name = this.#nameOf(number);
    return known(this.activation.registers[name], `it was in ${name}, which the call did not preserve`);
  }

  registerAtEntry(number: number): number {
    const value = this.activation.atEntry?.[this.#nameOf(number)];
    return known(value, `${OPTIMISED_OUT}, and the start of this call was not replayed`);
  }

  read(address: number, length: number): number[] {
    this.check(address, length);
    const bytes = bytesAt(this.activation.memory, this.cpu, address, length);
    return known(bytes, `it depends on ${formatAddress(address)}, which cannot be read`);
  }

  address(): number {
    return known(this.#findCaller(), Why.NO_FRAME).frameAddress;
  }

  base(): number {
    if ((this.#findCaller()?.left ?? "all") !== "all") throw new NoValue(Why.RETURNING);
    const expression = expressionAt(known(this.routine.frameBase, Why.NO_FRAME), this.activation);
    if (expression.some(([code]) => code === Op.FBREG)) throw new NoValue(Why.NO_FRAME);
    const base = evaluate(expression, this);
    if (base.kind === "register") return this.register(base.number);
    return known(base.kind === "memory" ? base.address : undefined, Why.NO_FRAME);
  }

  #nameOf(number: number): string {
    return known(this.cpu.names[number], "it is in a register that this CPU does not have");
  }

  #findCaller(): Caller | undefined {
    this.#caller ??= [this.callers.find(this.activation)];
    return this.#caller[0];
  }
}

const onBus = (address: number, { addressMask }: GccCpu) => (address & addressMask) >>> 0;

function storageOf(found: ReturnType<typeof gather>, cpu: GccCpu, doubt?: string): Storage {
  if (found.kind === "memory") return { kind: "memory", address: onBus(found.address, cpu) };
  const { bytes, gaps, from } = found;
  const places = from.map((location) =>
    location.kind === "register"
      ? cpu.names[location.number]
      : location.kind === "memory"
        ? "memory"
        : "no one place",
  );
  const where = [...new Set(places)].join(" and ");
  const held = found.registers.flatMap(({ number, shift, isTop }) => ({
    name: cpu.names[number] as string,
    shift,
    isExtended: isTop,
  }));
  const registers = held.length === bytes.length ? held : undefined;
  return { kind: "bytes", bytes, where, doubt, gaps: gaps.some(Boolean) ? gaps : undefined, registers };
}

export const openDwarfReader: OpenFrameReader<DwarfRoutine, DwarfPlace> = (routine, code) => {
  const cpu = code.instrumentation.instructionSet === "arm" ? ARM : MOTOROLA;
  const callers = new DwarfCallers(routine, code, cpu);
  const hasThumbFrame = routine.frames?.rows.some(
    ([, register]) => cpu.names[register] === THUMB_FRAME_POINTER,
  );
  const trackingFault = cpu === MOTOROLA ? Why.WITHOUT_POINTER : hasThumbFrame && Why.WITH_POINTER;
  let jumpTargets: Set<number | undefined> | undefined;

  function checkStored(activation: Activation, address: number, length: number): void {
    const stores = cpu === ARM && !activation.isCalling ? lateStores(code, routine, activation) : [];
    if (stores.some((store) => store.address < address + length && address < store.address + store.size))
      throw new NoValue(Why.LATE);
  }

  /** It decodes at every even address, so that no table of a `switch` hides code. A false target only hides a value. */
  function isJumpTarget({ offset, registers }: Activation): boolean {
    if (routine.size > LARGEST_SEARCHED) return true;
    const mode = { thumb: cpu.isThumb(registers) };
    jumpTargets ??= new Set(
      Array.from({ length: routine.size / 2 }, (_, at) =>
        decodeNear(code, routine, routine.address + 2 * at, mode),
      )
        .filter(({ flow }) => flow === "jump" || flow === "branch")
        .map(({ target }) => target),
    );
    return jumpTargets.has(routine.address + offset);
  }

  function locate(variable: Variable<DwarfPlace>, activation: Activation): Storage {
    const { offset, isCalling, view, registers } = activation;
    const expression = expressionAt(variable.place, activation);
    if (trackingFault && isTrackedOnStack(variable, expression)) throw new NoValue(trackingFault);
    const frame = new CallFrame(routine, cpu, callers, activation, (...bytes) =>
      checkStored(activation, ...bytes),
    );
    const size = sizeOf({ table: routine.types, id: variable.type }) ?? 0;
    const found = gather(expression, size, frame);
    const isStatic = !expression.some(([code]) => code === Op.FBREG || code === Op.BREGX || code === Op.REGX);
    if (isStatic) return storageOf(found, cpu, "mayChange" in variable.place ? ONE_CONSTANT : undefined);
    // A statement with no code can lie just before a label. What holds for it does not hold after a jump there.
    const isOfEarlierView =
      `${expression}` !== `${expressionAt(variable.place, { ...activation, view: undefined })}`;
    if (isOfEarlierView && isJumpTarget(activation)) throw new NoValue(OPTIMISED_OUT);

    const isInFrame = found.kind === "memory" && expression.length === 1 && expression[0]?.[0] === Op.FBREG;
    const isBelow = (limit = 0) => isInFrame && ((found.address - limit) | 0) < 0;
    const isPassedOnStack = isInFrame && !isBelow(frame.address());
    // Unoptimised code gives one place for the whole function, which only the end of its prologue makes true.
    const isUnset = "always" in variable.place && offset < routine.prologue && !isPassedOnStack;
    if (isUnset || isBelow(registers[cpu.stackPointer])) throw new NoValue(Why.STARTING);
    if (isPassedOnStack && !isCalling && view === undefined && callers.wayOut(activation)?.isTailCall)
      throw new NoValue(Why.REUSED);
    if (found.kind === "memory") checkStored(activation, found.address, size);
    return storageOf(found, cpu);
  }

  return {
    locate(variable, activation) {
      try {
        return locate(variable, activation);
      } catch (error) {
        if (!(error instanceof NoValue)) throw error;
        return { kind: "missing", why: error.message };
      }
    },
    unwind(activation) {
      const caller = callers.isInterruptHandler ? undefined : callers.find(activation);
      if (caller?.returnAddress === undefined) return undefined;
      const { frameAddress } = caller;
      const preserved = Object.fromEntries(cpu.preserved.map((name) => [name, caller.registers[name]]));
      return {
        // Bit 0 only says that the caller is Thumb code.
        returnAddress: onBus(caller.returnAddress & ~1, cpu),
        registers: { ...preserved, sp: onBus(frameAddress, cpu), [cpu.stackPointer]: frameAddress },
      };
    },
  };
};
