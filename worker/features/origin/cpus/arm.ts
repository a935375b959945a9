/** The data flow of the ARM7TDMI, in its ARM and Thumb states. The flags are not followed. */

import type { Stopped } from "../../../cores/instrumentation/description.ts";
import { type Cell, IMPLIED, NONE } from "../../../platforms/contract/data-paths.ts";
import { bitsSetIn, type CpuFlowMaker, FIRST_REGISTER, readerOf } from "./flow.ts";
import {
  assign,
  blended,
  combined,
  count,
  extended,
  isSource,
  kept,
  type Lanes,
  lanesOf,
  mixed,
  type Operand,
  type Operation,
  shifted,
  signOf,
  ZEROS,
} from "./lanes.ts";
import { bitsOf, SUM } from "./taps.ts";

const [SP, LR, PC] = [13, 14, 15];
const ALWAYS = 14;
const THUMB_BIT = 0x20;
/** The IRQ and supervisor modes each have an SP and an LR of their own, whose cells follow those of the others. */
const BANK_OFFSETS: Record<number, number> = { 18: 3, 19: 5 };
const REGISTERS = Array.from({ length: 20 }, (_, at) =>
  at === PC ? ZEROS : lanesOf(FIRST_REGISTER + 4 * at, 4),
);

/** The operations of data processing, by their number. The four that only set flags have none. */
const Op = {
  AND: 0,
  EOR: 1,
  SUB: 2,
  RSB: 3,
  ADD: 4,
  ADC: 5,
  SBC: 6,
  RSC: 7,
  CMP: 10,
  ORR: 12,
  MOV: 13,
  BIC: 14,
  MVN: 15,
};
const OPERATIONS: Record<number, Operation> = {
  [Op.AND]: "and",
  [Op.EOR]: "xor",
  [Op.SUB]: "subtract",
  [Op.RSB]: "subtract",
  [Op.ADD]: "add",
  [Op.ADC]: "add",
  [Op.SBC]: "subtract",
  [Op.RSC]: "subtract",
  [Op.ORR]: "or",
  [Op.BIC]: "and",
};
const Shift = { LSL: 0, LSR: 1, ASR: 2, ROR: 3 } as const;
/** Thumb's operations on two registers that shift, by their number. */
const THUMB_SHIFTS: Record<number, number> = { 2: Shift.LSL, 3: Shift.LSR, 4: Shift.ASR, 7: Shift.ROR };

function holds(condition: number, status: number): boolean {
  const [n, z, c, v] = [status >>> 31, (status >> 30) & 1, (status >> 29) & 1, (status >> 28) & 1];
  const tests = [z, c, n, v, c & ~z, ~(n ^ v), ~z & ~(n ^ v), 1];
  return ((tests[condition >> 1] as number) & 1) !== (condition & 1);
}

export const flowOfArm: CpuFlowMaker = (flow, instrumentation) => {
  const readers = Array.from({ length: PC }, (_, at) =>
    readerOf(instrumentation, ["sp", "lr"][at - SP] ?? `r${at}`),
  );
  const readStatus = readerOf(instrumentation, "cpsr");
  let cpu: Stopped;
  let status = 0;

  const numberIn = (number: number) =>
    number === PC
      ? cpu.pc + (status & THUMB_BIT ? 4 : 8)
      : (readers[number] as (cpu: Stopped) => number)(cpu);
  const registerOf = (number: number) =>
    REGISTERS[number === SP || number === LR ? number + (BANK_OFFSETS[status & 0x1f] ?? 0) : number] as Lanes;
  const operandOf = (number: number): Operand => ({ lanes: registerOf(number), value: numberIn(number) });
  /** The stack pointer's value is never data. */
  const set = (number: number, lanes: Lanes) =>
    number !== PC && number !== SP && assign(flow, registerOf(number), lanes);
  const pointWith = (number: number) =>
    number !== PC && number !== SP && flow.pointWith(registerOf(number)[0] as Cell, 4);

  function shiftedBy(operand: Operand, kind: number, bits: number): Operand {
    if (bits === 0) return operand;
    const { lanes, value = 0 } = operand;
    if (kind === Shift.ROR)
      return { lanes: shifted(flow, lanes, -bits), value: (value >>> bits) | (value << -bits) };
    if (kind === Shift.ASR)
      return { lanes: shifted(flow, lanes, -bits, signOf(flow, lanes)), value: value >> Math.min(bits, 31) };
    const isLeft = kind === Shift.LSL;
    return {
      lanes: shifted(flow, lanes, isLeft ? bits : -bits, IMPLIED),
      value: bits >= 32 ? 0 : isLeft ? value << bits : value >>> bits,
    };
  }

  /** In an instruction, a right shift by 0 means one by 32, and a rotation by 0 means one by 1 through the carry. */
  function shiftedByField(number: number, kind: number, bits: number): Operand {
    if (bits > 0 || kind === Shift.LSL) return shiftedBy(operandOf(number), kind, bits);
    if (kind !== Shift.ROR) return shiftedBy(operandOf(number), kind, 32);
    const { lanes, value = 0 } = shiftedBy(operandOf(number), Shift.LSR, 1);
    return { lanes, value: value | ((status << 2) & (1 << 31)) };
  }

  /** Describes an operand that is the low byte of the instruction, rotated right. */
  function immediate(op: number, byte: number, rotation = 0): Operand {
    const operation = OPERATIONS[op];
    const value = (byte >>> rotation) | (byte << -rotation);
    if (operation && !isSource(operation, byte)) return { lanes: [NONE, NONE, NONE, NONE], value };
    const lanes = shifted(flow, [flow.immediate(0), IMPLIED, IMPLIED, IMPLIED], -rotation);
    return { lanes: operation ? lanes.map((cell) => (cell === IMPLIED ? NONE : cell)) : lanes, value };
  }

  const inverted = ({ lanes }: Operand) =>
    lanes.map((cell) => (cell === NONE ? NONE : mixed(flow, cell, NONE, bitsOf(0xff))));

  function process(op: number, to: number, from: number, second: Operand): void {
    const operation = OPERATIONS[op];
    if (to === PC || to === SP || op >> 2 === 2) return;
    if (op === Op.MOV) set(to, second.lanes);
    else if (op === Op.MVN) set(to, inverted(second));
    else if (op === Op.BIC)
      set(
        to,
        combined(flow, "and", operandOf(from), { lanes: inverted(second), value: ~(second.value ?? 0) }),
      );
    else if (op === Op.RSB || op === Op.RSC) set(to, combined(flow, "subtract", second, operandOf(from)));
    else if (operation)
      set(to, combined(flow, operation, from === SP ? operandOf(PC) : operandOf(from), second));
  }

  function load(address: number, size: number): Lanes {
    const start = (address & -size) >>> 0;
    const lanes = lanesOf(0, size).map((lane) => flow.load(start + lane));
    return size === 4 ? shifted(flow, lanes, -8 * (address & 3)) : lanes;
  }

  function store(address: number, lanes: Lanes, size: number, isPush: boolean): void {
    const start = (address & -size) >>> 0;
    for (let lane = 0; lane < size; lane++)
      flow[isPush ? "push" : "store"](start + lane, lanes[lane] as Cell);
  }

  function transfer(
    isLoad: boolean,
    number: number,
    base: number,
    address: number,
    size: number,
    isSigned = false,
  ): void {
    if (!isLoad) store(address, registerOf(number), size, base === SP);
    else if (number !== PC) {
      pointWith(base);
      set(number, extended(flow, load(address, size), 4, isSigned));
    }
  }

  function transferMany(isLoad: boolean, mask: number, base: number, isUp: boolean, isBefore: boolean): void {
    const numbers = bitsSetIn(mask);
    const start = numberIn(base) + (isUp ? 0 : -4 * numbers.length) + (isBefore === isUp ? 4 : 0);
    if (isLoad) pointWith(base);
    const loaded = isLoad ? numbers.map((_, nth) => load((start & ~3) + 4 * nth, 4)) : [];
    for (const [nth, number] of numbers.entries())
      isLoad ? set(number, loaded[nth] as Lanes) : store(start + 4 * nth, registerOf(number), 4, base === SP);
  }

  const step = (base: number) => base !== SP && base !== PC && count(flow, registerOf(base).slice(0, 2));

  function call(number: number): void {
    const results = flow.call(number, numberIn);
    if (results.length === 0) return;
    const result = blended(flow, [...registerOf(0), ...registerOf(1)], 4);
    for (const register of results) set(register, result);
  }

  function armTransfer(
    word: number,
    size: number,
    isSigned: boolean,
    offset: number,
    index: number | undefined,
  ): void {
    const [base, number, isLoad, isBefore] = [
      (word >> 16) & 15,
      (word >> 12) & 15,
      word & (1 << 20),
      word & (1 << 24),
    ];
    const address = numberIn(base) + (isBefore ? (word & (1 << 23) ? offset : -offset) : 0);
    if (index !== undefined && isBefore) pointWith(index);
    transfer(isLoad !== 0, number, base, address, size, isSigned);
    if ((isBefore && !(word & (1 << 21))) || base === number) return;
    if (index === undefined) step(base);
    else
      set(
        base,
        registerOf(base).map((cell, lane) => mixed(flow, cell, registerOf(index)[lane], SUM, SUM)),
      );
  }

  function arm(word: number): void {
    const [rn, rd, rs, rm] = [(word >> 16) & 15, (word >> 12) & 15, (word >> 8) & 15, word & 15];
    const [group, op, shift, bits] = [(word >> 25) & 7, (word >> 21) & 15, (word >> 5) & 3, (word >> 7) & 31];
    if (group === 0 && (word & 0xf0) === 0x90 && op < 8) {
      const added = op & 1 ? [...registerOf(rd), ...(op & 4 ? registerOf(rn) : [])] : [];
      const product = blended(flow, [...registerOf(rm), ...registerOf(rs), ...added], 4);
      for (const to of op & 4 ? [rn, rd] : [rn]) set(to, product);
    } else if (group === 0 && (word & 0xf0) === 0x90) {
      const size = word & (1 << 22) ? 1 : 4;
      store(numberIn(rn), kept(flow, registerOf(rm)), size, false);
      transfer(true, rd, rn, numberIn(rn), size);
    } else if (group === 0 && (word & 0x90) === 0x90) {
      const index = word & (1 << 22) ? undefined : rm;
      armTransfer(
        word,
        shift & 1 ? 2 : 1,
        shift > 1,
        index === undefined ? (rs << 4) | rm : numberIn(rm),
        index,
      );
    } else if (group < 2 && op >> 2 === 2) {
      // Of the tests, branches and moves of the status that are here, only `mrs` sets a register.
      if ((word & 0x0fbf0fff) === 0x010f0000) set(rd, ZEROS);
    } else if (group === 1) process(op, rd, rn, immediate(op, word & 0xff, 2 * rs));
    else if (group === 0)
      process(
        op,
        rd,
        rn,
        word & 0x10 ? shiftedBy(operandOf(rm), shift, numberIn(rs) & 0xff) : shiftedByField(rm, shift, bits),
      );
    else if (group < 4) {
      const offset = group === 2 ? word & 0xfff : (shiftedByField(rm, shift, bits).value ?? 0);
      armTransfer(word, word & (1 << 22) ? 1 : 4, false, offset, group === 2 ? undefined : rm);
    } else if (group === 4) {
      const isLoad = (word & (1 << 20)) !== 0;
      transferMany(isLoad, word & 0xffff, rn, (word & (1 << 23)) !== 0, (word & (1 << 24)) !== 0);
      if (word & (1 << 21) && !(word & (1 << rn))) step(rn);
    } else if (group === 5 && word & (1 << 24)) set(LR, ZEROS);
    else if (group === 7 && word & (1 << 24)) call((word >> 16) & 0xff);
  }

  function thumbOnRegisters(half: number, rd: number, rs: number): void {
    const op = (half >> 6) & 15;
    const shift = THUMB_SHIFTS[op];
    if (half & 0x400) {
      const [to, kind] = [rd | ((half >> 4) & 8), (half >> 8) & 3];
      if (kind % 2 === 0) process(kind === 0 ? Op.ADD : Op.MOV, to, to, operandOf((half >> 3) & 15));
    } else if (shift !== undefined) set(rd, shiftedBy(operandOf(rd), shift, numberIn(rs) & 0xff).lanes);
    else if (op === 9) process(Op.RSB, rd, rs, immediate(Op.RSB, 0));
    else if (op === 13) set(rd, blended(flow, [...registerOf(rd), ...registerOf(rs)], 4));
    // The others have the numbers that they have in the ARM state.
    else process(op, rd, rd, operandOf(rs));
  }

  function thumb(half: number): void {
    const [rd, rs, rn, high] = [half & 7, (half >> 3) & 7, (half >> 6) & 7, (half >> 8) & 7];
    const [group, field, byte, isLoad] = [half >> 11, (half >> 6) & 31, half & 0xff, (half & 0x800) !== 0];
    if (group < 3) set(rd, shiftedByField(rs, group, field).lanes);
    else if (group === 3 && (half & 0x5c0) === 0x400) set(rd, registerOf(rs));
    else if (group === 3)
      process(
        half & 0x200 ? Op.SUB : Op.ADD,
        rd,
        rs,
        half & 0x400 ? { lanes: [], value: rn } : operandOf(rn),
      );
    else if (group < 8) {
      const op = [Op.MOV, Op.CMP, Op.ADD, Op.SUB][group - 4] as number;
      if (op !== Op.CMP) process(op, high, high, immediate(op, byte));
    } else if (group === 8) thumbOnRegisters(half, rd, rs);
    else if (group === 9) transfer(true, high, PC, (numberIn(PC) & ~2) + 4 * byte, 4);
    else if (group < 12) {
      const kind = (half >> 9) & 7;
      pointWith(rn);
      transfer(
        kind > 2,
        rd,
        rs,
        numberIn(rs) + numberIn(rn),
        [4, 2, 1, 1, 4, 2, 1, 2][kind] as number,
        kind % 4 === 3,
      );
    } else if (group < 18) {
      const size = [4, 1, 2][(group - 12) >> 1] as number;
      transfer(isLoad, rd, rs, numberIn(rs) + size * field, size);
    } else if (group < 20) transfer(isLoad, high, SP, numberIn(SP) + 4 * byte, 4);
    else if (group < 22) set(high, ZEROS);
    else if (group < 24) {
      const extra = half & 0x100 ? 1 << (isLoad ? PC : LR) : 0;
      if ((half & 0x600) === 0x400) transferMany(isLoad, byte | extra, SP, isLoad, !isLoad);
    } else if (group < 26) {
      transferMany(isLoad, byte, high, true, false);
      if (!(byte & (1 << high))) step(high);
    } else if (half >> 8 === 0xdf) call(byte);
    else if (group >= 30) set(LR, ZEROS);
  }

  return {
    longest: 4,
    run(code, stopped) {
      cpu = stopped;
      status = readStatus(cpu);
      const half = (code[0] as number) | ((code[1] as number) << 8);
      const word = half | ((code[2] as number) << 16) | ((code[3] as number) << 24);
      if (status & THUMB_BIT) thumb(half);
      else if (word >>> 28 === ALWAYS || holds(word >>> 28, status)) arm(word);
    },
  };
};
