/** Rewrites the ways in which RGBDS, WLA DX, SDCC and Zilog spell an instruction into the one way of the tables. */

import { inside, splitOperands } from "./operands.ts";

export interface Operand {
  /** A register as the tables write it, `(ixO)` or `spO` with an offset, `(*)` for memory, or `*` for a value. */
  shape: string;
  expression: string;
  /** Set for a sum in round brackets, which may only group it. */
  mayBeValue?: boolean;
}

export interface Spelled {
  name: string;
  operands: Operand[];
}

const SM83_REGISTER = /^(?:[abcdehl]|af|bc|de|hl|sp)$/;
const Z80_REGISTER = /^(?:[abcdehlir]|af'?|bc|de|hl|sp|i[xy][hl]?)$/;
const POINTERS = new Map([
  ...["bc", "de", "hl", "sp", "c", "hl+", "hl-"].map((name) => [name, name] as const),
  ["hli", "hl+"],
  ["hld", "hl-"],
]);
const ON_ACCUMULATOR = /^(?:sub|and|xor|or|cp|cpl|neg|daa)$/;

const register = (shape: string): Operand => ({ shape, expression: shape });
const withoutHash = (text: string) => text.replace(/^([+-]?)\s*#/, "$1");

function memoryOperand(inner: string, isRound: boolean): Operand {
  const packed = inner.toLowerCase().replace(/\s/g, "");
  const pointer = POINTERS.get(packed.replace(/^#?(?:\$ff00|0xff00|0ff00h)\+c$/, "c"));
  if (pointer) return register(`(${pointer})`);
  const [, index, offset = ""] = /^(i[xy])\s*([+-].*)?$/is.exec(inner) ?? [];
  if (index) return { shape: `(${index.toLowerCase()}O)`, expression: withoutHash(offset) };
  const isSum = /.[-+*/&|^<>]/.test(inner) && !/^(?:#|\$ff00|0xff00|0ff00h)/.test(packed);
  return { shape: "(*)", expression: withoutHash(inner), mayBeValue: isRound && isSum };
}

function operandOf(text: string, isZ80: boolean): Operand {
  const lower = text.toLowerCase();
  const word = isZ80 ? lower.replace(/^(?:([xy])([hl])|([hl])([xy]))$/, "i$1$4$2$3") : lower;
  if ((isZ80 ? Z80_REGISTER : SM83_REGISTER).test(word)) return register(word);
  const [round, square] = [inside(text, "("), inside(text, "[")];
  const inner = round ?? square;
  if (inner !== undefined) return memoryOperand(inner, round !== undefined);
  // SDCC writes an offset before its register: `-2 (ix)`.
  const based = /\(\s*(i[xy]|sp)\s*\)$/.exec(lower);
  if (based) {
    const expression = withoutHash(text.slice(0, based.index));
    return { shape: based[1] === "sp" ? "spO" : `(${based[1]}O)`, expression };
  }
  const offset = /^sp\s*([+-].*)$/is.exec(text)?.[1];
  return offset
    ? { shape: "spO", expression: withoutHash(offset) }
    : { shape: "*", expression: withoutHash(text) };
}

function forSm83({ name, operands }: Spelled): Spelled {
  const [first, second] = operands;
  const has = (shape: string) => operands.some((operand) => operand.shape === shape);
  if ((name === "ldi" || name === "ldd") && has("(hl)")) {
    const stepped = register(name === "ldi" ? "(hl+)" : "(hl-)");
    return {
      name: "ld",
      operands: operands.map((operand) => (operand.shape === "(hl)" ? stepped : operand)),
    };
  }
  if (name === "ldio" || (name === "ld" && has("(c)"))) return { name: "ldh", operands };
  if (name === "jp" && operands.length === 1 && has("(hl)")) return { name, operands: [register("hl")] };
  if (!first || !second || operands.length > 2) return { name, operands };
  if (name === "ldhl" && first.shape === "sp" && second.shape === "*")
    return { name: "ld", operands: [register("hl"), { ...second, shape: "spO" }] };
  if (name === "lda" && second.shape === "spO")
    return first.shape === "sp"
      ? { name: "add", operands: [first, { ...second, shape: "*" }] }
      : { name: "ld", operands };
  return { name, operands };
}

function forZ80({ name, operands }: Spelled): Spelled {
  const shapes = operands.map(({ shape }) => shape).join();
  if (name === "sl1" || name === "sli") return { name: "sll", operands };
  if (name === "ex" && shapes === "af,af") return { name, operands: ["af", "af'"].map(register) };
  if (name === "ex" && shapes === "hl,de") return { name, operands: operands.toReversed() };
  if (name === "in" && shapes === "(c)") return { name, operands: ["f", "(c)"].map(register) };
  if (name === "jp" && /^(?:hl|i[xy])$/.test(shapes)) return { name, operands: [register(`(${shapes})`)] };
  if (name === "jp" && /^\(i[xy]O\)$/.test(shapes) && operands[0]?.expression === "")
    return { name, operands: [register(shapes.replace("O", ""))] };
  return { name, operands };
}

export const OTHER_NAMES = { z80: ["sl1", "sli"], sm83: ["ldi", "ldd", "ldio", "ldhl", "lda"] };

export function respell(name: string, text: string, isZ80: boolean): Spelled {
  const operands = splitOperands(text).map((operand) => operandOf(operand, isZ80));
  const count = /^(?:cpl|neg|daa)$/.test(name) ? 1 : 2;
  if (ON_ACCUMULATOR.test(name) && operands.length === count && operands[0]?.shape === "a") operands.shift();
  if (/^(?:add|adc|sbc)$/.test(name) && operands.length === 1) operands.unshift(register("a"));
  return (isZ80 ? forZ80 : forSm83)({ name, operands });
}
