import { conditions, type Line, LOGIC, numberIn, type Semantics } from "./semantics.ts";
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

const CONDITIONS = conditions({
  z: "eq ne",
  n: "mi pl",
  c: "cs cc",
  v: "vs vc",
  hi: "hi ls",
  ge: "ge lt",
  gt: "gt le",
});
const SIZES: Record<string, number> = { b: 1, w: 2, l: 4 };
/** GCC's functions keep these, and most hand-written ones keep the address registers that hold lasting pointers. */
const KEPT = ["a2", "a3", "a4", "a5", "a6", "sp"];
const REGISTER = /^([da]\d|sp)$/;
const ADDRESSING = /^(-?\$[0-9a-f]+|-)?\((\w+)(?:,(\w+)\.([wl]))?\)(\+)?$/;
/** A number in the range of the vectors and the header is a count or an offset. */
const LOWEST_ADDRESS = 0x200;

const OPERATIONS: Record<string, (a: number, b: number) => number> = {
  ...LOGIC,
  eor: (a, b) => a ^ b,
  add: (a, b) => a + b,
  lsl: (a, b) => a * 2 ** b,
  asl: (a, b) => a * 2 ** b,
  lsr: (a, b) => a >>> b,
  asr: (a, b) => a >>> b,
  mulu: (a, b) => a * b,
};

/** The chip has 24 address lines. */
const onBus = (address: Value) =>
  address === undefined || isOnStack(address) ? address : address & 0xffffff;
const isAddressRegister = (text: string) => /^(a\d|sp)$/.test(text);
const getRegister = (state: State, name: string) =>
  name === "sp" ? (state.registers.sp ?? STACK_TOP) : state.get(name);

function setRegister(state: State, name: string, value: Value, size = 4): void {
  // Only a search for a table takes the rest of a register to be zero, as an index needs.
  const rest = size === 4 ? 0 : (state.registers[name] ?? (state.world.input && 0));
  const whole = both(
    truncated(value, size),
    rest,
    (low, old) => old - (truncated(old, size) as number) + low,
  );
  state.registers[name] = name === "sp" && !isOnStack(whole ?? 0) ? undefined : whole;
}

/** It also steps the register of `(a0)+` and `-(a0)`. */
function operandOf(state: State, text: string, size: number): Operand {
  const [, before, register, index, width, after] = ADDRESSING.exec(text) ?? [];
  if (!register) return { address: onBus(numberIn(text)) };
  const start = register === "pc" ? 0 : getRegister(state, register);
  const step = register === "sp" ? Math.max(size, 2) : size;
  const address = plus(start, before === "-" ? -step : before ? numberIn(before) : 0);
  if (before === "-" || after) setRegister(state, register, plus(address, after ? step : 0));
  if (!index) return { address: onBus(address) };
  const added = extended(getRegister(state, index), width === "w" ? 2 : 4);
  // GCC often has the table in the index register.
  const base = onBus(address ?? (width === "l" ? added : undefined));
  return { address: onBus(plus(address, added)), base: (base ?? 0) < LOWEST_ADDRESS ? undefined : base };
}

interface Location {
  get(): Value;
  set(value: Value): void;
}

function locate(state: State, text: string, size: number): Location {
  if (REGISTER.test(text))
    return {
      get: () => truncated(getRegister(state, text), size),
      set: (value) => setRegister(state, text, value, size),
    };
  if (!text.includes("("))
    return {
      get: () => (text.startsWith("#") ? numberIn(text) : undefined),
      set: () => Object.assign(state, { flags: {} }),
    };
  const operand = operandOf(state, text, size);
  return { get: () => state.load(operand, size), set: (value) => state.store(operand, size, value) };
}

function registersIn(list: string): string[] {
  return list.split("/").flatMap((range) => {
    const [first, last] = [Number(range[1]), Number(range.at(-1))];
    return Array.from({ length: last - first + 1 }, (_, at) => `${range[0]}${first + at}`);
  });
}

function moveMultiple(state: State, [from = "", to = ""]: string[], size: number): void {
  const isSave = to.includes("(");
  const registers = registersIn(isSave ? from : to);
  const operand = operandOf(state, isSave ? to : from, size * registers.length);
  registers.forEach((name, at) => {
    // One reference to the first address stands for all.
    const place =
      at === 0 || isOnStack(operand.address ?? 0) ? { address: plus(operand.address, at * size) } : undefined;
    if (!isSave) setRegister(state, name, place && extended(state.load(place, size), size));
    else if (place) state.store(place, size, state.registers[name]);
  });
}

function takeAddress(state: State, address: Value): void {
  if ((onBus(address) ?? 0) >= LOWEST_ADDRESS) state.takeAddress(onBus(address));
}

function compute(state: State, line: Line): void {
  const { mnemonic, operands } = line;
  const [first = "", last = ""] = [operands[0], operands.at(-1)];
  if (mnemonic.startsWith("movem")) moveMultiple(state, operands, mnemonic.endsWith("l") ? 4 : 2);
  else if (mnemonic === "lea" || mnemonic === "pea") {
    const { address, base } = operandOf(state, first, 4);
    if (!/\((a\d|sp)/.test(first)) takeAddress(state, base ?? address);
    locate(state, mnemonic === "lea" ? last : "-(sp)", 4).set(address);
  } else if (mnemonic === "link" || mnemonic === "unlk" || mnemonic === "exg") {
    for (const register of [...operands, "sp"]) state.registers[register] = undefined;
    state.memory.clear();
  } else if (operands.length > 0) operate(state, line);
}

function operate(state: State, { mnemonic, operands }: Line): void {
  const [full = "", suffix = ""] = mnemonic.split(".");
  const name = full.replace(/^(add|sub|cmp|and|or|eor|move)[aiq]$/, "$1");
  const [first = "", last = ""] = [operands[0], operands.at(-1)];
  const given = SIZES[suffix] ?? (full === "moveq" || REGISTER.test(last) ? 4 : 1);
  // An address register always takes the whole value, and sets no flags.
  const isWhole = isAddressRegister(last);
  const size = isWhole || name === "mulu" ? 4 : given;
  const read = operands.length > 1 ? locate(state, first, given).get() : undefined;
  const source = isWhole ? extended(read, given) : read;
  if (first.startsWith("#") && suffix === "l" && /^(move|add)$/.test(name) && isPointer(source))
    takeAddress(state, source);
  const place = locate(state, last, name === "ext" ? 4 : size);
  const flags = state.flags;
  const operation = OPERATIONS[name];
  state.flags = name === "move" || name === "tst" ? { c: false, v: false } : {};
  if (name === "move" || name === "clr") place.set(state.test(name === "clr" ? 0 : source, size));
  else if (name === "tst") state.subtract(place.get(), 0, size, true);
  else if (name === "cmp") state.subtract(place.get(), source, size, true);
  else if (name === "sub") place.set(state.subtract(place.get(), source, size, true));
  else if (name === "ext") place.set(state.test(extended(place.get(), size / 2), 4));
  else if (operation)
    place.set(state.test(both(truncated(place.get(), isWhole ? 4 : given), source, operation), size));
  else {
    state.tested = undefined;
    if (!/^s(?!wap|ub|bcd)/.test(name)) place.get();
    if (/^(div|mul|swap)/.test(name)) setRegister(state, last, undefined);
    else if (!/^(btst|cmpm|chk)$/.test(name)) place.set(undefined);
  }
  if (isWhole && name !== "cmp") state.flags = flags;
}

/** A pointer's top byte is 0, or all ones for RAM. Other long numbers are commands to the video chip and the like. */
const isPointer = (value: Value) => value !== undefined && [0, 0xff, 0xe0].includes(value >>> 24);

const leave = (state: State) => onBus(locate(state, "(sp)+", 4).get());

export const m68000: Semantics = {
  pointerSize: 4,
  alignment: () => 2,
  leave,
  afterCall: (state) => state.forget(KEPT),
  returnsToPushed: (_, previous) => previous !== undefined && /^(pea|move\.l .*-\(sp\)$)/.test(previous.text),
  conditionOf: ({ flow, mnemonic }) =>
    flow !== "branch" ? undefined : mnemonic.startsWith("d") ? {} : CONDITIONS.get(mnemonic.slice(1, 3)),
  /** Small numbers in a table read as `ori.b`, whose real use has a zero above its byte and something in it. */
  isUnlikely: ({ mnemonic, bytes }) =>
    mnemonic.startsWith("chk") ||
    (/^(ori|andi|subi|addi|eori|cmpi)\.b/.test(mnemonic) &&
      ((bytes[2] !== 0 && bytes[2] !== 0xff) || (mnemonic === "ori.b" && bytes[3] === 0))),
  pointers: {
    entryOf: (pointer) => ({ address: pointer, mode: {} }),
    isPrologue: ({ text }) => /^(link|movem\.l .*-\(sp\)$)/.test(text),
  },
  run(state, line) {
    const { flow, mnemonic, operands, target } = line;
    if (flow === "next") compute(state, line);
    if (flow === "next" || mnemonic === "trap") return undefined;
    if (flow === "return") return mnemonic === "rts" ? leave(state) : undefined;
    if (mnemonic.startsWith("db")) setRegister(state, operands[0] as string, undefined);
    const place = target === undefined ? operandOf(state, operands[0] as string, 4) : undefined;
    if (place?.base !== undefined) takeAddress(state, place.base);
    if (flow === "call") locate(state, "-(sp)", 4).set(line.pc + line.length);
    return target ?? place?.address;
  },
};
