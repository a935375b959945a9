/** Finds the caller of any code in a program from ld65: assembly, and the routines of cc65's runtime. */
import type { Bus } from "../../../../base/memory/bus.ts";
import type { Cc65Program } from "../../../../formats/debug-info/cc65/routine.ts";
import type { Decoded, Mode } from "../../../../formats/instructions/instruction.ts";
import type { Code } from "../../code.ts";
import type { Registers } from "../frame-reader.ts";
import { Paths, programOf } from "./6502-paths.ts";
import { withPointer } from "./6502-values.ts";
import { registerBankIn } from "./registers.ts";

const Flag = { CARRY: 0x01, ZERO: 0x02, SHORT_INDEX: 0x10, SHORT_A: 0x20 } as const;

const known = new WeakMap<Code, { program: Cc65Program; paths: Paths }>();

export function pathsOf(code: Code): Paths | undefined {
  const program = programOf(code);
  if (program && known.get(code)?.program !== program)
    known.set(code, { program, paths: new Paths(code, program) });
  return program && known.get(code)?.paths;
}

/** Only the 65816's stack can leave its page. */
export function stackPlus(code: Code, sp: number, bytes: number): number {
  return code.instrumentation.instructionSet === "65816" ? sp + bytes : (sp & ~0xff) | ((sp + bytes) & 0xff);
}

/** Reads a number that was pushed, whose lowest byte is just above `sp`. */
export function readPushed(code: Code, memory: Bus, sp: number, length: number): number | undefined {
  const addresses = Array.from({ length }, (_, index) => stackPlus(code, sp, index + 1));
  if (!addresses.every((address) => memory.find(address))) return undefined;
  return addresses.reduceRight((value, address) => value * 256 + memory.readByte(address), 0);
}

/** `widths` holds the 65816's flags M and X where the others are not known. */
function modeOf(code: Code, { p, e, widths }: Registers): Mode | undefined {
  if (code.instrumentation.instructionSet !== "65816") return {};
  const flags = e ? Flag.SHORT_A | Flag.SHORT_INDEX : (p ?? widths);
  if (flags === undefined) return undefined;
  return { shortA: (flags & Flag.SHORT_A) !== 0, shortIndex: (flags & Flag.SHORT_INDEX) !== 0 };
}

export function widthsOf({ shortA, shortIndex }: Mode): number {
  return (shortA ? Flag.SHORT_A : 0) | (shortIndex ? Flag.SHORT_INDEX : 0);
}

export interface Caller {
  returnAddress: number;
  /**
   * The code that was called may have been entered anywhere, so only the C stack's pointer after its return is known.
   * That is given as `cStackOnReturn`.
   */
  registers: Registers;
  /** Set if the code is an interrupt's handler. The registers are then those at `returnAddress`. */
  isInterrupt: boolean;
}

/** `at` is the next instruction or, with `isCalling`, the call that has not returned. */
export function unwind6502(
  code: Code,
  at: Decoded,
  { isCalling, registers, memory }: { isCalling: boolean; registers: Registers; memory: Bus },
): Caller | undefined {
  const { sp, p, a, x, y, cStack, cStackOnReturn } = registers;
  const [paths, mode] = [pathsOf(code), modeOf(code, registers)];
  if (!paths || !mode || sp === undefined) return undefined;
  const skipped = isCalling && (cStackOnReturn !== undefined || cStack === undefined) ? at.length : 0;
  const start = code.decodeStored(
    at.pc + skipped,
    at.romOffset === undefined ? undefined : at.romOffset + skipped,
    mode,
  );
  const flags = p === undefined ? {} : { carry: (p & Flag.CARRY) !== 0, isZero: (p & Flag.ZERO) !== 0 };
  const [lowA, lowX, lowY] = [a, x, y].map((value) => (value === undefined ? undefined : value & 0xff));
  const values = skipped
    ? withPointer({}, cStackOnReturn)
    : withPointer({ a: lowA, x: lowX, y: lowY, ...flags }, cStack);
  const ending = paths.endingFrom(start, values);
  if (!ending) return undefined;

  const isInterrupt = ending.by === "rti";
  const isNative = code.instrumentation.instructionSet === "65816" && !registers.e;
  const length = ending.by === "rtl" || (isInterrupt && isNative) ? 3 : 2;
  const top = stackPlus(code, sp, ending.pulled + Number(isInterrupt));
  const pushed = readPushed(code, memory, top, length);
  if (pushed === undefined) return undefined;
  const bank = length === 3 ? pushed & ~0xffff : at.pc & ~0xffff;
  return {
    // A call pushes the address of its own last byte.
    returnAddress: bank | ((pushed + Number(!isInterrupt)) & 0xffff),
    isInterrupt,
    registers: {
      ...(!ending.changesRegisterBank && registerBankIn(registers)),
      sp: stackPlus(code, top, length),
      e: registers.e,
      ...(isInterrupt
        ? { cStack: ending.pointer, p: memory.readByte(top) }
        : { cStackOnReturn: ending.pointer, widths: widthsOf(ending.mode) }),
    },
  };
}
