/** The directives that every CPU has, under the names that the common assemblers give them. */

import { CallError, didYouMean, quote } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { Dialect, Statement } from "./encoder.ts";
import { fitted, littleEndian, shown, splitOperands } from "./operands.ts";
import { stringBytes } from "./strings.ts";

interface Surroundings {
  dialect: Dialect;
  /** Whether the bytes before are an instruction's, so that the CPU may run on into what comes next. */
  followsCode: boolean;
  /** Returns the literals that wait for a place, which they now have. */
  placePool(): number[];
}

type Directive = (statement: Statement, surroundings: Surroundings) => number[];
type Size = number | ((dialect: Dialect) => number);

const wordSize = (dialect: Dialect) => dialect.wordSize ?? 2;
const longSize = (dialect: Dialect) => dialect.longSize ?? 4;

function operandsOf({ mnemonic, operands }: Statement, least: number, most = Infinity): string[] {
  const all = splitOperands(operands);
  if (all.length < least)
    throw new CallError(`${mnemonic} needs ${least === 1 ? "a value" : `${least} values`}.`);
  if (all.length > most)
    throw new CallError(`${mnemonic} takes ${most === 1 ? "one value" : `${most} values`} at most.`);
  return all;
}

export function bytesOf(value: number, size: number, dialect: Dialect): number[] {
  const bytes = littleEndian(value, size);
  return dialect.isBigEndian ? bytes.reverse() : bytes;
}

function item(statement: Statement, text: string, size: number, dialect: Dialect): number[] {
  // SDCC's assembler allows a # before any number.
  const term = statement.term(text.replace(/^#/, ""));
  const value = size === 4 && dialect.pointer ? dialect.pointer(statement, term) : term.value;
  const kept = dialect.dropsBanks && term.isAddress && size === 2 ? value & 0xffff : value;
  return bytesOf(fitted(statement, kept, size * 8), size, dialect);
}

function data(size: Size): Directive {
  return (statement, { dialect }) => {
    const bytes = typeof size === "number" ? size : size(dialect);
    return operandsOf(statement, 1).flatMap(
      (text) => (bytes === 1 && stringBytes(text)) || item(statement, text, bytes, dialect),
    );
  };
}

function byteOfEach(index: number): Directive {
  return (statement) => operandsOf(statement, 1).map((text) => (statement.value(text) >> (index * 8)) & 0xff);
}

function byteOrData(index: number, size: Size): Directive {
  return (statement, all) => (all.dialect.splitsPointers ? byteOfEach(index) : data(size))(statement, all);
}

function repeated(count: number, bytes: number[]): number[] {
  if (count < 0) throw new CallError(`The count is ${count}, and cannot be negative.`);
  if (count * bytes.length > limits.assembledBytes)
    throw new CallError(`The result can have ${limits.assembledBytes} bytes at most.`);
  const all = new Array<number>(count * bytes.length);
  for (let at = 0; at < all.length; at++) all[at] = bytes[at % bytes.length] as number;
  return all;
}

function space(size: number): Directive {
  return (statement, { dialect }) => {
    const [count = "", value = "0"] = operandsOf(statement, 1, 2);
    return repeated(statement.value(count), item(statement, value, size, dialect));
  };
}

const fill: Directive = (statement, { dialect }) => {
  const operands = operandsOf(statement, 1, 3);
  const [count = "", sizeText = "1", value = "0"] = operands;
  const size = statement.value(sizeText);
  if (operands.length === 2)
    throw new CallError(
      'Assemblers disagree on the second value. Write ".fill count, size, value" or ".res count, value".',
    );
  if (size < 1 || size > 4) throw new CallError("The size of each item must be from 1 to 4 bytes.");
  return repeated(statement.value(count), item(statement, value, size, dialect));
};

/** After code the gap holds `nop`, so that it can be run through. */
function padding(
  statement: Statement,
  { dialect, followsCode }: Surroundings,
  multiple: number,
  value?: string,
) {
  if (multiple < 1) throw new CallError("The alignment must be at least 1.");
  const gap = (multiple - (statement.address % multiple)) % multiple;
  if (value || !followsCode) return repeated(gap, item(statement, value || "0", 1, dialect));
  const { bytes } = dialect.encode({ ...statement, mnemonic: "nop", operands: "", leastLength: 0 });
  return gap % bytes.length === 0 ? repeated(gap / bytes.length, bytes) : repeated(gap, [0]);
}

function align(isPower: (dialect: Dialect) => boolean): Directive {
  return (statement, surroundings) => {
    const byPowers = isPower(surroundings.dialect);
    const [amount = "2", value, most] = operandsOf(statement, byPowers ? 0 : 1, 3);
    const number = statement.value(amount);
    const bytes = padding(statement, surroundings, byPowers ? 2 ** Math.min(number, 32) : number, value);
    // GNU's third value is the most padding that is worth it.
    return most && bytes.length > statement.value(most) ? [] : bytes;
  };
}

/** Motorola's `cnop 0,4` pads to a multiple of 4. */
const offsetAlignment: Directive = (statement, surroundings) => {
  const [offset = 0, multiple = 1] = operandsOf(statement, 2, 2).map(statement.value);
  if (offset !== 0) throw new CallError("Assemblers disagree on an offset other than 0.");
  return padding(statement, surroundings, multiple);
};

const zeroEnded: Directive = (statement, surroundings) => {
  const operands = operandsOf(statement, 1);
  // GNU's `.asciz` ends each string, and ca65's `.asciiz` the whole list.
  const groups = statement.mnemonic.endsWith("asciiz") ? [statement.operands] : operands;
  return groups.flatMap((group) => [...data(1)({ ...statement, operands: group }, surroundings), 0]);
};

const hex: Directive = ({ operands }) => {
  if (!/^(?:[\da-f]{2}[\s,]*)+$/i.test(operands))
    throw new CallError('Write pairs of hex digits, as in "hex 01 ff".');
  return (operands.match(/\w\w/g) ?? []).map((pair) => Number.parseInt(pair, 16));
};

/** Filling the gap to another address would overwrite whatever the game has there. */
const origin: Directive = (statement) => {
  const wanted = statement.value(statement.operands);
  if (!statement.isSameByte(wanted, statement.address))
    statement.doubt(
      `This line is at ${shown(statement.address)}, not ${shown(wanted)}. The call says where the code goes.`,
    );
  return [];
};

const unsupported =
  (reason: string): Directive =>
  ({ mnemonic }) => {
    throw new CallError(`${mnemonic} is not supported: ${reason}.`);
  };

const SPELLINGS: [string, Directive][] = [
  ["byte byt db defb defm dm dc.b ascii str", data(1)],
  ["hword short 2byte dc.w dc addr", data(2)],
  ["word dw defw", data(wordSize)],
  ["faraddr", data(3)],
  ["long", data(longSize)],
  ["dl", byteOrData(0, longSize)],
  ["dh", byteOrData(1, 2)],
  ["dword dd int 4byte dc.l", data(4)],
  [
    "dbyt",
    (statement, all) => data(2)(statement, { ...all, dialect: { ...all.dialect, isBigEndian: true } }),
  ],
  ["lobytes", byteOfEach(0)],
  ["hibytes", byteOfEach(1)],
  ["bankbytes", byteOfEach(2)],
  ["asciz asciiz string strz", zeroEnded],
  ["hex", hex],
  ["res defs dsb space skip zero blkb ds.b dcb.b", space(1)],
  // On the 68000, as with its instructions, no suffix means a word.
  ["ds", (statement, all) => space(all.dialect.isBigEndian ? 2 : 1)(statement, all)],
  ["dsw blkw ds.w dcb.w", space(2)],
  ["ds.l dcb.l", space(4)],
  ["fill", fill],
  ["align", align((dialect) => dialect.alignsByPowers === true)],
  ["balign", align(() => false)],
  ["p2align", align(() => true)],
  ["even", (statement, surroundings) => padding(statement, surroundings, 2, "0")],
  ["cnop", offsetAlignment],
  ["pool ltorg", (_, { placePool }) => placePool()],
  ["org", origin],
  // These tell a linker or another assembler what is already known here.
  ["global globl export exportzp import importzp extern text syntax type size", () => []],
  ["cpu arch setcpu p02 pc02 p816 smart module macpack fpu eabi_attribute file ident", () => []],
  [
    "macro endm endmacro rept endr repeat endrepeat if ifdef ifndef else endif",
    unsupported("write the lines out"),
  ],
  ["proc endproc scope endscope", unsupported("use a label, with local labels such as @loop after it")],
  ["req unreq equr", unsupported("write the register's own name")],
  ["include incbin", unsupported("the source cannot read files")],
  ["segment section area data bss bank", unsupported("all of the source goes to one place in the ROM")],
];

const DIRECTIVES = new Map(
  SPELLINGS.flatMap(([names, directive]) => names.split(" ").map((name) => [name, directive] as const)),
);

/** The others need their dot, as they would make likely names for labels. */
const DOTLESS =
  /^(d[bdhlmsw]|def[bmsw]|ds[bw]|(dc|ds|dcb)\.[bwl]|dc|byte|word|hex|align|even|cnop|equr|org|ltorg|section|include|incbin|macro|endm|rept|endr)$/;

export function directiveOf(word: string): Directive | undefined {
  return word.startsWith(".")
    ? DIRECTIVES.get(word.slice(1))
    : DOTLESS.test(word)
      ? DIRECTIVES.get(word)
      : undefined;
}

export function modeDirectiveOf(word: string, { modeDirectives = {} }: Dialect) {
  const name = word.slice(1);
  return word.startsWith(".") && Object.hasOwn(modeDirectives, name) ? modeDirectives[name] : undefined;
}

export function isDirective(word: string, dialect: Dialect): boolean {
  return (modeDirectiveOf(word, dialect) ?? directiveOf(word)) !== undefined;
}

export function unknownDirective(word: string, { modeDirectives = {} }: Dialect): CallError {
  const known = [...DIRECTIVES.keys(), ...Object.keys(modeDirectives)].map((name) => `.${name}`);
  return new CallError(
    `Unknown directive ${quote(word)}.${didYouMean(word, known) || " If it is a label, put a colon after it."}`,
  );
}
