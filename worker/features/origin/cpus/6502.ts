/** The data flow of the 6502, the 65C02, the HuC6280 and the 65816. */

import type { Stopped } from "../../../cores/instrumentation/description.ts";
import { CPUS } from "../../../formats/instructions/6502-opcodes.ts";
import type { Opcodes } from "../../../formats/instructions/opcodes.ts";
import { type Cell, IMPLIED, NONE } from "../../../platforms/contract/data-paths.ts";
import { type CpuFlowMaker, FIRST_REGISTER, readerOf } from "./flow.ts";
import {
  assign,
  combine,
  count,
  isSource,
  type Lanes,
  lanesOf,
  mixed,
  type Operation,
  shiftedOnce,
  swap,
} from "./lanes.ts";
import { bitsOf, SUM } from "./taps.ts";

/** Each has two cells, the low byte first. */
const [A, X, Y, D, DB, CARRY] = [0, 2, 4, 6, 8, 10].map((at) => FIRST_REGISTER + at) as Six;
type Six = [Cell, Cell, Cell, Cell, Cell, Cell];

const REGISTERS: Record<string, Cell> = { a: A, c: A, x: X, y: Y, d: D, b: DB };
const OPERATIONS: Record<string, Operation> = {
  and: "and",
  ora: "or",
  eor: "xor",
  adc: "add",
  sbc: "subtract",
};
/** Each of these undocumented instructions changes memory, and then works on A with the result. */
const PAIRS: Record<string, [string, string]> = {
  slo: ["asl", "ora"],
  rla: ["rol", "and"],
  sre: ["lsr", "eor"],
  rra: ["ror", "adc"],
  dcp: ["dec", "cmp"],
  isc: ["inc", "sbc"],
};
/** How the HuC6280's block moves find their nth source and destination. */
const [up, down, fixed, alternate] = [(n: number) => n, (n: number) => -n, () => 0, (n: number) => n & 1];
const BLOCK_MOVES: Record<string, [(n: number) => number, (n: number) => number]> = {
  tii: [up, up],
  tdd: [down, down],
  tin: [up, fixed],
  tia: [up, alternate],
  tai: [alternate, up],
};
/** These are the VDC's ports in the bank of hardware, wherever that is mapped. */
const VDC_PORTS: Record<string, number> = { st0: 0x1fe000, st1: 0x1fe002, st2: 0x1fe003 };
const Flag = { X: 0x10, M: 0x20, T: 0x20 } as const;
const SET = 0xf4;
/** Stands for the address of an operand that is in the instruction. */
const IMMEDIATE = -1;

export const flowOf6502: CpuFlowMaker = (flow, instrumentation) => {
  const { instructionSet } = instrumentation;
  const [isWide, isHudson] = [instructionSet === "65816", instructionSet === "huc6280"];
  const reader = (name: string) => readerOf(instrumentation, name);
  const [a, x, y, sp, p, d, db, e] = [
    reader("a"),
    reader("x"),
    reader("y"),
    reader("sp"),
    reader("p"),
    reader("d"),
    reader("db"),
    reader("e"),
  ];
  const busMask = isWide ? 0xffffff : 0xffff;
  let code: Uint8Array;
  let cpu: Stopped;

  const isNative = () => isWide && !e(cpu);
  const widthOf = (register: Cell) => {
    if (!isWide || register === DB) return 1;
    return register === D || (isNative() && !(p(cpu) & (register === A ? Flag.M : Flag.X))) ? 2 : 1;
  };
  const byte = (at: number) => code[at] as number;
  const word = (at: number) => byte(at) | (byte(at + 1) << 8);
  const direct = (offset: number) => {
    if (!isWide) return (isHudson ? 0x2000 : 0) + (offset & 0xff);
    const base = d(cpu);
    return (base + (e(cpu) && (base & 0xff) === 0 ? offset & 0xff : offset)) & 0xffff;
  };
  const onStack = (offset: number) => {
    const top = sp(cpu);
    return isNative() ? (top + offset) & 0xffff : (top & 0xff00) | ((top + offset) & 0xff);
  };
  const index = (register: Cell) => {
    flow.pointWith(register, widthOf(register));
    return register === X ? x(cpu) : y(cpu);
  };
  const pointer = (size: number, placeOf: (at: number) => number) => {
    let value = size === 2 ? db(cpu) << 16 : 0;
    for (let at = 0; at < size; at++) {
      flow.pointWith(flow.cellAt(placeOf(at)));
      value |= (flow.peek(placeOf(at)) ?? 0) << (8 * at);
    }
    return value;
  };

  /** Returns the function that finds the address of an operand, from its syntax. */
  function addressing(operand: string): () => number {
    const after = operand.endsWith(",y") ? Y : operand.endsWith(",x") ? X : NONE;
    const indexed = () => (after === NONE ? 0 : index(after));
    if (operand === "B,s") return () => onStack(byte(1));
    if (operand === "(B,s),y") return () => pointer(2, (at) => onStack(byte(1) + at)) + indexed();
    if (operand === "(Z,x)") return () => pointer(2, (at) => direct(byte(1) + x(cpu) + at));
    if (/^[([]Z/.test(operand)) {
      const size = operand[0] === "[" ? 3 : 2;
      return () => pointer(size, (at) => direct(byte(1) + at)) + indexed();
    }
    if (operand[0] === "Z") return () => direct(byte(1) + indexed());
    const isLong = operand[0] === "L";
    return () => {
      if (after !== NONE || !isWide) flow.pointWithOperand(1, 2);
      return word(1) + ((isLong ? byte(3) : db(cpu)) << 16) + indexed();
    };
  }

  const push = (...cells: Cell[]) => {
    for (const [at, cell] of cells.entries()) flow.push(onStack(-at), cell);
  };

  /** Shifts, counts or changes bits of a value, and returns the result. */
  function modify(name: string, lanes: Lanes): Lanes {
    if (name === "asl" || name === "lsr") return shiftedOnce(flow, lanes, name === "asl", CARRY, "zero");
    if (name === "rol" || name === "ror") return shiftedOnce(flow, lanes, name === "rol", CARRY, "carry");
    if (name === "inc" || name === "dec") return lanes.map((cell) => mixed(flow, cell, NONE, SUM));
    const [isByA, untouched] = [name[0] === "t", name[0] === "t" ? 0xff : ~(1 << Number(name[3]))];
    return lanes.map((cell, lane) =>
      mixed(flow, cell, isByA ? A + lane : NONE, bitsOf(untouched), bitsOf(0xff)),
    );
  }

  function modifyMemory(name: string, address: number): Cell[] {
    const lanes = widthOf(A) === 2 ? [0, 1] : [0];
    const result = modify(
      name,
      lanes.map((lane) => flow.load((address + lane) & busMask)),
    );
    for (const lane of lanes) flow.store((address + lane) & busMask, result[lane] as Cell);
    return result;
  }

  function arithmetic(name: string, lane: number, cell: Cell, value: number | undefined): void {
    const operation = OPERATIONS[name];
    if (!operation || name === "adc" || name === "sbc") flow.mix(CARRY, A + lane, cell);
    if (!operation) return;
    // After `set`, the HuC6280 works on the zero page at X in place of A.
    if (isHudson && p(cpu) & Flag.T && flow.peek(cpu.pc - 1) === SET && name !== "sbc") {
      const [address, to] = [direct(x(cpu)), flow.temporary()];
      combine(flow, operation, to, flow.cellAt(address), flow.peek(address), cell, value);
      flow.store(address, to);
    } else combine(flow, operation, A + lane, A + lane, (a(cpu) >> (8 * lane)) & 0xff, cell, value);
  }

  /** Describes an instruction that reads or writes its operand a byte at a time. */
  function byLanes(operand: string, register: Cell, each: (lane: number, address: number) => void) {
    const find = operand[0] === "#" ? undefined : addressing(operand);
    return () => {
      const address = find?.();
      for (let lane = 0, width = widthOf(register); lane < width; lane++)
        each(lane, address === undefined ? IMMEDIATE : (address + lane) & busMask);
    };
  }
  const fetch = (lane: number, address: number) =>
    address === IMMEDIATE ? flow.immediate(1 + lane) : flow.load(address);

  function withOperand(name: string, operand: string): (() => void) | undefined {
    const register = REGISTERS[name[2] as string] ?? A;
    const operation = OPERATIONS[name];
    if (/^ld[axy]/.test(name))
      return byLanes(operand, register, (lane, address) => flow.copy(register + lane, fetch(lane, address)));
    if (/^st[axyz]/.test(name))
      return byLanes(operand, register, (lane, address) =>
        flow.store(address, name === "stz" ? IMPLIED : register + lane),
      );
    if (/^(cmp|cp[xy])/.test(name))
      return byLanes(operand, register, (lane, address) =>
        flow.mix(CARRY, register + lane, address === IMMEDIATE ? NONE : flow.load(address)),
      );
    if (operation)
      return byLanes(operand, A, (lane, address) => {
        if (address !== IMMEDIATE) return arithmetic(name, lane, flow.load(address), flow.peek(address));
        const value = byte(1 + lane);
        arithmetic(name, lane, isSource(operation, value) ? flow.immediate(1 + lane) : NONE, value);
      });
    if (name === "bit" && operand[0] !== "#") return byLanes(operand, A, fetch);
    if (name === "lax" || name === "las")
      return byLanes(operand, A, (lane, address) => {
        flow.copy(A, fetch(lane, address));
        flow.copy(X, A);
      });
    if (/^(sax|sh[axy]|tas)/.test(name))
      return byLanes(operand, A, (_, address) => {
        const to = flow.temporary();
        flow.mix(to, name === "shy" ? Y : X, /sh[xy]/.test(name) ? NONE : A);
        flow.store(address, to);
      });
    if (/^(anc|alr|arr|ane)/.test(name)) return () => flow.mix(A, A, name === "ane" ? X : NONE);
    if (name === "axs") return () => flow.mix(X, X, A);
    const [change, then] = PAIRS[name] ?? [name];
    if (!/^(asl|lsr|ro[lr]|inc|dec|t[sr]b|[rs]mb)/.test(change)) return undefined;
    if (operand === "a")
      return () => assign(flow, lanesOf(A, widthOf(A)), modify(change, lanesOf(A, widthOf(A))));
    const find = addressing(operand);
    return () => {
      const [result = NONE] = modifyMemory(change, find() & busMask);
      if (then) arithmetic(then, 0, result, undefined);
    };
  }

  function withoutOperand(name: string): (() => void) | undefined {
    const [second, third] = [REGISTERS[name[1] as string], REGISTERS[name[2] as string]];
    const eachLane = (register: Cell, each: (lane: number) => void) => () => {
      // A transfer that names C moves all 16 bits of the accumulator.
      const width = /^t.?c/.test(name) ? 2 : widthOf(register);
      for (let lane = 0; lane < width; lane++) each(lane);
    };
    if (name === "php") return () => push(CARRY);
    if (name === "phk") return () => push(IMPLIED);
    if (name === "plp" || name === "rti") return () => flow.copy(CARRY, flow.cellAt(onStack(1)));
    if (name === "clc" || name === "sec" || name === "xce") return () => flow.copy(CARRY, IMPLIED);
    if (name === "xba") return () => swap(flow, [A], [A + 1]);
    if (third === undefined) return undefined;
    if (name.startsWith("ph")) return () => (widthOf(third) === 2 ? push(third + 1, third) : push(third));
    if (name.startsWith("pl"))
      return eachLane(third, (lane) => flow.copy(third + lane, flow.cellAt(onStack(1 + lane))));
    if (/^(in|de)[xy]/.test(name)) return () => count(flow, lanesOf(third, widthOf(third)));
    if (/^cl[axy]/.test(name)) return () => flow.copy(third, IMPLIED);
    if (/^s[ax][xy]/.test(name)) return () => swap(flow, [second as Cell], [third]);
    if (name[0] !== "t") return undefined;
    return eachLane(third, (lane) => flow.copy(third + lane, second === undefined ? IMPLIED : second + lane));
  }

  function describe(syntax: string): (() => void) | undefined {
    const [name = "", operand = ""] = syntax.split(" ");
    const [steps, port] = [BLOCK_MOVES[name], VDC_PORTS[name]];
    if (steps)
      return () => {
        for (let n = 0; n < (word(5) || 0x10000); n++)
          flow.store((word(3) + steps[1](n)) & 0xffff, flow.cellAt((word(1) + steps[0](n)) & 0xffff));
      };
    if (port) return () => flow.store(port, flow.immediate(1));
    if (name === "mvn" || name === "mvp")
      return () => {
        flow.store((byte(1) << 16) | y(cpu), flow.load((byte(2) << 16) | index(X)));
        count(flow, [A, X, Y]);
      };
    if (name === "tma") return () => flow.copy(A, IMPLIED);
    if (name === "pea") return () => push(flow.immediate(2), flow.immediate(1));
    if (name === "pei") return () => push(flow.cellAt(direct(byte(1) + 1)), flow.cellAt(direct(byte(1))));
    if (/^(jsr|bsr|per)/.test(name)) return () => push(IMPLIED, IMPLIED);
    if (name === "jsl") return () => push(IMPLIED, IMPLIED, IMPLIED);
    return operand ? withOperand(name, operand) : withoutOperand(name);
  }

  const table: Opcodes = CPUS[instructionSet as keyof typeof CPUS].opcodes;
  const effects = Array.from({ length: 256 }, (_, opcode) => describe(table[opcode] ?? "nop"));
  return {
    longest: isHudson ? 7 : isWide ? 4 : 3,
    run(bytes, stopped) {
      code = bytes;
      cpu = stopped;
      effects[bytes[0] as number]?.();
    },
    interrupted(stopped) {
      cpu = stopped;
      flow.copy(flow.cellAt(onStack(1)), CARRY);
    },
  };
};
