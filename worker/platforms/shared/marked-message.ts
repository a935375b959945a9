/**
 * The messages that no$gmb introduced, and that BGB and Emulicious also show. Each is `ld d,d`, a `jr` over the rest,
 * the signature, a word that gives its form, and its text or a pointer to that.
 */

import { CallError } from "../../base/errors.ts";
import { compileExpression } from "../../base/expressions/compile.ts";
import { hexDigits } from "../../base/hex.ts";
import type { Bus } from "../../base/memory/bus.ts";
import type { Printer } from "../contract/messages.ts";
import { byteOn, MESSAGE_SIGNATURE, stringFrom, stringOn, wordOn } from "./message-text.ts";

const JR = 0x18;
const Form = { INLINE: 0x0000, POINTER: 0x0001, PRINTF: 0x0200 } as const;
/** These are offsets from the `jr`. */
const At = { DISTANCE: 1, SIGNATURE: 2, FORM: 4, BODY: 6, BANK: 8 } as const;
const BANK_SIZE = 0x4000;
/** An expression, and then for a test the two texts to choose from, as in `%ZERO%set;clear;`. */
const PART = /%([^%]+)%(?:([^;%]*);([^;%]*);)?/y;
const IS_TEST = /^(z|zf|zero|cf|cy|carry|ime)$|[=!]|(?<![<>])[<>](?![<>])/;

/** The CPU that has reached a message. */
export interface Speaker {
  bus: Bus;
  /** The address of the `jr`. */
  next: number;
  /** The registers by lowercase name, with how many hex digits each has. */
  registers: Record<string, [value: number, digits: number]>;
  /** The other names that an expression can use, in lower case. One that gives undefined cannot be known. */
  variables: Record<string, () => number | undefined>;
  /** Reads a hardware register whose byte on the bus is stale. */
  readPort?(address: number): number | undefined;
  zeroClocks(): void;
}

/** Returns undefined for what is not an expression, or has no value. */
function evaluate({ bus, registers, variables, readPort }: Speaker, source: string): number | undefined {
  const memory = { endian: bus.endian, readByte: (at: number) => readPort?.(at) ?? bus.readByte(at) };
  const lookup = (name: string) => {
    const value = Object.hasOwn(registers, name)
      ? registers[name]?.[0]
      : Object.hasOwn(variables, name)
        ? variables[name]?.()
        : undefined;
    return value === undefined ? undefined : () => value;
  };
  // Brackets of either kind read a byte, and one equals sign compares.
  const text = source
    .replace(/[([]/g, "u8[")
    .replace(/\)/g, "]")
    .replace(/(?<![=!<>])=(?!=)/g, "==");
  try {
    const value = compileExpression(text, { memory: () => memory, names: () => [], lookup })();
    return Number.isNaN(value) ? undefined : value;
  } catch (error) {
    if (error instanceof CallError) return undefined;
    throw error;
  }
}

function show(speaker: Speaker, source: string): string | undefined {
  const { registers } = speaker;
  if (source === "zeroclks") {
    speaker.zeroClocks();
    return "";
  }
  if (source === "allregs") {
    const pairs = Object.entries(registers).filter(([, [, digits]]) => digits === 4);
    return pairs.map(([name, [value]]) => `${name.toUpperCase()}=${hexDigits(value, 4)}`).join(" ");
  }
  const value = evaluate(speaker, source);
  const digits = Object.hasOwn(registers, source) ? registers[source]?.[1] : /^[([]/.test(source) ? 2 : 1;
  return value === undefined ? undefined : hexDigits(value, digits);
}

/** Fills in each `%expression%`. One that cannot be worked out stays as it was written. */
function expand(speaker: Speaker, text: string): string {
  let expanded = "";
  for (let at = 0; at < text.length; ) {
    PART.lastIndex = at;
    const [whole = "", written = "", ifTrue, ifFalse] = PART.exec(text) ?? [];
    const source = written.trim().toLowerCase();
    const shown = source ? show(speaker, source) : undefined;
    if (shown === undefined) expanded += text[at++];
    else if (ifTrue !== undefined && IS_TEST.test(source)) {
      expanded += /^0+$/.test(shown) ? ifFalse : ifTrue;
      at += whole.length;
    } else {
      expanded += shown;
      at += written.length + 2;
    }
  }
  return expanded;
}

/** GBDK's `EMU_printf` has its format at HL and its arguments at DE. A `char` takes one byte there, as SDCC pushes it. */
function printf({ bus, registers }: Speaker): string {
  let next = registers.de?.[0] ?? 0;
  const format = stringOn(bus, registers.hl?.[0] ?? 0);
  return format.replace(
    /%%|%(-?)(0?)(\d{0,2})(h{1,2}|l)?([cdiuxXs])/g,
    (whole, left, zero, width, size, kind) => {
      if (whole === "%%") return "%";
      const bytes = kind === "c" || size?.startsWith("h") ? 1 : size ? 4 : 2;
      let value = 0;
      for (let nth = 0; nth < bytes; nth++) value += byteOn(bus, next++) * 256 ** nth;
      if ("di".includes(kind) && value >= 256 ** bytes / 2) value -= 256 ** bytes;
      const text =
        kind === "s"
          ? stringOn(bus, value)
          : kind === "c"
            ? String.fromCharCode(value)
            : "xX".includes(kind)
              ? hexDigits(value, width ? 1 : 2 * bytes)
              : String(value);
      if (left) return text.padEnd(Number(width));
      if (zero && value < 0) return `-${text.slice(1).padStart(Number(width) - 1, "0")}`;
      return text.padStart(Number(width), zero || " ");
    },
  );
}

/** A pointer into ROM's second 16 KB comes with its bank, and a bank of 0 means whichever is mapped. */
function pointedText({ bus, next }: Speaker): string {
  const [address, bank] = [wordOn(bus, next + At.BODY), wordOn(bus, next + At.BANK)];
  if (bank === 0 || address < BANK_SIZE || bus.find(address)?.region.name !== "rom")
    return stringOn(bus, address);
  const { bytes } = bus.region("rom");
  return stringFrom((offset) => bytes[bank * BANK_SIZE + (address % BANK_SIZE) + offset]);
}

/** `next` is the address after an `ld d,d`, which most often has no message. `describe` is called only if it has. */
export function printMarked(
  printer: Printer,
  next: number,
  describe: (bus: Bus) => Omit<Speaker, "bus" | "next">,
): void {
  const bus = printer.bus();
  if (byteOn(bus, next) !== JR || wordOn(bus, next + At.SIGNATURE) !== MESSAGE_SIGNATURE) return;
  const speaker = { ...describe(bus), bus, next };
  const form = wordOn(bus, next + At.FORM);
  const length = At.SIGNATURE + byteOn(bus, next + At.DISTANCE) - At.BODY;
  let text = "";
  if (form === Form.INLINE) text = expand(speaker, stringOn(bus, next + At.BODY, length));
  else if (form === Form.POINTER) text = expand(speaker, pointedText(speaker));
  else if (form === Form.PRINTF) text = printf(speaker);
  printer.write("ld d,d", `${text}\n`);
}

/** Gives each pair of registers, and its halves if it is one of the usual four. */
export function withHalves(pairs: Record<string, number>): Speaker["registers"] {
  const registers: Speaker["registers"] = {};
  for (const [name, value] of Object.entries(pairs)) {
    registers[name] = [value, 4];
    if (!["af", "bc", "de", "hl"].includes(name)) continue;
    registers[name.charAt(0)] = [value >> 8, 2];
    registers[name.charAt(1)] = [value & 0xff, 2];
  }
  return registers;
}

/** Gives the two flags under each of their names. */
export function flagNames(isZero: unknown, hasCarry: unknown): Speaker["variables"] {
  const [zero, carry] = [() => Number(Boolean(isZero)), () => Number(Boolean(hasCarry))];
  return { z: zero, zf: zero, zero, cf: carry, cy: carry, carry };
}
