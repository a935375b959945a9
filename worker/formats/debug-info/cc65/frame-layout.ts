/**
 * Works out a C function's frame from its `csym` records and the first and last of its instructions. The records give
 * the arguments and then the variables of the outermost block, in order, each with an offset but no size or type.
 */
import type { Fields } from "./records.ts";
import { type NamedOperand, Opcode } from "./references.ts";
import { type Cc65Place, type CFrame, REGISTER_BANK_SIZE } from "./routine.ts";

export interface FunctionCode {
  bytes: Uint8Array;
  /** The instructions that name something from outside the function, in order. */
  operands: NamedOperand[];
  /** Where the code of its last source line starts. */
  lastLine: number;
  registerBank: number | undefined;
}

export interface Slot {
  name: string;
  size: number | undefined;
  isArgument: boolean;
  place: Cc65Place;
}

export interface Layout {
  prologue: number;
  frame: CFrame;
  slots: Slot[];
  /** The bytes that the variables of the outermost block take on the stack. */
  variableBytes: number;
}

/** A variable while it is being placed. One in the register bank has a slot too, for what was in the bank before. */
interface Entry {
  name: string;
  isArgument: boolean;
  index?: number;
  offset: number | undefined;
  size: number | undefined;
}

const CALL_LENGTH = 3;
/** What a function starts with to push its last argument, which it gets in registers, or a variadic call's count. */
const PUSHED = new Map(Object.entries({ pusha: 1, pushax: 2, pusheax: 4, enter: 1 }));
const ARGUMENT_COUNT = "__argsize__";
/** An inlined swap is `lda (sp),y`, and then these bytes: `ldx regbank`, `sta regbank`, `txa` and `sta (sp),y`. */
const INLINE_SWAP_LENGTH = 7;
/** The bytes of `lda regbank,x`, `sta (sp),y`, `dey`, `dex` and `bne`. */
const SAVING_LOOP_LENGTH = 8;
const LOADS: number[] = [Opcode.LDA_ZP, Opcode.LDX_ZP, Opcode.LDA_ZP_X];
const VARIADIC: Cc65Place = {
  kind: "unknown",
  why: "its function is variadic, and the sizes of its arguments are not known",
};

/** Returns where each swap of a `register` argument with the register bank ends. */
function swapEnds({ operands }: FunctionCode): number[] {
  return operands.flatMap(({ name, offset, bytes: [opcode, address] }, at) => {
    if (name.startsWith("regswap")) return offset + CALL_LENGTH;
    const [next, last] = operands.slice(at + 1, at + 3);
    const isInlined =
      name === "regbank" &&
      opcode === Opcode.LDX_ZP &&
      next?.bytes[0] === Opcode.STA_ZP &&
      next.bytes[1] === address &&
      last?.offset === offset + INLINE_SWAP_LENGTH - 2 &&
      operands.slice(0, at).every((earlier) => earlier.name !== name || earlier.bytes[1] !== address);
    return isInlined ? offset + INLINE_SWAP_LENGTH : [];
  });
}

/** Lists the instructions that name a variable in the register bank. An indexed one may name the byte before it. */
function usesInBank(
  { operands, registerBank = 0 }: FunctionCode,
  { index = 0, size = 0 }: Entry,
): NamedOperand[] {
  return operands.filter(({ name, bytes: [opcode, address = 0] }) => {
    const byte = address - registerBank - index + Number(opcode === Opcode.LDA_ZP_X);
    return name === "regbank" && byte >= 0 && byte < size;
  });
}

/** The function's closing brace gives the register bank back, unless the function never returns. */
function restoreOf({ bytes, operands, lastLine }: FunctionCode): NamedOperand | undefined {
  const returns = bytes.at(-1) === Opcode.RTS || operands.at(-1)?.offset === bytes.length - CALL_LENGTH;
  return returns ? operands.find(({ name, offset }) => name === "regbank" && offset >= lastLine) : undefined;
}

/** Returns the bytes that the function's last instructions take off the stack. */
function droppedAtEnd({ bytes, operands }: FunctionCode): number | undefined {
  const last = operands.at(-1);
  const ending = last && [...bytes.subarray(last.offset)];
  const isJump = ending?.length === CALL_LENGTH && ending[0] === Opcode.JMP;
  const isCall = ending?.length === CALL_LENGTH + 1 && ending.at(-1) === Opcode.RTS;
  if (!last || !(isJump || isCall)) return undefined;
  if (last.name === "addysp")
    return bytes[last.offset - 2] === Opcode.LDY ? bytes[last.offset - 1] : undefined;
  return Number(/^incsp(\d)$/.exec(last.name)?.[1]) || undefined;
}

/** The register bank is given out from its end, to the arguments first, so each size follows from the one before. */
function entriesOf(symbols: Fields[], swaps: number): Entry[] {
  let [free, left] = [REGISTER_BANK_SIZE, swaps];
  return symbols.map(({ name = "", sc, offs = "0" }) => {
    const offset = Number(offs);
    if (sc !== "reg") return { name, isArgument: offset >= 0, offset, size: undefined };
    const size = free - offset;
    free = offset;
    return { name, isArgument: left-- > 0, index: offset, offset: undefined, size };
  });
}

/** Fills in the variables' offsets and sizes, and returns the lowest offset. */
function placeVariables(variables: Entry[], code: FunctionCode): number {
  let bottom = 0;
  for (const entry of variables) {
    // Versions after 2.19 do not save the register bank in `main`.
    if (entry.index === undefined) entry.size = bottom - (entry.offset ?? 0);
    else if (LOADS.includes(usesInBank(code, entry)[0]?.bytes[0] ?? 0))
      entry.offset = bottom - (entry.size ?? 0);
    bottom = entry.offset ?? bottom;
  }
  return bottom;
}

/** Each argument reaches up to the one before it, and the first up to `top`. The last is at `lowest`. */
function placeArguments(parameters: Entry[], lowest: number, top: number | undefined): void {
  let below: number | undefined = lowest;
  for (const entry of parameters.toReversed()) {
    entry.offset ??= below;
    below = entry.offset === undefined || entry.size === undefined ? undefined : entry.offset + entry.size;
  }
  let above = top;
  for (const entry of parameters) {
    if (above !== undefined && entry.size !== undefined) entry.offset ??= above - entry.size;
    if (above !== undefined && entry.offset !== undefined) entry.size ??= above - entry.offset;
    above = entry.offset;
  }
}

/** Returns undefined if the records contradict each other. */
export function layoutOf(records: Fields[], code: FunctionCode): Layout | undefined {
  const isVariadic = records.some(({ name }) => name === ARGUMENT_COUNT);
  const [opening] = code.operands;
  const pushed = (opening?.offset === 0 && PUSHED.get(opening.name)) || 0;
  const swaps = swapEnds(code);
  const symbols = records.filter(
    ({ name, sc }) => name !== ARGUMENT_COUNT && (sc === "auto" || sc === "reg"),
  );
  const entries = entriesOf(symbols, swaps.length);
  const parameters = entries.filter(({ isArgument }) => isArgument);
  const [first, last] = [parameters[0], parameters.at(-1)];
  const bottom = placeVariables(
    entries.filter(({ isArgument }) => !isArgument),
    code,
  );
  if (last && pushed > 0 && !isVariadic) last.size ??= pushed;
  const dropped = isVariadic ? undefined : droppedAtEnd(code);
  placeArguments(parameters, Number(isVariadic), dropped === undefined ? undefined : dropped + bottom);
  const isSound = ({ size = 1, index = 0, offset = 0 }: Entry) =>
    [size, index, offset].every(Number.isSafeInteger) && size > 0 && index >= 0;
  if (!entries.every(isSound)) return undefined;

  const saved = entries.filter(({ index, offset }) => index !== undefined && offset !== undefined);
  const restore = saved[0] && restoreOf(code);
  const total = first ? (first.offset ?? Number.NaN) + (first.size ?? Number.NaN) : 0;
  // A trampoline for `#pragma wrapped-call` declares no arguments, but the function that it calls removes some.
  const isWrapper = code.operands.some(({ name }) => name === "callptr4");
  return {
    prologue: swaps.at(-1) ?? (pushed && CALL_LENGTH),
    frame: {
      pushed,
      popped: isVariadic || isWrapper || !(total >= pushed) ? undefined : total - pushed,
      ...(isVariadic && { isVariadic }),
      saved: saved.map((entry) => {
        const { index = 0, size = 0, offset = 0 } = entry;
        const [copy] = offset < 0 && size > 2 ? usesInBank(code, entry) : [];
        return { index, size, offset, ...(copy && { savedFrom: copy.offset + SAVING_LOOP_LENGTH }) };
      }),
      ...(restore && { restoresFrom: restore.offset }),
    },
    slots: entries.map(({ name, size, isArgument, index, offset }): Slot => {
      const onStack: Cc65Place = isVariadic && isArgument ? VARIADIC : { kind: "stack", offset: offset ?? 0 };
      const place: Cc65Place = index === undefined ? onStack : { kind: "register", index, size: size ?? 0 };
      return { name, size, isArgument, place };
    }),
    variableBytes: -bottom,
  };
}
