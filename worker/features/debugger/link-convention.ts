/**
 * Calls on the ARM, which keeps a return address in `lr`. Each mode has its own stack, so calls are told apart by
 * address.
 */
import type { Instrumentation, Stopped } from "../../cores/instrumentation/description.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";
import type { Call, Convention, CpuState } from "./call-tracker.ts";

const Vector = { SWI: 0x08, IRQ: 0x18 } as const;
/** An interrupt leaves `lr` this far past the instruction that it goes back to. */
const IRQ_LINK_OFFSET = 4;
/** These restore the status register too. */
const EXCEPTION_RETURN = /^(movs|subs)\w* pc,|^ldm.*pc\} ?\^/;
const LOADS_POINTER = /^(mov|ldr)\w* sp,/;
const THROUGH_LINK = /^(bx|mov pc,) lr$/;
/** Thumb's `pop {pc}` cannot go back to ARM code, so compilers pop into a register and jump through that. */
const [POP, FREE_ARGUMENTS, JUMP_THROUGH] = [/^pop .*?(\w+)\}/, /^add sp,/, /^bx (\w+)/];

interface LinkState extends CpuState {
  /** The instruction before, passing over one that only frees arguments on the way to a jump. */
  before?: Decoded | undefined;
}

const isTaken = ({ pc, length }: Decoded, to: number | undefined) => to !== pc + length && to !== pc;

function isReturn({ line, before }: LinkState): boolean {
  const register = before && JUMP_THROUGH.exec(line.text)?.[1];
  return line.flow === "return" || (register !== undefined && POP.exec(before?.text ?? "")?.[1] === register);
}

export class LinkConvention implements Convention {
  #firstPointer: number | undefined;

  constructor(private readonly registers: Instrumentation["registers"]) {}

  read(line: Decoded, cpu: Stopped, last: LinkState | undefined, calls: Call[]): LinkState {
    const pointer = this.registers.sp.read(cpu);
    const link = this.registers.lr?.read(cpu) ?? 0;
    this.#firstPointer ??= pointer;
    // Following may have begun while the pointer was borrowed, and then the routine's own stack is the new one.
    if (pointer < this.#firstPointer && calls.length === 0 && last && LOADS_POINTER.test(last.line.text))
      this.#firstPointer = pointer;
    const isPastPop = line.flow === "jump" && last && FREE_ARGUMENTS.test(last.line.text);
    return {
      line,
      depth: this.#firstPointer - pointer,
      link: link - (link & 1) - (line.pc === Vector.IRQ ? IRQ_LINK_OFFSET : 0),
      before: isPastPop ? last.before : last?.line,
    };
  }

  isInterrupt(_: CpuState, now: CpuState): boolean {
    return now.line.pc === Vector.IRQ;
  }

  /** This counts `mov lr, pc` before any jump as a call, and ignores an SWI that the core handles itself. */
  isCall({ line }: CpuState, now: CpuState): boolean {
    return now.link === line.pc + line.length && isTaken(line, now.line.pc);
  }

  stillOpen(calls: Call[], last: CpuState, now: CpuState, isInterrupted: boolean): number {
    const { line } = last;
    const to = isInterrupted ? now.link : now.line.pc;
    if (line.target !== undefined || line.flow === "call") return calls.length;
    const exception = calls.findLastIndex(
      ({ entry }) => entry.line.pc === Vector.IRQ || entry.line.pc === Vector.SWI,
    );
    if (EXCEPTION_RETURN.test(line.text)) {
      if (!isTaken(line, to)) return calls.length;
      // Following began in an exception, whose stack says nothing of the depth of the code that it returns to.
      if (exception < 0) this.#firstPointer = undefined;
      return exception;
    }
    const returned = calls.findLastIndex(({ entry }) => entry.link === to);
    if (returned > exception) return returned;
    if (isInterrupted || !isTaken(line, to) || !isReturn(last) || this.isCall(last, now)) return calls.length;
    // GCC's helpers for a `switch` return past the table that follows their call.
    if (
      THROUGH_LINK.test(line.text) &&
      calls.length - 1 > exception &&
      calls.at(-1)?.entry.depth === now.depth
    )
      return calls.length - 1;
    // Thumb code also uses `bl` as a long jump. Such a call ends with the routine that made it.
    const open = calls.findLastIndex(({ entry }, at) => at === exception || entry.depth <= now.depth) + 1;
    return open === 0 && now.depth <= 0 ? -1 : open;
  }
}
