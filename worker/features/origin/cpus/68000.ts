/** The data flow of the 68000. An opcode's top four bits choose its line, and its low six an effective address. */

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
  shiftedOnce,
  signOf,
  swap,
  ZEROS,
} from "./lanes.ts";
import { bitsOf, SUM } from "./taps.ts";

/** D0 to D7 are registers 0 to 7, and A0 to A7 are 8 to 15. Of the flags, only X is followed. */
const [A0, A7] = [8, 15];
const registerOf = (number: number, size = 4) => lanesOf(FIRST_REGISTER + 4 * number, size);
const EXTEND = FIRST_REGISTER + 64;
const ADDRESS_MASK = 0xffffff;

const Mode = { DATA: 0, ADDRESS: 1, AFTER: 3, BEFORE: 4, DISPLACED: 5, INDEXED: 6, OTHER: 7 } as const;
const Other = { SHORT: 0, LONG: 1, PC: 2, PC_INDEXED: 3, IMMEDIATE: 4 } as const;
const IMMEDIATE = (Mode.OTHER << 3) | Other.IMMEDIATE;
const WITH_IMMEDIATE: (Operation | undefined)[] = ["or", "and", "subtract", "add", undefined, "xor"];
const BY_LINE: Record<number, Operation> = { 8: "or", 9: "subtract", 11: "xor", 12: "and", 13: "add" };

/** An effective address that has been worked out. */
interface Place {
  read(): Operand;
  write(lanes: Lanes): void;
}

export const flowOf68000: CpuFlowMaker = (flow, instrumentation) => {
  const readers = Array.from({ length: 16 }, (_, at) =>
    readerOf(instrumentation, `${at < A0 ? "d" : "a"}${at % 8}`),
  );
  let code: Uint8Array;
  let cpu: Stopped;
  let next = 0;
  /** The register that this instruction's first operand has stepped, and by how much. */
  let [stepped, step] = [-1, 0];

  const numberIn = (number: number) =>
    ((readers[number] as (cpu: Stopped) => number)(cpu) + (number === stepped ? step : 0)) | 0;
  const takeWord = () => (((code[next++] as number) << 24) >> 16) | (code[next++] as number);
  function load(address: number, size: number): Lanes {
    const lanes: Lanes = [];
    for (let at = 0; at < size; at++) lanes.push(flow.load((address + at) & ADDRESS_MASK));
    return lanes.reverse();
  }
  function store(address: number, lanes: Lanes, isPush = false): void {
    for (let at = 0; at < lanes.length; at++)
      flow[isPush ? "push" : "store"]((address + at) & ADDRESS_MASK, lanes[lanes.length - 1 - at] as Cell);
  }
  function peek(address: number, size: number): number | undefined {
    let value = 0;
    for (let at = 0; at < size; at++) {
      const byte = flow.peek((address + at) & ADDRESS_MASK);
      if (byte === undefined) return undefined;
      value = (value << 8) | byte;
    }
    return value;
  }

  /** With an operation, the bytes that are no source of its result are left out. */
  function immediate(size: number, operation?: Operation): Operand {
    next += size === 1 ? 2 : size;
    const operand = { lanes: [] as Lanes, value: 0 };
    for (let lane = 0; lane < size; lane++) {
      const byte = code[next - 1 - lane] as number;
      operand.lanes.push(!operation || isSource(operation, byte) ? flow.immediate(next - 1 - lane) : NONE);
      operand.value |= byte << (8 * lane);
    }
    return operand;
  }

  function indexed(base: number, parts: Lanes[]): number {
    const extension = takeWord();
    const [index, isLong] = [(extension >> 12) & 15, extension & 0x800];
    parts.push(registerOf(index));
    return base + (isLong ? numberIn(index) : (numberIn(index) << 16) >> 16) + ((extension << 24) >> 24);
  }

  /** Works out an address, and lists in `parts` the registers that make it. */
  function addressOf(field: number, size: number, parts: Lanes[]): number {
    const [mode, number] = [field >> 3, A0 + (field & 7)];
    if (mode === Mode.OTHER) {
      const [kind, here] = [field & 7, cpu.pc + next];
      if (kind === Other.PC_INDEXED) return indexed(here, parts);
      return kind === Other.LONG
        ? (takeWord() << 16) | (takeWord() & 0xffff)
        : takeWord() + (kind === Other.PC ? here : 0);
    }
    const base = numberIn(number);
    parts.push(registerOf(number));
    if (mode === Mode.DISPLACED) return base + takeWord();
    if (mode === Mode.INDEXED) return indexed(base, parts);
    if (mode !== Mode.AFTER && mode !== Mode.BEFORE) return base;
    const by = (size === 1 && number === A7 ? 2 : size) * (mode === Mode.AFTER ? 1 : -1);
    [stepped, step] = [number, by];
    if (number !== A7) count(flow, registerOf(number, 2));
    return mode === Mode.AFTER ? base : base + by;
  }

  function placeOf(field: number, size: number, operation?: Operation): Place {
    if (field >> 3 <= Mode.ADDRESS)
      return {
        read: () => ({ lanes: registerOf(field, size), value: numberIn(field) }),
        write: (lanes) => assign(flow, registerOf(field, size), lanes),
      };
    if (field === IMMEDIATE) return { read: () => immediate(size, operation), write() {} };
    const parts: Lanes[] = [];
    const address = addressOf(field, size, parts);
    return {
      read() {
        for (const [first] of parts) flow.pointWith(first as Cell, 2);
        return { lanes: load(address, size), value: peek(address, size) };
      },
      write: (lanes) => store(address, lanes, field === ((Mode.BEFORE << 3) | 7)),
    };
  }

  /** Describes the address itself, as `lea` and `pea` take it. */
  function addressLanes(field: number): Lanes {
    if (field === ((Mode.OTHER << 3) | Other.LONG)) return immediate(4).lanes;
    if (field === ((Mode.OTHER << 3) | Other.SHORT)) return extended(flow, immediate(2).lanes, 4, true);
    const parts: Lanes[] = [];
    addressOf(field, 4, parts);
    const [base = ZEROS, index = []] = parts;
    return ZEROS.map((_, lane) => mixed(flow, base[lane] ?? NONE, index[lane], SUM, SUM));
  }

  function change(place: Place, by: (lanes: Lanes) => Lanes): void {
    place.write(by(place.read().lanes));
  }

  function arithmetic(operation: Operation, place: Place, source: Operand, setsExtend = true): void {
    const first = place.read();
    const result = combined(flow, operation, first, source);
    const [top, other] = [first.lanes.at(-1) as Cell, source.lanes.at(-1)];
    if (setsExtend && operation === "add" && top === other) flow.mix(EXTEND, top, NONE, bitsOf(1, -7));
    else if (setsExtend && (operation === "add" || operation === "subtract")) flow.mix(EXTEND, top, other);
    place.write(result);
  }

  function bitsAndImmediates(opcode: number, field: number, size: number): void {
    const number = (opcode >> 9) & 7;
    if (opcode & 0x100 && field >> 3 === Mode.ADDRESS) {
      // `movep` moves every other byte.
      const [address, lanes] = [numberIn(field) + takeWord(), registerOf(number, opcode & 0x40 ? 4 : 2)];
      for (const [at, cell] of lanes.toReversed().entries())
        opcode & 0x80 ? store(address + 2 * at, [cell]) : assign(flow, [cell], load(address + 2 * at, 1));
    } else if (opcode & 0x100 || number === 4) {
      const bit = opcode & 0x100 ? numberIn(number) : takeWord();
      const [kind, width] = [(opcode >> 6) & 3, field >> 3 === Mode.DATA ? 4 : 1];
      const tap = bitsOf(kind === 1 ? 0xff : ~(1 << (bit & 7)));
      if (kind === 0) return;
      change(placeOf(field, width), (lanes) =>
        lanes.map((cell, lane) => (lane === (bit >> 3) % width ? mixed(flow, cell, NONE, tap) : cell)),
      );
    } else {
      const operation = WITH_IMMEDIATE[number];
      const source = immediate(size, operation ?? "and");
      if (field === IMMEDIATE) return;
      const place = placeOf(field, size);
      if (operation) arithmetic(operation, place, source);
      else place.read();
    }
  }

  function moveMany(opcode: number, field: number): void {
    const [mask, size, isBefore] = [takeWord(), opcode & 0x40 ? 4 : 2, field >> 3 === Mode.BEFORE];
    const numbers = isBefore
      ? bitsSetIn(mask)
          .map((bit) => 15 - bit)
          .reverse()
      : bitsSetIn(mask);
    const parts: Lanes[] = [];
    const start = addressOf(field, size * numbers.length, parts);
    for (const [first] of parts) flow.pointWith(first as Cell, 2);
    const places = numbers.map((_, nth) => start + size * nth);
    if (opcode & 0x400) {
      const loaded = places.map((address) => load(address, size));
      for (const [nth, number] of numbers.entries())
        if (number !== stepped)
          assign(flow, registerOf(number), extended(flow, loaded[nth] as Lanes, 4, true));
    } else
      for (const [nth, number] of numbers.entries())
        store(places[nth] as number, registerOf(number, size), stepped === A7);
  }

  function miscellany(opcode: number, field: number, size: number): void {
    const [kind, isData, sp] = [(opcode >> 8) & 15, field >> 3 === Mode.DATA, numberIn(A7)];
    const frame = registerOf(A0 + (opcode & 7));
    if ((opcode & 0x1c0) === 0x1c0) assign(flow, registerOf(A0 + ((opcode >> 9) & 7)), addressLanes(field));
    else if (opcode & 0x100) return;
    else if ((opcode & 0xfff8) === 0x4840)
      assign(flow, registerOf(field), shifted(flow, registerOf(field), 16));
    else if ((opcode & 0xffc0) === 0x4840) store(sp - 4, addressLanes(field), true);
    else if ((opcode & 0xff80) === 0x4880 && isData) {
      const width = opcode & 0x40 ? 4 : 2;
      assign(flow, registerOf(field, width), extended(flow, registerOf(field, width / 2), width, true));
    } else if ((opcode & 0xfb80) === 0x4880) moveMany(opcode, field);
    else if ((opcode & 0xfff8) === 0x4e50) {
      store(sp - 4, kept(flow, frame), true);
      assign(flow, frame, ZEROS);
    } else if ((opcode & 0xfff8) === 0x4e58) assign(flow, frame, load(numberIn(A0 + (opcode & 7)), 4));
    else if ((opcode & 0xfff8) === 0x4e68) assign(flow, frame, ZEROS);
    else if (opcode === 0x4e73 || opcode === 0x4e77) assign(flow, [EXTEND], load(sp + 1, 1));
    else if ((opcode & 0xffc0) === 0x4e80) store(sp - 4, ZEROS, true);
    else if (kind === 0 && size === 8) placeOf(field, 2).write([EXTEND, IMPLIED]);
    else if (kind <= 6 && size === 8) assign(flow, [EXTEND], placeOf(field, 2).read().lanes);
    else if (kind === 2) placeOf(field, size).write(ZEROS.slice(0, size));
    else if (kind === 10 && size !== 8) placeOf(field, size).read();
    else if (kind <= 10 && field !== IMMEDIATE)
      change(placeOf(field, size === 8 ? 1 : size), (lanes) =>
        lanes.map((cell) => mixed(flow, cell, NONE, kind === 6 ? bitsOf(0xff) : SUM)),
      );
  }

  function quick(opcode: number, field: number, size: number): void {
    const isAddress = field >> 3 === Mode.ADDRESS;
    if (size === 8 && isAddress) count(flow, registerOf(opcode & 7, 2));
    else if (size === 8) placeOf(field, 1).write([IMPLIED]);
    else {
      const source = { lanes: [], value: (opcode >> 9) & 7 || 8 };
      arithmetic(
        opcode & 0x100 ? "subtract" : "add",
        placeOf(field, isAddress ? 4 : size),
        source,
        !isAddress,
      );
    }
  }

  function twoOperands(opcode: number, field: number, size: number): void {
    const [line, number, isToPlace] = [opcode >> 12, (opcode >> 9) & 7, opcode & 0x100];
    const operation = BY_LINE[line] as Operation;
    const isPair = isToPlace && field >> 3 <= Mode.ADDRESS;
    if (size === 8 && (line === 8 || line === 12)) {
      const sources = [...placeOf(field, 2).read().lanes, ...registerOf(number, line === 8 ? 4 : 2)];
      assign(flow, registerOf(number), blended(flow, sources, 4));
    } else if (size === 8) {
      const width = isToPlace ? 4 : 2;
      const { lanes, value } = placeOf(field, width, operation).read();
      const source = { lanes, value: width === 2 && value !== undefined ? (value << 16) >> 16 : value };
      if (line !== 11) arithmetic(operation, placeOf(A0 + number, 4), source, false);
    } else if (line === 11 && (!isToPlace || field >> 3 === Mode.ADDRESS)) {
      if (!isToPlace && field !== IMMEDIATE) placeOf(field, size).read();
    } else if (isPair && line === 12 && size > 1)
      swap(flow, registerOf((opcode & 0xf8) === 0x48 ? A0 + number : number), registerOf(field));
    else if (isPair && line !== 11) {
      // These are `addx`, `subx`, `abcd` and `sbcd`.
      const mode = opcode & 8 ? Mode.BEFORE << 3 : 0;
      const source = placeOf(mode | (opcode & 7), size).read();
      const place = placeOf(mode | number, size);
      if (line === 13 && field === number)
        change(place, (lanes) => shiftedOnce(flow, lanes, true, EXTEND, "carry"));
      else arithmetic(line < 12 ? "subtract" : "add", place, source);
    } else if (isToPlace) arithmetic(operation, placeOf(field, size), placeOf(number, size).read());
    else arithmetic(operation, placeOf(number, size), placeOf(field, size, operation).read());
  }

  function shift(opcode: number, field: number, size: number): void {
    const [number, isLeft, isMemory] = [(opcode >> 9) & 7, (opcode & 0x100) !== 0, size === 8];
    const kind = (opcode >> (isMemory ? 9 : 3)) & 3;
    const bits = isMemory ? 1 : opcode & 0x20 ? numberIn(number) & 63 : number || 8;
    change(isMemory ? placeOf(field, 2) : placeOf(opcode & 7, size), (given) => {
      let lanes = given;
      if (kind === 3) return shifted(flow, lanes, isLeft ? bits : -bits);
      if (kind === 2) {
        for (let done = 0; done < bits; done++) lanes = shiftedOnce(flow, lanes, isLeft, EXTEND, "carry");
        return lanes;
      }
      if (bits === 0) return lanes;
      const last = isLeft ? 8 * lanes.length - bits : bits - 1;
      flow.mix(EXTEND, lanes[last >> 3] ?? IMPLIED, NONE, bitsOf(1, -(last & 7)));
      return shifted(
        flow,
        lanes,
        isLeft ? bits : -bits,
        kind === 0 && !isLeft ? signOf(flow, lanes) : IMPLIED,
      );
    });
  }

  function move(opcode: number, field: number): void {
    const size = [0, 1, 4, 2][opcode >> 12] as number;
    const target = ((opcode >> 3) & 0x38) | ((opcode >> 9) & 7);
    const { lanes } = placeOf(field, size).read();
    if (target >> 3 === Mode.ADDRESS) assign(flow, registerOf(target), extended(flow, lanes, 4, true));
    else placeOf(target, size).write(lanes);
  }

  return {
    longest: 10,
    run(bytes, stopped) {
      code = bytes;
      cpu = stopped;
      next = 0;
      stepped = -1;
      const opcode = takeWord() & 0xffff;
      // A size of 8 stands for the fourth value of the field, which most lines use for other instructions.
      const [line, field, size] = [opcode >> 12, opcode & 0x3f, 1 << ((opcode >> 6) & 3)];
      if (line === 0) bitsAndImmediates(opcode, field, size);
      else if (line < 4) move(opcode, field);
      else if (line === 4) miscellany(opcode, field, size);
      else if (line === 5) quick(opcode, field, size);
      else if (opcode >> 8 === 0x61) store(numberIn(A7) - 4, ZEROS, true);
      else if (line === 7)
        assign(flow, registerOf((opcode >> 9) & 7), extended(flow, [flow.immediate(1)], 4, true));
      else if (line === 14) shift(opcode, field, size);
      else if (line in BY_LINE) twoOperands(opcode, field, size);
    },
    interrupted(stopped) {
      cpu = stopped;
      stepped = -1;
      flow.copy(flow.cellAt((numberIn(A7) + 1) & ADDRESS_MASK), EXTEND);
    },
  };
};
