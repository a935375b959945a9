/** Finds the variables and the caller of a function that cc65 compiled. */
import type { Storage } from "../../../../base/expressions/c-types.ts";
import type { Cc65Place, Cc65Routine, CFrame } from "../../../../formats/debug-info/cc65/routine.ts";
import type { Block, Variable } from "../../../../formats/debug-info/routine.ts";
import type { Code } from "../../code.ts";
import type { Activation, FrameReader, Registers } from "../frame-reader.ts";
import { stackDepths } from "../stack-depth.ts";
import { NARROW, type Paths, pushedBy } from "./6502-paths.ts";
import { pathsOf, readPushed, stackPlus, widthsOf } from "./6502-unwind.ts";
import { cStackDepths, RETURNED } from "./depths.ts";
import { BANK_REGISTERS, registerBankIn } from "./registers.ts";

const CALL_LENGTH = 3;
const RETURN_ADDRESS_BYTES = 2;
/** The runtime's zeropage.s puts `sreg`, which holds the top half of a `long`, right after the stack pointer. */
const SREG_AFTER_POINTER = 2;

const missing = (why: string): Storage => ({ kind: "missing", why });
const NOT_DECLARED = "its declaration has not run yet";
const LEFT = "its function has already removed it from the stack";

/** Where the function's stack pointer was at its first instruction, and how many bytes it has pushed since. */
interface Stack {
  entry: number;
  depth: number;
}

class CFrameReader implements FrameReader<Cc65Place> {
  readonly #depths: Map<number, number>;
  readonly #cpuDepths: Map<number, number>;
  /** The variables of inner blocks, whose places come from the source alone, if the code contradicts those. */
  readonly #misplaced = new Set<Variable<Cc65Place>>();

  constructor(
    private readonly routine: Cc65Routine,
    private readonly frame: CFrame,
    private readonly code: Code,
    private readonly paths: Paths,
  ) {
    this.#depths = cStackDepths(code, paths, routine, frame);
    this.#cpuDepths = stackDepths(code, routine, { mode: NARROW, effectOf: pushedBy });
    for (const block of routine.body.blocks) this.#check(block);
  }

  #check(block: Block<Cc65Place>, isInWrongBlock = false): void {
    const { statements = [], pushed } = this.frame;
    const isIn = (offset: number, { spans }: Block<Cc65Place>) =>
      spans.some(({ start, end }) => offset >= start && offset < end);
    const own = statements.filter(
      ([offset]) => isIn(offset, block) && !block.blocks.some((inner) => isIn(offset, inner)),
    );
    const isWrong =
      isInWrongBlock ||
      own.some(([offset, bytes]) => (this.#depths.get(offset) ?? pushed + bytes) !== pushed + bytes);
    if (isWrong) for (const variable of block.variables) this.#misplaced.add(variable);
    for (const inner of block.blocks) this.#check(inner, isWrong);
  }

  #stackOf({ offset, isCalling, registers, atEntry }: Activation): Stack | undefined {
    const { cStack, cStackOnReturn } = registers;
    const before = this.#depths.get(isCalling ? offset - CALL_LENGTH : offset);
    const after = isCalling ? this.#depths.get(offset) : undefined;
    const sum = (pointer?: number, depth?: number) =>
      pointer === undefined || depth === undefined ? undefined : pointer + depth;
    const entry = atEntry?.cStack ?? sum(cStack, before) ?? sum(cStackOnReturn, after);
    if (entry === undefined) return undefined;
    const depth = before ?? entry - (cStack ?? cStackOnReturn ?? Number.NaN);
    return Number.isNaN(depth) ? undefined : { entry, depth };
  }

  locate(variable: Variable<Cc65Place>, activation: Activation): Storage {
    const { place, isArgument } = variable;
    if (place.kind === "unknown") return missing(place.why);
    if (place.kind === "static")
      return { kind: "memory", address: place.address, romOffset: place.romOffset };
    const at = activation.offset - (activation.isCalling ? CALL_LENGTH : 0);
    if (at < (place.from ?? 0)) return missing(NOT_DECLARED);
    const { pushed } = this.frame;
    if (place.kind === "stack" && place.offset === 0 && pushed > 0 && at === 0)
      return this.#passed(activation);
    if (this.#misplaced.has(variable)) return missing("the source and the code disagree about its place");
    if (isArgument && pushed === 0 && this.#depths.get(RETURNED) === 0)
      return missing("the optimiser gave it no place on the stack");
    const stack = this.#stackOf(activation);
    if (place.kind === "register") return this.#inBank(place, at, stack, activation);
    if (!stack) return missing("the place of its function's stack frame cannot be worked out here");
    const base = stack.entry - pushed;
    if (stack.depth < pushed - place.offset && place.kind === "stack")
      return missing(isArgument || this.#isLeaving(at) ? LEFT : NOT_DECLARED);
    if (place.kind === "stack") return { kind: "memory", address: base + place.offset };
    const count = this.#countOf(activation, stack);
    return count === undefined ? missing(LEFT) : { kind: "memory", address: base + count + place.offset };
  }

  /** A variadic function gets the count of its arguments' bytes in Y, and pushes it. */
  #countOf(
    { offset, isCalling, registers, memory }: Activation,
    stack: Stack | undefined,
  ): number | undefined {
    if (offset === (isCalling ? CALL_LENGTH : 0))
      return registers.y === undefined ? undefined : registers.y & 0xff;
    const address = stack && stack.depth > 0 ? stack.entry - 1 : Number.NaN;
    return memory.find(address) && memory.readByte(address);
  }

  #isLeaving(at: number): boolean {
    return this.routine.size - at <= 2 * CALL_LENGTH;
  }

  /** The last argument arrives in A, X and `sreg`. */
  #passed({ offset, registers: { a, x }, memory }: Activation): Storage {
    const sreg = (this.paths.zeroPage?.pointer ?? Number.NaN) + SREG_AFTER_POINTER;
    const top = [sreg, sreg + 1].map((address) => memory.find(address) && memory.readByte(address));
    const bytes = [a, x, ...top].slice(0, this.frame.pushed);
    if (bytes.includes(undefined)) return missing("it is still being put on the stack");
    return {
      kind: "bytes",
      bytes: Uint8Array.from(bytes as number[]),
      where: ["a", "a and x"][bytes.length - 1] ?? "a, x and sreg",
      registers:
        offset === 0 && bytes.length <= 2
          ? ["a", "x"].slice(0, bytes.length).map((name) => ({ name, shift: 0 }))
          : undefined,
    };
  }

  #inBank(
    { index, size }: { index: number; size: number },
    at: number,
    stack: Stack | undefined,
    { registers, isCalling, memory }: Activation,
  ): Storage {
    const saved = this.frame.saved.find((each) => each.index === index);
    if (at < this.routine.prologue) return missing("its function is still moving it to the register bank");
    if (saved && stack && stack.depth < this.frame.pushed - saved.offset)
      return missing(this.#isLeaving(at) ? LEFT : NOT_DECLARED);
    if (at >= (this.frame.restoresFrom ?? Number.POSITIVE_INFINITY))
      return missing("its function is giving the register bank back");
    const bytes = BANK_REGISTERS.slice(index, index + size).map((name) => registers[name]);
    if (bytes.includes(undefined)) return missing("the routine that it called keeps it somewhere unknown");
    const address = (this.paths.zeroPage?.registerBank ?? Number.NaN) + index;
    const isCurrent = !isCalling && bytes.every((byte, offset) => byte === memory.readByte(address + offset));
    return isCurrent
      ? { kind: "memory", address }
      : { kind: "bytes", bytes: Uint8Array.from(bytes as number[]), where: "regbank" };
  }

  unwind(activation: Activation) {
    const { offset, registers, memory } = activation;
    const depth = this.#cpuDepths.get(offset - (activation.isCalling ? CALL_LENGTH : 0));
    if (depth === undefined || registers.sp === undefined) return undefined;
    const top = stackPlus(this.code, registers.sp, depth);
    const pushed = readPushed(this.code, memory, top, RETURN_ADDRESS_BYTES);
    if (pushed === undefined) return undefined;
    const stack = this.#stackOf(activation);
    const popped = this.frame.isVariadic
      ? this.#countOf(activation, stack)
      : -(this.#depths.get(RETURNED) ?? Number.NaN);
    const onReturn = (stack?.entry ?? Number.NaN) + (popped ?? Number.NaN);
    return {
      // A call pushes the address of its own last byte.
      returnAddress: (this.routine.address & ~0xffff) | ((pushed + 1) & 0xffff),
      registers: {
        ...this.#callersBank(activation, stack),
        sp: stackPlus(this.code, top, RETURN_ADDRESS_BYTES),
        e: registers.e,
        widths: widthsOf(NARROW),
        // The caller may have called another function, which pushed these arguments and then jumped here.
        cStack: popped === 0 ? stack?.entry : undefined,
        cStackOnReturn: Number.isNaN(onReturn) ? undefined : onReturn,
      },
    };
  }

  #callersBank({ offset, isCalling, registers, memory }: Activation, stack: Stack | undefined): Registers {
    const bank = registerBankIn(registers);
    const at = offset - (isCalling ? CALL_LENGTH : 0);
    for (const { index, size, offset: slot, savedFrom } of at === 0 ? [] : this.frame.saved) {
      const isInPrologue = slot >= 0 && at < this.routine.prologue;
      const isOnStack = stack && stack.depth >= this.frame.pushed - slot;
      if (at < (savedFrom ?? 0) || (stack && !isOnStack)) continue;
      const isSure = stack && !isInPrologue;
      for (const [byte, name] of BANK_REGISTERS.slice(index, index + size).entries()) {
        const address = isSure ? stack.entry - this.frame.pushed + slot + byte : Number.NaN;
        bank[name] = memory.find(address) && memory.readByte(address);
      }
    }
    return bank;
  }
}

/** The caller of a `.proc` is found as that of any other assembly is, so it needs no reader. */
export function openCc65Frames(routine: Cc65Routine, code: Code): FrameReader<Cc65Place> | undefined {
  const paths = pathsOf(code);
  return paths && routine.frame && new CFrameReader(routine, routine.frame, code, paths);
}
