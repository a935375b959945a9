/** The data flow of the Z80 and the SM83. An opcode is read as its fields x (2 bits), y (3) and z (3). */

import type { Stopped } from "../../../cores/instrumentation/description.ts";
import { IO_SPACE } from "../../../formats/instructions/instruction.ts";
import { type Cell, IMPLIED, NONE } from "../../../platforms/contract/data-paths.ts";
import { type CpuFlowMaker, FIRST_REGISTER, readerOf } from "./flow.ts";
import {
  assign,
  combine,
  combined,
  count,
  isSource,
  kept,
  type Lanes,
  mixed,
  type Operation,
  shifted,
  shiftedOnce,
  swap,
  ZEROS,
} from "./lanes.ts";
import { bitsOf, SUM } from "./taps.ts";

/** The registers are numbered as opcodes number them, with F, of which only the carry is followed, in place of (HL). */
const cell = (number: number): Cell => FIRST_REGISTER + number;
const [F, A] = [cell(6), cell(7)];
const AT_HL = 6;
const ALTERNATE = 8;
const pairAt = (high: number): Lanes => [cell(high + 1), cell(high)];
const [BC, DE, HL, IX, IY, SP] = [pairAt(0), pairAt(2), pairAt(4), pairAt(16), pairAt(18), pairAt(20)];
const AF = [F, A];
const I = cell(22);

const OPERATIONS: Operation[] = ["add", "add", "subtract", "subtract", "and", "xor", "or"];
const [ADC, SBC] = [1, 3];
const ENTERING = ["around", "around", "carry", "carry", "zero", "sign", "zero", "zero"] as const;
const Prefix = { BITS: 0xcb, IX: 0xdd, EXTENDED: 0xed, IY: 0xfd } as const;
const HIGH_PAGE = 0xff00;

export const flowOfZ80: CpuFlowMaker = (flow, instrumentation) => {
  const isSm83 = instrumentation.instructionSet === "sm83";
  const readPair = (name: string): ((cpu: Stopped) => number) => {
    if (name in instrumentation.registers) return readerOf(instrumentation, name);
    const [high, low] = [
      readerOf(instrumentation, name.charAt(0)),
      readerOf(instrumentation, name.charAt(1)),
    ];
    return (cpu) => (high(cpu) << 8) | low(cpu);
  };
  const readers = new Map(
    Object.entries({ bc: BC, de: DE, hl: HL, ix: IX, iy: IY, sp: SP }).map(([name, pair]) => [
      pair,
      readPair(name),
    ]),
  );
  const readA = readerOf(instrumentation, "a");
  let code: Uint8Array;
  let cpu: Stopped;
  /** Where the next operand is in the instruction. */
  let next = 0;
  /** HL, or the index register that a prefix puts in its place. */
  let index = HL;

  const numberIn = (pair: Lanes) => (readers.get(pair) as (cpu: Stopped) => number)(cpu);
  const take = () => code[next++] as number;
  const takeWord = () => take() | (take() << 8);
  const immediate = () => flow.immediate(next++);
  const pairOf = (p: number, last: Lanes) => [BC, DE, index, last][p] as Lanes;
  const through = (pair: Lanes) => {
    for (const one of pair) flow.pointWith(one);
    return numberIn(pair);
  };
  const atIndex = () => (through(index) + (index === HL ? 0 : (take() << 24) >> 24)) & 0xffff;
  /** An instruction that also has (IX+d) means the real H and L. */
  const registerOf = (number: number, pair = index) =>
    number === 4 || number === 5 ? (pair[5 - number] as Cell) : cell(number);
  const valueOfRegister = (number: number) =>
    number === 7 ? readA(cpu) : (numberIn(pairOf(number >> 1, SP)) >> (number & 1 ? 0 : 8)) & 0xff;
  const loadWord = (address: number) => [flow.load(address), flow.load((address + 1) & 0xffff)];
  const storeWord = (address: number, lanes: Lanes) => {
    for (const [lane, one] of lanes.entries()) flow.store((address + lane) & 0xffff, one);
  };
  const onStack = (offset: number) => (numberIn(SP) + offset) & 0xffff;
  const top = () => [flow.cellAt(onStack(0)), flow.cellAt(onStack(1))];
  const push = (lanes: Lanes, offset = -2) => {
    for (const lane of [0, 1]) flow.push(onStack(offset + lane), lanes[lane] as Cell);
  };
  const transfer = (isLoad: boolean, address: number) =>
    isLoad ? flow.copy(A, flow.load(address)) : flow.store(address, A);

  function arithmetic(y: number, source: Cell, value: number | undefined): void {
    const operation = OPERATIONS[y];
    if (source === A && y <= ADC)
      assign(flow, [A], shiftedOnce(flow, [A], true, F, y === ADC ? "carry" : "zero"));
    else if (source === A && y === SBC) flow.mix(A, F, NONE, SUM);
    else {
      flow.copy(F, operation && y > SBC ? IMPLIED : mixed(flow, A, source));
      if (operation) combine(flow, operation, A, A, readA(cpu), source, value);
    }
  }

  function addPair(operation: Operation, pair: Lanes, takesCarry: boolean): void {
    const isDoubled = operation === "add" && pair === index;
    const operand = (lanes: Lanes) => ({ lanes, value: numberIn(lanes) });
    const result = isDoubled
      ? shiftedOnce(flow, index, true, F, takesCarry ? "carry" : "zero")
      : combined(flow, operation, operand(index), operand(pair));
    if (!isDoubled) flow.mix(F, index[1] as Cell, pair[1]);
    assign(flow, index, result);
  }

  function rotated(y: number, source: Cell): Cell {
    if (isSm83 && y === 6) return shifted(flow, [source], 4)[0] as Cell;
    return shiftedOnce(flow, [source], y % 2 === 0, F, ENTERING[y] ?? "zero")[0] as Cell;
  }

  function bits(): void {
    const indexed = index === HL ? undefined : atIndex();
    const opcode = take();
    const [x, y, z] = [opcode >> 6, (opcode >> 3) & 7, opcode & 7];
    if (x === 1) return;
    const address = indexed ?? (z === AT_HL ? numberIn(HL) : undefined);
    const source = address === undefined ? cell(z) : flow.load(address);
    const result = x === 0 ? rotated(y, source) : mixed(flow, source, NONE, bitsOf(~(1 << y)));
    if (address !== undefined) flow.store(address, result);
    if (z !== AT_HL) flow.copy(cell(z), result);
  }

  function block(z: number): void {
    const port = IO_SPACE + (numberIn(BC) & 0xff);
    if (z === 0) flow.store(numberIn(DE), flow.load(through(HL)));
    if (z === 2) flow.store(numberIn(HL), flow.load(port));
    if (z === 3) flow.store(port, flow.load(through(HL)));
    count(flow, [...HL, ...(z === 0 ? DE : []), ...(z < 2 ? BC : [cell(0)])]);
  }

  /** `rrd` and `rld` rotate the three low nibbles of A and (HL). */
  function rotateDigits(isLeft: boolean): void {
    const address = numberIn(HL);
    const byte = flow.load(address);
    const taps = isLeft ? [bitsOf(0xf0, 4), bitsOf(0x0f)] : [bitsOf(0x0f, -4), bitsOf(0xf0, 4)];
    flow.store(address, mixed(flow, byte, A, ...(taps as [number, number])));
    flow.mix(A, A, byte, bitsOf(0xf0), bitsOf(0x0f, isLeft ? -4 : 0));
  }

  function extended(): void {
    index = HL;
    const opcode = take();
    const [x, y, z] = [opcode >> 6, (opcode >> 3) & 7, opcode & 7];
    if (x === 2 && y >= 4 && z < 4) block(z);
    if (x !== 1) return;
    const [pair, port] = [pairOf(y >> 1, SP), IO_SPACE + (numberIn(BC) & 0xff)];
    if (z === 0 && y !== AT_HL) flow.copy(cell(y), flow.load(port));
    else if (z === 1) flow.store(port, y === AT_HL ? IMPLIED : cell(y));
    else if (z === 2) addPair(y & 1 ? "add" : "subtract", pair, true);
    else if (z === 3 && y & 1) assign(flow, pair, loadWord(takeWord()));
    else if (z === 3) storeWord(takeWord(), pair);
    else if (z === 4) count(flow, [A]);
    else if (z !== 7) return;
    else if (y === 0) flow.copy(I, A);
    // R counts instructions, and games read it as a random number. It is no port, but it is hardware like one.
    else if (y === 2 || y === 3) flow.copy(A, y === 2 ? I : flow.load(IO_SPACE + 0x100));
    else if (y === 4 || y === 5) rotateDigits(y === 5);
  }

  function firstQuarter(y: number, z: number): void {
    const [pair, isOdd] = [pairOf(y >> 1, SP), y % 2 === 1];
    if (z === 0 && y === 1) isSm83 ? storeWord(takeWord(), ZEROS.slice(2)) : swap(flow, AF, alternates(AF));
    else if (z === 0 && y === 2 && !isSm83) count(flow, [cell(0)]);
    else if (z === 1) isOdd ? addPair("add", pair, false) : assign(flow, pair, [immediate(), immediate()]);
    else if (z === 2 && y < 4) transfer(isOdd, through(pair));
    else if (z === 2 && isSm83) {
      transfer(isOdd, through(HL));
      count(flow, HL);
    } else if (z === 2 && y >= 6) transfer(isOdd, takeWord());
    else if (z === 2) isOdd ? assign(flow, index, loadWord(takeWord())) : storeWord(takeWord(), index);
    else if (z === 3) count(flow, pair);
    else if (z === 7 && y < 4) flow.copy(A, rotated(y, A));
    else if (z === 7 && y < 6) flow.mix(A, A, NONE, y === 4 ? undefined : bitsOf(0xff));
    else if (z === 7 && y === 6) flow.copy(F, IMPLIED);
    else if (z === 0 || z === 7) return;
    else if (y === AT_HL) {
      const address = atIndex();
      flow.store(address, z === 6 ? immediate() : mixed(flow, flow.load(address), NONE, SUM));
    } else z === 6 ? flow.copy(registerOf(y), immediate()) : count(flow, [registerOf(y)]);
  }

  const alternates = (lanes: Lanes) => lanes.map((one) => one + ALTERNATE);

  /** Describes the opcodes from $C0 up that differ between the two CPUs, and returns false for any other. */
  function ownOfSm83(opcode: number): boolean {
    const isLoad = opcode >= 0xf0;
    if ((opcode & 0xef) === 0xe0) transfer(isLoad, HIGH_PAGE + take());
    else if ((opcode & 0xef) === 0xe2) transfer(isLoad, HIGH_PAGE + (through(BC) & 0xff));
    else if ((opcode & 0xef) === 0xea) transfer(isLoad, takeWord());
    else if (opcode === 0xf8) assign(flow, HL, ZEROS);
    else return false;
    return true;
  }

  function ownOfZ80(opcode: number): boolean {
    if (opcode === 0xd3 || opcode === 0xdb) transfer(opcode === 0xdb, IO_SPACE + take());
    else if (opcode === 0xd9) swap(flow, [...BC, ...DE, ...HL], alternates([...BC, ...DE, ...HL]));
    else if (opcode === 0xeb) swap(flow, DE, HL);
    else if (opcode === 0xe3) {
      push(kept(flow, index), 0);
      assign(flow, index, top());
    } else if (opcode === Prefix.EXTENDED) extended();
    else if (opcode === Prefix.IX || opcode === Prefix.IY) {
      index = opcode === Prefix.IX ? IX : IY;
      if (next < code.length) describe();
    } else return false;
    return true;
  }

  function describe(): void {
    const opcode = take();
    const [x, y, z] = [opcode >> 6, (opcode >> 3) & 7, opcode & 7];
    if (x === 0) firstQuarter(y, z);
    else if (x === 1 && y === AT_HL) z !== AT_HL && flow.store(atIndex(), cell(z));
    else if (x === 1 && z === AT_HL) flow.copy(cell(y), flow.load(atIndex()));
    else if (x === 1) flow.copy(registerOf(y), registerOf(z));
    else if (x === 2 && z === AT_HL) {
      const address = atIndex();
      arithmetic(y, flow.load(address), flow.peek(address));
    } else if (x === 2) arithmetic(y, registerOf(z), valueOfRegister(z));
    else if (isSm83 ? ownOfSm83(opcode) : ownOfZ80(opcode)) return;
    else if (opcode === Prefix.BITS) bits();
    else if (z === 6) {
      const value = code[next] as number;
      arithmetic(y, isSource(OPERATIONS[y] ?? "and", value) ? immediate() : NONE, value);
    } else if (z === 1 && y % 2 === 0) assign(flow, pairOf(y >> 1, AF), top());
    else if (z === 5 && y % 2 === 0) push(pairOf(y >> 1, AF));
    else if (z === 4 || z === 5 || z === 7) push(ZEROS);
  }

  return {
    longest: isSm83 ? 3 : 4,
    run(bytes, stopped) {
      code = bytes;
      cpu = stopped;
      next = 0;
      index = HL;
      describe();
    },
  };
};
