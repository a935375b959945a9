/**
 * Works out a C function's frame from its `csym` records and the first and last of its instructions. The records give
 * the arguments and then the variables of the outermost block, in order, each with an offset but no size or type.
 */
import type { Fields } from "./records.ts";
import { Opcode } from "./references.ts";
import { type Cc65Place, type CFrame, REGISTER_BANK_SIZE, type SavedRegisters } from "./routine.ts";

export interface FunctionCode {
  bytes: Uint8Array;
  calleeAt(offset: number): string | undefined;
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
}

const CALL_LENGTH = 3;
/** What a function starts with to push its last argument, which it gets in registers, or a variadic call's count. */
const PUSHED: Record<string, number> = { pusha: 1, pushax: 2, pusheax: 4, enter: 1 };
const ARGUMENT_COUNT = "__argsize__";
/** After `ldx regbank` and `sta regbank`, an inlined swap ends with `txa` and `sta (sp),y`. */
const INLINE_SWAP_LENGTH = 7;

/** Returns where each swap of a `register` argument with the register bank ends. They are all in the prologue. */
function swapEnds({ bytes, calleeAt, registerBank = Number.NaN }: FunctionCode, from: number): number[] {
  const ends: number[] = [];
  // A swap takes at most 11 bytes, and the next one follows it directly.
  for (let at = from; at < (ends.at(-1) ?? from) + 8; at++) {
    const [opcode, operand = 0, next, again] = bytes.subarray(at);
    const isInBank = operand >= registerBank && operand < registerBank + REGISTER_BANK_SIZE;
    if (calleeAt(at)?.startsWith("regswap")) ends.push(at + CALL_LENGTH);
    else if (opcode === Opcode.LDX_ZP && isInBank && next === Opcode.STA_ZP && again === operand)
      ends.push(at + INLINE_SWAP_LENGTH);
  }
  return ends;
}

/** Returns the bytes that the function's last instructions take off the stack. */
function droppedAtEnd({ bytes, calleeAt }: FunctionCode): number | undefined {
  const isTail = calleeAt(bytes.length - CALL_LENGTH) !== undefined;
  const at = bytes.length - CALL_LENGTH - (isTail ? 0 : 1);
  if (isTail ? bytes[at] !== Opcode.JMP : bytes.at(-1) !== Opcode.RTS) return undefined;
  const callee = calleeAt(at) ?? "";
  if (callee === "addysp") return bytes[at - 2] === Opcode.LDY ? bytes[at - 1] : undefined;
  return Number(/^incsp(\d)$/.exec(callee)?.[1]) || undefined;
}

/** The exit restores the variables in order, so it begins at the last store to the first variable's bytes. */
function restoreStart(
  { bytes, registerBank = Number.NaN }: FunctionCode,
  first: SavedRegisters,
): number | undefined {
  const isStore = (opcode: number, at: number) =>
    (opcode === Opcode.STA_ZP && bytes[at + 1] === registerBank + first.index) ||
    (opcode === Opcode.STA_ZP_X && Math.abs((bytes[at + 1] ?? 0) - registerBank - first.index) <= 1);
  const at = bytes.findLastIndex(isStore);
  return at < 0 ? undefined : at;
}

/** The register bank is given out from its end, so each variable reaches up to the one before it. */
function registerSizes(symbols: Fields[]): Map<Fields, number> {
  const inBank = symbols.filter(({ sc }) => sc === "reg");
  const indexAt = (at: number) => (at < 0 ? REGISTER_BANK_SIZE : Number(inBank[at]?.offs ?? 0));
  return new Map(inBank.map((symbol, at) => [symbol, indexAt(at - 1) - indexAt(at)]));
}

/** Returns undefined if the records contradict each other. */
export function layoutOf(records: Fields[], code: FunctionCode): Layout | undefined {
  const isVariadic = records.some(({ name }) => name === ARGUMENT_COUNT);
  const symbols = records.filter(
    ({ name, sc }) => name !== ARGUMENT_COUNT && (sc === "auto" || sc === "reg"),
  );
  const first = code.calleeAt(0) ?? "";
  const pushed = Object.hasOwn(PUSHED, first) ? (PUSHED[first] as number) : 0;
  const swaps = swapEnds(code, pushed && CALL_LENGTH);
  const inBank = registerSizes(symbols);
  const swapped = [...inBank.keys()].slice(0, swaps.length);
  const offsetOf = ({ offs = "0" }: Fields) => Number(offs);
  const isArgument = (symbol: Fields) =>
    inBank.has(symbol) ? swapped.includes(symbol) : offsetOf(symbol) >= 0;
  const [parameters, variables] = [
    symbols.filter(isArgument),
    symbols.filter((symbol) => !isArgument(symbol)),
  ];

  // A register variable has a slot on the stack too, for what was in the bank before.
  const offsets = new Map<Fields, number>();
  const sizes = new Map<Fields, number | undefined>();
  let bottom = 0;
  for (const symbol of variables) {
    const offset = inBank.has(symbol) ? bottom - (inBank.get(symbol) as number) : offsetOf(symbol);
    offsets.set(symbol, offset);
    sizes.set(symbol, bottom - offset);
    bottom = offset;
  }
  const dropped = isVariadic ? undefined : droppedAtEnd(code);
  let top = dropped === undefined ? undefined : dropped + bottom;
  if (parameters.length === 1 && pushed > 0 && !isVariadic) top = pushed;
  const lowest = isVariadic ? 1 : 0;
  let above = top;
  for (const [at, symbol] of parameters.entries()) {
    const size = inBank.get(symbol);
    const offset = size === undefined ? offsetOf(symbol) : registerOffset(parameters, at);
    if (offset !== undefined) offsets.set(symbol, offset);
    const isLast = at === parameters.length - 1 && pushed > 0 && !isVariadic;
    const between = above === undefined || offset === undefined ? undefined : above - offset;
    sizes.set(symbol, size ?? (isLast ? pushed : between));
    above = offset;
  }

  /** Counts up from the last argument if only `register` ones follow, and otherwise down from the one before. */
  function registerOffset(list: Fields[], at: number): number | undefined {
    const rest = list.slice(at + 1).map((symbol) => inBank.get(symbol));
    if (!rest.includes(undefined)) return rest.reduce((sum: number, size) => sum + (size ?? 0), lowest);
    return above === undefined ? undefined : above - (inBank.get(list[at] as Fields) as number);
  }

  if ([...sizes.values()].some((size) => size !== undefined && !(Number.isSafeInteger(size) && size > 0)))
    return undefined;
  if ([...inBank.keys()].some((symbol) => !(offsetOf(symbol) >= 0))) return undefined;
  const [leading] = parameters;
  const total = leading ? (offsets.get(leading) ?? Number.NaN) + (sizes.get(leading) ?? Number.NaN) : 0;
  const saved = [...inBank].flatMap(([symbol, size]): SavedRegisters | never[] => {
    const offset = offsets.get(symbol);
    return offset === undefined ? [] : { index: offsetOf(symbol), size, offset };
  });
  const placeOf = (symbol: Fields): Cc65Place => {
    const size = inBank.get(symbol);
    if (size !== undefined) return { kind: "register", index: offsetOf(symbol), size };
    return isVariadic && isArgument(symbol)
      ? { kind: "unknown", why: "its function is variadic, and the sizes of its arguments are not known" }
      : { kind: "stack", offset: offsetOf(symbol) };
  };
  return {
    prologue: swaps.at(-1) ?? (pushed && CALL_LENGTH),
    frame: {
      pushed,
      popped: isVariadic || !(total >= pushed) ? undefined : total - pushed,
      ...(isVariadic && { isVariadic }),
      saved,
      ...(saved[0] && { restoresFrom: restoreStart(code, saved[0]) }),
    },
    slots: symbols.map((symbol) => ({
      name: symbol.name ?? "",
      size: sizes.get(symbol),
      isArgument: isArgument(symbol),
      place: placeOf(symbol),
    })),
  };
}
