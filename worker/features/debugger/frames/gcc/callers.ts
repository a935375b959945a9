/** Finds the caller of a function that GCC compiled, from its call frame information and its epilogue. */

import { asUnsigned } from "../../../../base/expressions/typed-value.ts";
import type { Bus } from "../../../../base/memory/bus.ts";
import type { DwarfRoutine, Saved } from "../../../../formats/debug-info/dwarf/routine.ts";
import type { Decoded } from "../../../../formats/instructions/instruction.ts";
import { decodeNear, followFlow, type StoredCode } from "../control-flow.ts";
import type { Activation, Registers } from "../frame-reader.ts";
import { ARM, applyEffect, type GccCpu } from "./cpus.ts";
import { findWayOut, type WayOut } from "./epilogue.ts";

const THUMB_CALL_LENGTH = 4;

export interface Caller {
  /** DWARF's CFA, which is the stack pointer just before the call. */
  frameAddress: number;
  returnAddress: number | undefined;
  registers: Registers;
  /** How much of the function's frame is left. Its variables go first, and then the registers that it saved. */
  left: "all" | "saved registers" | "less";
}

export function bytesAt(
  memory: Bus,
  { addressMask }: GccCpu,
  address: number,
  length: number,
): number[] | undefined {
  const addresses = Array.from({ length }, (_, at) => ((address + at) & addressMask) >>> 0);
  return addresses.every((each) => memory.find(each))
    ? addresses.map((each) => memory.readByte(each))
    : undefined;
}

export class DwarfCallers {
  /** By offset. */
  readonly #waysOut = new Map<number, WayOut | undefined>();
  #isHandler: boolean | undefined;

  constructor(
    private readonly routine: DwarfRoutine,
    private readonly code: StoredCode,
    private readonly cpu: GccCpu,
  ) {}

  /** GCC describes a 68000's interrupt handler as if it had been called, which gives a wrong return address. */
  get isInterruptHandler(): boolean {
    const { routine, code, cpu } = this;
    this.#isHandler ??=
      cpu !== ARM &&
      [...followFlow(code, routine, { entry: 0, step: () => 0, merge: () => 0 }).values()].some(
        ({ line }) => line.text === "rte",
      );
    return this.#isHandler;
  }

  find(activation: Activation): Caller | undefined {
    const { isCalling, registers } = activation;
    const { cpu } = this;
    const recorded = this.#recorded(activation);
    if (isCalling || (cpu === ARM && !cpu.isThumb(registers))) return recorded;
    const stackPointer = registers[cpu.stackPointer] ?? 0;
    if (this.#isAtCallThroughPointer(activation))
      return { frameAddress: stackPointer, returnAddress: registers.lr, registers, left: "less" };

    const way = this.wayOut(activation);
    const after = { ...registers };
    for (const effect of way?.effects ?? [])
      applyEffect(effect, after, cpu, (address) => this.#wordAt(activation, address));
    const frameAddress = after[cpu.stackPointer];
    if (!way || frameAddress === undefined || frameAddress === recorded?.frameAddress) return recorded;
    if (way.target) {
      const into = ((after[way.target] ?? 0) & cpu.addressMask) - this.routine.address;
      if (after[way.target] === undefined || (into > 0 && into < this.routine.size)) return recorded;
    }
    const savedBytes = Math.max(0, ...(this.#rowAt(activation)?.[3] ?? []).map(([, at]) => -(at ?? 0)));
    const left = (frameAddress - stackPointer) >>> 0 >= savedBytes ? "saved registers" : "less";
    return { frameAddress, returnAddress: after[way.through], registers: after, left };
  }

  wayOut({ offset }: Activation): WayOut | undefined {
    if (!this.#waysOut.has(offset))
      this.#waysOut.set(
        offset,
        findWayOut(this.routine.address + offset, (pc) => this.#decode(pc), this.cpu),
      );
    return this.#waysOut.get(offset);
  }

  /** A call can be a function's last instruction, so a caller is looked up by the last byte of its call. */
  #rowAt({ offset, isCalling }: Activation) {
    return this.routine.frames?.rows.findLast(([start]) => start <= offset - Number(isCalling));
  }

  #recorded(activation: Activation): Caller | undefined {
    const { names } = this.cpu;
    const [, register = -1, offset = 0, saved = []] = this.#rowAt(activation) ?? [];
    const now = (number: number | undefined) => activation.registers[names[number ?? -1] ?? ""];
    const base = now(register);
    if (base === undefined) return undefined;
    const frameAddress = (base + offset) >>> 0;
    const before = (number: number) => {
      if (this.#isOnItsWayToStack(number, saved)) return undefined;
      const [, at, inRegister] = saved.find(([each]) => each === number) ?? [number, null, number];
      return typeof at === "number" ? this.#wordAt(activation, frameAddress + at) : now(inRegister);
    };
    return {
      frameAddress,
      returnAddress: before(this.routine.frames?.returnColumn ?? -1),
      registers: Object.fromEntries(names.map((name, number) => [name, before(number)])),
      left: "all",
    };
  }

  /** Thumb pushes r8 to r11 by way of other registers. GCC does not record that, and may reuse one before the push. */
  #isOnItsWayToStack(number: number, saved: Saved[]): boolean {
    const isIn = (rules: Saved[]) => rules.some(([each]) => each === number);
    const atEnd = this.routine.frames?.rows.at(-1)?.[3] ?? [];
    return this.cpu === ARM && number >= 8 && number <= 11 && saved.length > 0 && !isIn(saved) && isIn(atEnd);
  }

  /** Thumb calls through a pointer by calling a lone `bx`, which GCC puts at the end of the calling function. */
  #isAtCallThroughPointer({ offset, registers: { lr = 0 } }: Activation): boolean {
    const pc = this.routine.address + offset;
    const call = this.#decode(lr - 1 - THUMB_CALL_LENGTH);
    return offset > 0 && call?.target === pc && Boolean(this.#decode(pc)?.text.startsWith("bx r"));
  }

  #decode(pc: number): Decoded | undefined {
    const { routine, code, cpu } = this;
    const isInside = pc >= routine.address && pc < routine.address + routine.size;
    return isInside ? decodeNear(code, routine, pc, { thumb: cpu === ARM }) : undefined;
  }

  #wordAt({ memory }: Activation, address: number): number | undefined {
    const bytes = bytesAt(memory, this.cpu, address, 4);
    return bytes && Number(asUnsigned(bytes, memory));
  }
}
