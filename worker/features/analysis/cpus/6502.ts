/** The 6502, the 65C02, the HuC6280 and the 65816. */

import { type InstructionSet, IO_SPACE } from "../../../formats/instructions/instruction.ts";
import { conditions, type Line, LOGIC, numberIn, type Semantics } from "./semantics.ts";
import { both, type Operand, plus, type State, truncated, type Value } from "./state.ts";

const BRANCHES = conditions({ z: "beq bne", n: "bmi bpl", c: "bcs bcc", v: "bvs bvc" });
const OPERATIONS: Record<string, string> = { and: "and", ora: "or", eor: "xor" };
const UNDOCUMENTED = /^(slo|rla|sre|rra|isc|anc|alr|arr|ane|sh[axy]|tas|las)$/;
const WITHOUT_EFFECT = /^(nop|sei|cli|sed|cld|cs[lh]|st[012]|wai|b..|bb[rs]\d)$/;
const NOP = 0xea;
const [FLAG_M, FLAG_X] = [0x20, 0x10];
/** Below this address, the banks that programs choose for data all show the same RAM and registers. */
const SHARED_BY_BANKS = 0x4400;

class Cpu6502 implements Semantics {
  readonly pointerSize = 2;
  readonly #isWide: boolean;

  constructor(private readonly set: InstructionSet) {
    this.#isWide = set === "65816";
  }

  alignment = () => 1;
  returnsToPushed = (state: State) => state.stack.length >= 2;
  afterCall = (state: State) => state.forget();
  conditionOf = (line: Line) => (line.flow === "branch" ? (BRANCHES.get(line.mnemonic) ?? {}) : undefined);
  leave = (state: State) => plus(state.pull(2), 1);

  isUnlikely({ mnemonic, bytes, flow }: Line): boolean {
    if (flow === "halt" || /^(brk|cop|wdm)$/.test(mnemonic) || UNDOCUMENTED.test(mnemonic)) return true;
    // A run of $FF is erased ROM.
    return mnemonic === "nop" ? bytes[0] !== NOP : bytes[0] === 0xff && bytes[1] === 0xff;
  }

  run(state: State, line: Line): Value {
    if (line.flow === "next") this.#compute(state, line);
    return line.flow === "next" ? undefined : this.#transfer(state, line);
  }

  #transfer(state: State, line: Line): Value {
    const { mnemonic, pc, target } = line;
    const bank = this.#isWide ? pc & 0xff0000 : 0;
    if (mnemonic === "rti") return undefined;
    if (mnemonic === "rts") return plus(truncated(this.leave(state), 2), bank);
    if (mnemonic === "rtl") return plus(state.pull(3), 1);
    if (mnemonic === "brk" || mnemonic === "cop") return undefined;
    if (line.flow === "call") state.push(pc + line.length - 1, mnemonic === "jsl" ? 3 : 2);
    if (line.flow === "branch" && line.operand !== undefined) state.load({ address: line.operand }, 1);
    if (target !== undefined || line.flow === "halt") return target;
    const pointer = numberIn(line.text.slice(3));
    if (mnemonic === "jml") return state.load({ address: pointer }, 3);
    const operand = line.text.includes(",x")
      ? { address: plus(bank + pointer, state.get("x")), base: bank + pointer }
      : { address: pointer };
    return plus(state.load(operand, 2), bank);
  }

  #sizeOf(state: State, register: string): number {
    const { shortA, shortIndex } = state.mode;
    return !this.#isWide || (register === "x" || register === "y" ? shortIndex : shortA) ? 1 : 2;
  }

  #direct(state: State, offset: number): Value {
    if (this.#isWide) return truncated(plus(state.mode.directPage, offset), 2);
    return this.set === "huc6280" ? 0x2000 + offset : offset;
  }

  #absolute({ mode: { dataBank } }: State, { pc }: Line, address: Value): Operand {
    if (!this.#isWide || address === undefined) return { address };
    if (dataBank !== undefined) return { address: dataBank * 0x10000 + address };
    if (address < SHARED_BY_BANKS) return { address };
    return { address: address < 0x8000 ? address : (pc & 0xff0000) + address, isBankUnknown: true };
  }

  #operand(state: State, line: Line): Operand {
    const { text, length, operands } = line;
    const first = operands[0] ?? "";
    const number = numberIn(first);
    const indexed = (operand: Operand, register: string | undefined) =>
      register === "x" || register === "y"
        ? { ...operand, base: operand.address, address: plus(operand.address, state.get(register)) }
        : operand;
    if (text.includes(",s")) return { address: undefined };
    if (first.startsWith("(") || first.startsWith("[")) {
      const place = indexed({ address: this.#direct(state, number) }, first.at(-2));
      const isLong = first.startsWith("[");
      const pointer = state.load(place, isLong ? 3 : 2);
      return indexed(isLong ? { address: pointer } : this.#absolute(state, line, pointer), operands[1]);
    }
    if (length === 2) return indexed({ address: this.#direct(state, number) }, operands[1]);
    return indexed(length === 3 ? this.#absolute(state, line, number) : { address: number }, operands[1]);
  }

  #read(state: State, line: Line, size: number): Value {
    const [first = "", second] = line.operands;
    if (first.startsWith("#")) return numberIn(first);
    if (second !== "s") return state.load(this.#operand(state, line), size);
    const byte = (depth: number) => state.stack[state.stack.length - numberIn(first) - depth];
    return size === 1 ? byte(0) : both(byte(0), byte(1), (low, high) => low + high * 256);
  }

  #write(state: State, line: Line, size: number, value: Value): void {
    const [first = "", second] = line.operands;
    if (second !== "s") state.store(this.#operand(state, line), size, value);
    for (let at = 0; second === "s" && at < size; at++) {
      const index = state.stack.length - numberIn(first) - at;
      if (index >= 0) state.stack[index] = both(value, at, (whole) => (whole >> (8 * at)) & 0xff);
    }
  }

  #modify(state: State, line: Line, change: (value: Value) => Value): void {
    const size = this.#sizeOf(state, "a");
    if (line.operands[0] === "a") state.registers.a = state.test(change(state.get("a")), size);
    else {
      const operand = this.#operand(state, line);
      state.store(operand, size, state.test(change(state.load(operand, size)), size));
    }
  }

  #shift(state: State, line: Line): void {
    const top = 8 * this.#sizeOf(state, "a") - 1;
    const isLeft = line.mnemonic.endsWith("l");
    const carry = line.mnemonic.startsWith("ro") ? state.carry() : 0;
    this.#modify(state, line, (value) => {
      state.flags.c = value === undefined ? undefined : ((isLeft ? value >> top : value) & 1) === 1;
      return both(value, carry, (bits, bit) => (isLeft ? bits * 2 + bit : (bits >> 1) + (bit << top)));
    });
  }

  #add(state: State, line: Line): void {
    const size = this.#sizeOf(state, "a");
    const read = this.#read(state, line, size);
    const addend =
      line.mnemonic === "sbc"
        ? truncated(
            both(read, 0, (value) => ~value),
            size,
          )
        : read;
    const sum = plus(plus(state.get("a"), addend), state.carry());
    state.flags = { c: sum === undefined ? undefined : sum >= 256 ** size };
    state.registers.a = state.test(sum, size);
  }

  #compute(state: State, line: Line): void {
    const { mnemonic } = line;
    const { registers } = state;
    const last = mnemonic.charAt(2);
    const size = this.#sizeOf(state, last);
    const operation = LOGIC[OPERATIONS[mnemonic] ?? ""];
    if (operation)
      registers.a = state.test(both(state.get("a"), this.#read(state, line, size), operation), size);
    else if (/^ld[axy]/.test(mnemonic)) registers[last] = state.test(this.#read(state, line, size), size);
    else if (/^st[axyz]/.test(mnemonic)) this.#write(state, line, size, last === "z" ? 0 : state.get(last));
    else if (/^c(mp|px|py)/.test(mnemonic))
      state.subtract(state.get(last === "p" ? "a" : last), this.#read(state, line, size), size, false);
    else if (/^t[axy][axy]/.test(mnemonic)) registers[last] = state.test(state.get(mnemonic.charAt(1)), size);
    else if (/^(in|de)[xy]/.test(mnemonic))
      registers[last] = state.test(plus(state.get(last), mnemonic[0] === "i" ? 1 : -1), size);
    else if (/^(inc|dec)/.test(mnemonic))
      this.#modify(state, line, (value) => plus(value, mnemonic[0] === "i" ? 1 : -1));
    else if (/^(asl|lsr|rol|ror)/.test(mnemonic)) this.#shift(state, line);
    else if (/^(adc|sbc)/.test(mnemonic)) this.#add(state, line);
    else if (/^ph[axy]/.test(mnemonic)) state.push(state.get(last), size);
    else if (/^pl[axy]/.test(mnemonic)) registers[last] = state.test(state.pull(size), size);
    else if (/^(cl[cv]|sec)/.test(mnemonic)) state.flags[last === "c" ? "c" : "v"] = mnemonic === "sec";
    else if (/^cl[axy]/.test(mnemonic)) registers[last] = 0;
    else if (!this.#special(state, line)) this.#other(state, line);
  }

  /** Carries out the instructions that change the mode, the banks or the stack. */
  #special(state: State, line: Line): boolean {
    const { mode } = state;
    const number = () => numberIn(line.text.slice(3));
    switch (line.mnemonic) {
      case "rep":
      case "sep":
        state.mode = { ...mode, ...widthsIn(number(), line.mnemonic === "sep") };
        if (state.mode.shortA !== mode.shortA) state.registers.a = undefined;
        if (state.mode.shortIndex !== mode.shortIndex)
          Object.assign(state.registers, { x: undefined, y: undefined });
        state.flags = number() & 1 ? { c: line.mnemonic === "sep" } : {};
        return true;
      case "php": {
        state.stack.push(undefined);
        state.savedModes = { ...state.savedModes, [state.stack.length]: mode };
        return true;
      }
      case "plp": {
        const { shortA, shortIndex } = state.savedModes[state.stack.length] ?? {};
        state.savedModes = { ...state.savedModes, [state.stack.length]: undefined };
        state.pull(1);
        state.flags = {};
        if (this.#isWide) state.mode = { ...mode, shortA, shortIndex };
        return true;
      }
      case "xce":
        if (state.flags.c) state.mode = { ...mode, shortA: true, shortIndex: true };
        state.flags = {};
        return true;
      case "phk":
      case "phb":
        state.push(line.mnemonic === "phk" ? line.pc >> 16 : mode.dataBank, 1);
        return true;
      case "phd":
        state.push(mode.directPage, 2);
        return true;
      case "pea":
      case "per":
        state.push(number(), 2);
        return true;
      case "pei":
        state.push(state.load({ address: this.#direct(state, number()) }, 2), 2);
        return true;
      case "plb":
        state.mode = { ...mode, dataBank: state.test(state.pull(1), 1) };
        return true;
      case "pld":
      case "tcd": {
        const page = line.mnemonic === "pld" ? state.pull(2) : mode.shortA ? undefined : state.registers.a;
        state.mode = { ...mode, directPage: state.test(page, 2) };
        return true;
      }
      case "mvn":
      case "mvp":
        state.mode = { ...mode, dataBank: line.bytes[1] as number };
        state.forget();
        return true;
      case "txs":
      case "tcs":
        state.stack = [];
        return true;
      case "tam":
        for (let page = 0; page < 8; page++)
          if (number() & (1 << page)) state.select(IO_SPACE + page, state.get("a"));
        return true;
      default:
        return false;
    }
  }

  /** Notes the accesses of any other instruction, and forgets whatever it may change. */
  #other(state: State, line: Line): void {
    const { mnemonic, operands } = line;
    const size = this.#sizeOf(state, "a");
    if (/^t(i[ian]|ai|dd)/.test(mnemonic)) {
      const [from = "", to = ""] = operands;
      state.load({ address: numberIn(from) }, 1);
      state.store({ address: numberIn(to) }, 1, undefined);
    } else if (/^(t[sr]b|[rs]mb|dcp|slo|rla|sre|rra|isc)/.test(mnemonic))
      this.#modify(state, line, () => undefined);
    else if (mnemonic === "tst") state.load({ address: line.operand }, 1);
    else if (mnemonic === "sax" && operands.length > 0) this.#write(state, line, size, undefined);
    else if (line.operand !== undefined) this.#read(state, line, size);
    if (mnemonic !== "bit" && WITHOUT_EFFECT.test(mnemonic)) return;
    state.flags = {};
    state.tested = undefined;
    if (!/^(bit|tst|t[sr]b|[rs]mb)/.test(mnemonic)) state.registers = {};
  }
}

function widthsIn(bits: number, isShort: boolean) {
  return { ...(bits & FLAG_M && { shortA: isShort }), ...(bits & FLAG_X && { shortIndex: isShort }) };
}

export const semanticsOf6502 = (set: InstructionSet): Semantics => new Cpu6502(set);
