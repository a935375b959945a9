/** Follows the 65816's register widths, data bank and direct page through the instructions of the source. */

import { CallError } from "../../base/errors.ts";
import type { Mode } from "../instructions/instruction.ts";
import type { Dialect, Statement, TrackedMode } from "./encoder.ts";
import { fitted } from "./operands.ts";

const [FLAG_M, FLAG_X] = [0x20, 0x10];
const MAX_TRACKED_BYTES = 32;

/** The parts of the mode that an instruction pushes or pulls, by the last letter of its name. */
const PARTS: Record<string, (keyof Mode)[]> = {
  p: ["shortA", "shortIndex"],
  b: ["dataBank"],
  d: ["directPage"],
};

const without = (mode: TrackedMode, parts: (keyof TrackedMode)[]): TrackedMode =>
  Object.fromEntries(Object.entries(mode).filter(([part]) => !parts.includes(part as keyof Mode)));

const only = (mode: Mode, parts: (keyof Mode)[]): Mode =>
  Object.fromEntries(parts.flatMap((part) => (mode[part] === undefined ? [] : [[part, mode[part]]])));

function sizeOf(register: string, mode: Mode): number | undefined {
  if (!"axy".includes(register)) return register === "d" ? 2 : 1;
  const isShort = register === "a" ? mode.shortA : mode.shortIndex;
  return isShort === undefined ? undefined : isShort ? 1 : 2;
}

function pushed(mode: TrackedMode, bytes: Mode[]): TrackedMode {
  return { ...mode, stack: [...(mode.stack ?? []), ...bytes].slice(-MAX_TRACKED_BYTES) };
}

function moved(mode: TrackedMode, isPush: boolean, register: string): TrackedMode {
  const size = sizeOf(register, mode);
  if (size === undefined) return without(mode, ["stack"]);
  const parts = PARTS[register] ?? [];
  if (isPush) return pushed(mode, size === 1 ? [only(mode, parts)] : [{}, only(mode, parts)]);
  const { stack = [] } = mode;
  return { ...without(mode, parts), ...only(stack.at(-1) ?? {}, parts), stack: stack.slice(0, -size) };
}

export function modeAfter(
  name: string,
  [, low = 0, high = 0]: number[],
  { mode, address }: Statement,
): TrackedMode {
  if (name === "rep" || name === "sep") {
    const isShort = name === "sep";
    return {
      ...mode,
      ...(low & FLAG_M && { shortA: isShort }),
      ...(low & FLAG_X && { shortIndex: isShort }),
    };
  }
  if (name === "phk") return pushed(mode, [{ dataBank: address >> 16 }]);
  if (name === "pea")
    return pushed(mode, [{ dataBank: high }, { dataBank: low, directPage: high * 256 + low }]);
  if (name === "pei" || name === "per") return pushed(mode, [{}, {}]);
  if (/^p[hl]/.test(name)) return moved(mode, name[1] === "h", name.slice(2));
  // A block move leaves its destination in the data bank.
  if (name === "mvn" || name === "mvp") return { ...mode, dataBank: low };
  if (name === "tcd") return without(mode, ["directPage"]);
  // A call puts its return address on top of what was pushed, and takes it off again.
  return name === "tcs" || name === "txs" ? without(mode, ["stack"]) : mode;
}

function isEightBits({ value, operands }: Statement): boolean {
  const bits = value(operands);
  if (bits !== 8 && bits !== 16) throw new CallError("A register has 8 or 16 bits.");
  return bits === 8;
}

export const MODE_DIRECTIVES: Dialect["modeDirectives"] = {
  a8: () => ({ shortA: true }),
  a16: () => ({ shortA: false }),
  i8: () => ({ shortIndex: true }),
  i16: () => ({ shortIndex: false }),
  accu: (statement) => ({ shortA: isEightBits(statement) }),
  index: (statement) => ({ shortIndex: isEightBits(statement) }),
  databank: (statement) => ({ dataBank: fitted(statement, statement.value(statement.operands), 8) }),
  dpage: (statement) => ({ directPage: fitted(statement, statement.value(statement.operands), 16) }),
};
