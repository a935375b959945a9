/** The Z80 and the Game Boy's SM83. */

import { IO_SPACE } from "../../../formats/instructions/instruction.ts";
import { conditions, type Line, LOGIC, numberIn, type Semantics } from "./semantics.ts";
import { both, type Operand, plus, type State, truncated, type Value } from "./state.ts";

const CONDITIONS = conditions({ z: "z nz", c: "c nc", n: "m p", v: "pe po" });
const PAIRS: Record<string, [high: string, low: string]> = {
  bc: ["b", "c"],
  de: ["d", "e"],
  hl: ["h", "l"],
  ix: ["ixh", "ixl"],
  iy: ["iyh", "iyl"],
};
const HIGH_PAGE = 0xff00;
/** Code that takes the stack's address finds it here, in a mirror of RAM that programs leave alone. */
const [STACK_BASE, STACK_REACH] = [0xfc00, 0x200];
const RST_38 = 0xff;
/** A smaller number in a pair is far more often a count than an address. */
const LOWEST_ADDRESS = 0x100;

const isMemory = (text: string) => text.startsWith("(") || text.startsWith("[");
const sizeOf = (text: string) => (text in PAIRS || text === "sp" ? 2 : 1);

function getRegister(state: State, name: string): Value {
  const pair = PAIRS[name];
  if (pair) return both(state.get(pair[0]), state.get(pair[1]), (high, low) => high * 256 + low);
  if (!name.startsWith("sp")) return name === "i" || name === "r" ? undefined : state.get(name);
  state.hasStackAddress = true;
  return STACK_BASE - state.stack.length + (name === "sp" ? 0 : numberIn(name));
}

function setRegister(state: State, name: string, value: Value): void {
  const pair = PAIRS[name];
  if (name === "sp") state.stack = [];
  if (pair) state.registers[pair[0]] = both(value, 8, (whole, bits) => (whole >> bits) & 0xff);
  state.registers[pair?.[1] ?? name] = truncated(value, 1);
}

/** It also steps HL, for the SM83's `[hl+]` and `[hl-]`. */
function operandOf(state: State, text: string): Operand {
  const inside = text.slice(1, -1);
  if (inside.startsWith("$")) return { address: numberIn(inside) };
  if (inside === "c") return { address: plus(HIGH_PAGE, state.get("c")) };
  const [name, rest] = [inside.slice(0, 2), inside.slice(2)];
  const address = getRegister(state, name);
  if (rest.length === 1) setRegister(state, name, plus(address, rest === "+" ? 1 : -1));
  return { address: truncated(plus(address, rest.length > 1 ? numberIn(rest) : 0), 2) };
}

/** Returns the index in `state.stack` of an operand that is on the stack. It is negative for what a caller pushed. */
function stackIndexOf(state: State, { address }: Operand): Value {
  const isOnStack =
    address !== undefined && state.hasStackAddress && Math.abs(address - STACK_BASE) < STACK_REACH;
  return isOnStack ? STACK_BASE - 1 - address : undefined;
}

function read(state: State, text: string, size = 1): Value {
  if (!isMemory(text)) return /^-?\$/.test(text) ? numberIn(text) : getRegister(state, text);
  const operand = operandOf(state, text);
  const index = stackIndexOf(state, operand);
  return index === undefined
    ? state.load(operand, size)
    : (state.stack[index] ?? state.world.input?.(`stack${index}`));
}

function write(state: State, text: string, value: Value, size = 1): void {
  const operand = isMemory(text) ? operandOf(state, text) : undefined;
  const index = operand && stackIndexOf(state, operand);
  if (!operand) setRegister(state, text, value);
  else if (index === undefined) state.store(operand, size, value);
  else if (index >= 0 && index < state.stack.length) state.stack[index] = truncated(value, 1);
}

function load(state: State, to: string, from: string): void {
  const size = Math.max(sizeOf(to), sizeOf(from));
  const value = read(state, from, size);
  if (size === 2 && from.startsWith("$") && (value ?? 0) >= LOWEST_ADDRESS) state.takeAddress(value);
  if (from.startsWith("sp") || from === "i" || from === "r") state.flags = {};
  write(state, to, value, size);
}

function arithmetic(state: State, { mnemonic, operands }: Line): void {
  const [to, from] = [operands.length > 1 ? (operands[0] as string) : "a", operands.at(-1) as string];
  if (to === "sp") {
    const distance = numberIn(from);
    if (distance < 0) state.stack.push(...Array<Value>(-distance).fill(undefined));
    else state.pull(distance);
    state.flags = {};
    return;
  }
  const size = sizeOf(to);
  const cancels = from === to && /^(xor|sub|sbc)/.test(mnemonic);
  const [left, operand] = cancels ? [0, 0] : [getRegister(state, to), read(state, from)];
  const right = mnemonic === "adc" || mnemonic === "sbc" ? plus(operand, state.carry()) : operand;
  const logic = LOGIC[mnemonic];
  if (mnemonic.startsWith("ad") || logic) {
    const result = logic ? both(left, right, logic) : plus(left, right);
    const carry = logic ? false : result === undefined ? undefined : result >= 256 ** size;
    // Adding pairs leaves the zero flag alone.
    state.flags = size === 2 && mnemonic === "add" ? { z: state.flags.z, c: carry } : { c: carry };
    state.tested = result;
    setRegister(state, to, size === 2 ? result : state.test(result, 1));
  } else {
    const result = state.subtract(left, right, size, true);
    if (mnemonic !== "cp") setRegister(state, to, result);
  }
}

function shift(state: State, { mnemonic, operands: [place = "a"] }: Line): void {
  const value = read(state, place);
  const isLeft = mnemonic.charAt(1) === "l";
  const out = both(value, 0, (bits) => (isLeft ? bits >> 7 : bits & 1));
  const sign = both(value, 0, (bits) => (mnemonic === "sra" ? bits >> 7 : Number(mnemonic === "sll")));
  const bit = mnemonic.startsWith("s") ? sign : mnemonic.charAt(2) === "c" ? out : state.carry();
  const result = both(value, bit, (bits, taken) => (isLeft ? bits * 2 + taken : (bits >> 1) + taken * 0x80));
  state.flags = { c: out === undefined ? undefined : out === 1 };
  state.tested = result;
  write(state, place, truncated(result, 1));
}

function exchange(state: State, first: string, second: string): void {
  const isStack = first === "(sp)";
  const [a, b] = [isStack ? state.pull(2) : getRegister(state, first), getRegister(state, second)];
  if (isStack) state.push(b, 2);
  else setRegister(state, first, b);
  setRegister(state, second, a);
}

function transferPort(state: State, { mnemonic, operand, operands: [first = ""] }: Line): void {
  const port = { address: operand ?? plus(IO_SPACE, state.get("c")) };
  if (mnemonic.startsWith("o")) state.store(port, 1, undefined);
  else state.load(port, 1);
  if (mnemonic === "out") return;
  state.flags = {};
  for (const name of mnemonic === "in" ? [first] : ["b", "hl"]) setRegister(state, name, undefined);
}

function compute(state: State, line: Line): void {
  const { mnemonic, operands } = line;
  const [first = "", second = ""] = operands;
  if (mnemonic === "ld" || mnemonic === "ldh") load(state, first, second);
  else if (/^(ad[dc]|sub|sbc|and|x?or|cp)$/.test(mnemonic)) arithmetic(state, line);
  else if (first === "sp" && mnemonic === "inc") state.pull(1);
  else if (first === "sp" && mnemonic === "dec") state.push(undefined, 1);
  else if (mnemonic === "inc" || mnemonic === "dec") {
    const value = plus(read(state, first), mnemonic === "inc" ? 1 : -1);
    write(state, first, sizeOf(first) === 2 ? value : state.test(value, 1));
  } else if (first === "af") {
    if (mnemonic === "push") state.stack.push(state.get("a"), undefined);
    else {
      if (mnemonic === "pop") state.pull(1);
      [state.flags, state.registers.a] = [{}, mnemonic === "pop" ? state.pull(1) : undefined];
    }
  } else if (mnemonic === "push") {
    const [high, low] = PAIRS[first] as [string, string];
    state.stack.push(state.get(high), state.get(low));
  } else if (mnemonic === "pop")
    for (const half of (PAIRS[first] as string[]).toReversed()) state.registers[half] = state.pull(1);
  else if (mnemonic === "ex") exchange(state, first, second);
  else if (/^(r[lr]c?a?|s[lr][al])$/.test(mnemonic)) shift(state, line);
  else if (mnemonic === "swap")
    write(
      state,
      first,
      state.test(
        both(read(state, first), 4, (value) => (value << 4) | (value >> 4)),
        1,
      ),
    );
  else if (mnemonic === "bit")
    state.test(
      both(read(state, second), 1 << Number(first), (a, b) => a & b),
      1,
    );
  else if (mnemonic === "set" || mnemonic === "res") {
    const change = (value: number, bit: number) => (mnemonic === "set" ? value | bit : value & ~bit);
    write(state, second, both(read(state, second), 1 << Number(first), change));
  } else if (mnemonic === "scf") state.flags.c = true;
  else if (/^(in|out|ot)/.test(mnemonic)) transferPort(state, line);
  else if (/^ld[id]r?$/.test(mnemonic)) {
    read(state, "(hl)");
    write(state, "(de)", undefined);
    state.forget(["a", "ixh", "ixl"]);
  } else if (/^(cpl|neg|daa|ccf)$/.test(mnemonic)) [state.flags, state.registers.a] = [{}, undefined];
  else if (!/^(nop|di|ei|im)$/.test(mnemonic)) state.forget();
  if (mnemonic === "swap") state.flags.c = false;
}

export const z80: Semantics = {
  pointerSize: 2,
  alignment: () => 1,
  leave: (state) => state.pull(2),
  returnsToPushed: (state) => state.stack.length >= 2,
  afterCall(state) {
    state.forget();
    // SDCC's functions take their arguments off the stack.
    state.stack = [];
  },
  conditionOf({ mnemonic, flow, operands }) {
    if (mnemonic === "djnz") return {};
    const isConditional = flow !== "next" && operands.length > (flow === "return" ? 0 : 1);
    return isConditional ? CONDITIONS.get(operands[0] as string) : undefined;
  },
  /** Erased ROM reads as `rst $38`, cleared ROM as `nop`, and a prefix that does nothing as a longer `nop`. */
  isUnlikely: ({ bytes, mnemonic, length }) =>
    bytes[0] === RST_38
      ? bytes[1] === RST_38
      : mnemonic === "nop" && (length > 1 || bytes[0] !== 0 || bytes.every((byte) => byte === 0)),
  run(state, line) {
    const { flow, target, operands } = line;
    if (flow === "return") return state.pull(2);
    if (flow === "next") compute(state, line);
    if (flow === "call") state.push(line.pc + line.length, 2);
    if (line.mnemonic === "djnz") state.registers.b = undefined;
    if (flow !== "jump" || target !== undefined) return target;
    return getRegister(state, (operands[0] as string).replace(/[()[\]]/g, ""));
  },
};
