/** The ARM7TDMI, in both its instruction sets. */

import { conditions, holds, type Line, numberIn, type Semantics } from "./semantics.ts";
import {
  both,
  extended,
  isOnStack,
  type Operand,
  plus,
  STACK_TOP,
  type State,
  truncated,
  type Value,
} from "./state.ts";

/** The conditions in the order of their codes. */
const NAMES = "eq ne hs lo mi pl vs vc hi ls ge lt gt le".split(" ");
const CONDITIONS = conditions({
  z: "eq ne",
  c: "hs lo",
  n: "mi pl",
  v: "vs vc",
  hi: "hi ls",
  ge: "ge lt",
  gt: "gt le",
});
/** A called function keeps these, by the procedure call standard. */
const KEPT = ["r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "sp"];
/** Memory that programs use lies between these. */
const [LOWEST_ADDRESS, ADDRESSES_END] = [0x02000000, 0x10000000];
const isAddress = (value: Value) => value !== undefined && value >= LOWEST_ADDRESS && value < ADDRESSES_END;

const OPERATIONS: Record<string, (a: number, b: number) => number> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  rsb: (a, b) => b - a,
  and: (a, b) => a & b,
  orr: (a, b) => a | b,
  eor: (a, b) => a ^ b,
  bic: (a, b) => a & ~b,
  mul: Math.imul,
  lsl: (a, b) => (b > 31 ? 0 : a << b),
  lsr: (a, b) => (b > 31 ? 0 : a >>> b),
  asr: (a, b) => a >> Math.min(b, 31),
  ror: (a, b) => (a >>> b) | (a << (32 - b)),
};

function conditionName({ mode, bytes, flow }: Line): string | undefined {
  if (mode.thumb) return flow === "branch" ? NAMES[(bytes[1] as number) & 15] : undefined;
  return NAMES[(bytes[3] as number) >> 4];
}

function get(state: State, line: Line, text: string): Value {
  if (text.startsWith("#")) return numberIn(text);
  if (text.startsWith("-")) return both(get(state, line, text.slice(1)), 0, (value) => -value);
  if (text === "sp") return state.registers.sp ?? STACK_TOP;
  if (text !== "pc") return state.get(text);
  if (!line.mode.thumb) return line.pc + 8;
  // The PC is rounded down to a word where a constant is added to it.
  return line.text.includes("#") || line.text.includes("[") ? ((line.pc + 4) & ~3) >>> 0 : line.pc + 4;
}

function set(state: State, name: string, value: Value): void {
  const whole = truncated(value, 4);
  state.registers[name] = name === "sp" && !isOnStack(whole ?? 0) ? undefined : whole;
}

/** Reads `r1`, `r1, lsl #2`, or a constant with its rotation. */
function shifted(state: State, line: Line, [first = "#0", shift]: string[]): Value {
  const value = get(state, line, first);
  if (shift === undefined) return value;
  const [name = "", amount] = shift.startsWith("#") ? ["ror", shift] : shift.split(" ");
  const operation = OPERATIONS[name];
  return operation && amount ? both(value, get(state, line, amount), operation) : undefined;
}

/** It also writes the address back, where the instruction does. */
function operandOf(state: State, line: Line): Operand {
  const [, inside = "", ...after] = line.operands;
  const [register = "", ...offset] = inside.replace(/[[\]!]/g, "").split(", ");
  const [start, added] = [get(state, line, register), shifted(state, line, offset)];
  const address = truncated(plus(start, added), 4);
  if (after.length > 0) set(state, register, plus(start, shifted(state, line, after)));
  else if (inside.endsWith("!")) set(state, register, address);
  const isIndexed = offset.length > 0 && !offset[0]?.startsWith("#");
  const base = isIndexed && address === undefined ? [start, added].find(isAddress) : undefined;
  return isAddress(address) || isOnStack(address ?? 0) || base
    ? { address, base }
    : { address: state.world.input && address };
}

/** `mnemonic` has no condition. */
function transfer(state: State, line: Line, mnemonic: string): void {
  const register = line.operands[0] as string;
  const size = mnemonic.endsWith("b") ? 1 : mnemonic.endsWith("h") ? 2 : 4;
  if (mnemonic.startsWith("str")) {
    const value = get(state, line, register);
    state.store(operandOf(state, line), size, value);
    return;
  }
  const value = state.load(operandOf(state, line), size);
  if (line.operand !== undefined && size === 4 && isAddress(value)) state.takeAddress(value);
  set(state, register, mnemonic.startsWith("ldrs") ? extended(value, size) : value);
}

function transferMultiple(state: State, line: Line, name: string): void {
  const isStack = name === "push" || name === "pop";
  const base = isStack ? "sp!" : (line.operands[0] as string);
  const registers = (line.operands.at(-1) as string).replace(/[{}^ ]/g, "").split(",");
  const order = name === "push" ? "db" : (/^(?:ld|st)m([id][ab])/.exec(line.mnemonic)?.[1] ?? "ia");
  const length = 4 * registers.length;
  const start = get(state, line, base.replace("!", ""));
  const first = plus(start, { ib: 4, da: 4 - length, db: -length }[order] ?? 0);
  if (base.endsWith("!"))
    set(state, base.slice(0, -1), plus(start, order.startsWith("d") ? -length : length));
  registers.forEach((register, at) => {
    const address = plus(first, 4 * at);
    const operand = { address: isAddress(address) || isOnStack(address ?? 0) ? address : undefined };
    if (name === "push" || name === "stm") state.store(operand, 4, get(state, line, register));
    else set(state, register, state.load(operand, 4));
  });
}

function compute(state: State, line: Line): void {
  const { operands } = line;
  const condition = conditionName(line);
  const mnemonic = condition ? line.mnemonic.slice(0, -2) : line.mnemonic;
  const name = mnemonic === "push" ? mnemonic : mnemonic.slice(0, 3);
  const [to = "", ...sources] = operands;
  const operation = OPERATIONS[name];
  if (/^(push|pop|ldm|stm)$/.test(name)) transferMultiple(state, line, name);
  else if (name === "ldr" || name === "str") transfer(state, line, mnemonic);
  else if (name === "cmp") state.subtract(get(state, line, to), shifted(state, line, sources), 4, false);
  else if (operation || name === "mov" || name === "mvn") {
    const [left = to, ...right] = !operation || sources.length === 1 ? [to, ...sources] : sources;
    const [a, b] = [operation && get(state, line, left), shifted(state, line, right)];
    const value = operation ? both(a, b, operation) : both(b, name === "mvn" ? -1 : 0, (x, y) => x ^ y);
    if (left === "pc" && to !== "pc" && operation && isAddress(value)) state.takeAddress(value);
    if (mnemonic.length > 3 && name === "sub") state.subtract(a, b, 4, false);
    else if (mnemonic.length > 3) {
      state.flags = {};
      state.test(value, 4);
    }
    set(state, to, value);
  } else if (name === "msr") state.forget(KEPT.slice(0, 4));
  else {
    [state.flags, state.tested] = [{}, undefined];
    if (/^(tst|teq|cmn)$/.test(name)) return;
    for (const register of /^[su]m/.test(name) ? operands.slice(0, 2) : [to]) set(state, register, undefined);
  }
}

/** Carries out an instruction that may or may not run, and forgets whatever it would change. */
function computeMaybe(state: State, line: Line): void {
  const before = { ...state.registers };
  compute(state, line);
  for (const [name, value] of Object.entries(state.registers))
    if (value !== before[name]) state.registers[name] = undefined;
  if (/^(st|push)/.test(line.mnemonic)) state.memory.clear();
  if (/^(cm|t)|s..$/.test(line.mnemonic)) state.flags = {};
}

function exchange(state: State, pointer: Value): Value {
  if (pointer !== undefined) state.mode = { thumb: pointer % 2 === 1 };
  return both(pointer, 1, (address) => (address & ~1) >>> 0);
}

const isLongBranch = (line: Line) => line.mode.thumb && line.mnemonic === "bl" && line.target !== undefined;

export const arm: Semantics = {
  pointerSize: 4,
  alignment: ({ thumb }) => (thumb ? 2 : 4),
  leave: (state) => exchange(state, state.registers.lr),
  afterCall: (state) => state.forget(KEPT),
  returnsToPushed: () => false,
  conditionOf: (line) => (line.flow === "next" ? undefined : CONDITIONS.get(conditionName(line) ?? "")),
  flowOf(line, previous) {
    if (isLongBranch(line)) return "call";
    if (line.flow === "next" || line.flow === "invalid" || line.target !== undefined) return line.flow;
    if (previous && /^mov\w* lr, pc$/.test(previous.text)) return "call";
    return line.flow;
  },
  /** Cleared ROM reads as a shift by 0 or as `andeq`, and no compiler writes half of a long branch. */
  isUnlikely: ({ bytes, text, mode }) =>
    text.startsWith(".inst") ||
    (mode.thumb === true && /^(bl lr|add lr, pc, #)/.test(text)) ||
    bytes.subarray(0, 4).every((byte) => byte === 0),
  pointers: {
    entryOf: (pointer) => ({ address: (pointer & ~1) >>> 0, mode: { thumb: pointer % 2 === 1 } }),
    isPrologue: ({ text }) => /^push .*lr\}$/.test(text),
  },
  run(state, line) {
    const { mnemonic, target, operands } = line;
    if (mnemonic.startsWith("svc")) return undefined;
    if (isLongBranch(line) || line.flow === "call")
      set(state, "lr", line.pc + line.length + Number(line.mode.thumb));
    if (line.nextMode) state.mode = line.nextMode;
    if (target !== undefined || line.flow === "call") return target;
    if (mnemonic.startsWith("bx")) return exchange(state, get(state, line, operands[0] as string));
    const condition = line.flow === "next" ? CONDITIONS.get(conditionName(line) ?? "") : undefined;
    if (!condition || holds(state, condition)) compute(state, line);
    else computeMaybe(state, line);
    return line.flow === "next" ? undefined : both(state.registers.pc, 1, (address) => (address & ~1) >>> 0);
  },
};
