import { CPUS, type Cpu, FLOWS } from "./6502-opcodes.ts";
import type { Decoder, Instruction, Mode } from "./instruction.ts";
import { flowOf } from "./opcodes.ts";
import { decoder, hex, type Reader, signed } from "./reader.ts";

/** These instructions write their operand, whether or not they read it first. */
const WRITERS = /^(st[axyz]|sax|sh[axy]|tas|inc|dec|asl|lsr|rol|ror|t[sr]b|[rs]mb|slo|rla|sre|rra|dcp|isc)/;

interface Form {
  flow: Instruction["flow"];
  isRead: boolean;
  /** Whether another opcode does the same with an address in the zero page. */
  hasShortForm: boolean;
}

const [REP, SEP] = [0xc2, 0xe2];
const [FLAG_M, FLAG_X] = [0x20, 0x10];

/** Reads the operand that a capital stands for in the tables. */
function operandText(kind: string, reader: Reader, cpu: Cpu, mode: Mode, form: Form): string {
  const { flow, isRead, hasShortForm } = form;
  const bank = cpu.wide ? reader.address & 0xff0000 : 0;
  const number = (size: number) => hex(reader.take(size), size * 2);
  const address = (role: "operand" | "target", size: number, base = 0) => {
    const value = reader.take(size);
    // The direct page wraps within bank 0.
    const whole = size === 1 ? (base + value) & 0xffff : base + value;
    const text = hex(value, size * 2);
    if (role === "target") return reader.target(whole, text);
    const named = reader.operand(whole, text, isRead);
    // A name has no digits to show its size, so it gets ca65's prefix where an assembler would make it shorter.
    const isShortened = hasShortForm && ((value - (cpu.zeroPage ?? mode.directPage ?? 0)) & 0xffff) < 0x100;
    return named === text ? text : (size === 3 ? "f:" : size === 2 && isShortened ? "a:" : "") + named;
  };
  const relative = (size: number) => {
    const offset = signed(reader.take(size), size * 8);
    const value = (reader.next + offset) & 0xffff;
    // PER only pushes the address.
    if (flow === "next") return reader.nameOf(bank + value) ?? hex(value, 4);
    return reader.target(bank + value, hex(value, 4));
  };
  switch (kind) {
    case "Z":
      return address("operand", 1, cpu.zeroPage ?? mode.directPage);
    case "W":
      // A jump's pointer is in bank 0.
      return address("operand", 2, flow === "next" ? (mode.dataBank ?? 0) << 16 : 0);
    case "L":
      return address("operand", 3);
    case "P":
      return address("operand", 2, bank);
    case "J":
      return address("target", 2, bank);
    case "K":
      return address("target", 3);
    case "R":
      return relative(1);
    case "S":
      return relative(2);
    case "M":
      return number(cpu.wide && !mode.shortA ? 2 : 1);
    case "X":
      return number(cpu.wide && !mode.shortIndex ? 2 : 1);
    case "V":
      // The destination's bank is stored first and written last.
      return [`#${number(1)}`, `#${number(1)}`].reverse().join(", ");
    default:
      return number(kind === "D" ? 2 : 1);
  }
}

function widthChange(reader: Reader, mode: Mode, short: boolean): Pick<Instruction, "text" | "nextMode"> {
  const flags = reader.take();
  const nextMode = { ...mode };
  if (flags & FLAG_M) nextMode.shortA = short;
  if (flags & FLAG_X) nextMode.shortIndex = short;
  return { text: `${short ? "sep" : "rep"} #${hex(flags, 2)}`, nextMode };
}

function decoderOf(cpu: Cpu): Decoder {
  const syntaxes = Array.from({ length: 256 }, (_, opcode) => cpu.opcodes[opcode] ?? "nop");
  const forms = syntaxes.map((syntax) => ({
    flow: flowOf(syntax, FLOWS),
    isRead: !WRITERS.test(syntax),
    hasShortForm: syntaxes.includes(syntax.replace("W", "Z")) && syntax.includes("W"),
  }));
  return decoder((reader, mode) => {
    const opcode = reader.take();
    const form = forms[opcode] as Form;
    const { flow } = form;
    if (cpu.wide && (opcode === REP || opcode === SEP))
      return { flow, ...widthChange(reader, mode, opcode === SEP) };
    const syntax = syntaxes[opcode] as string;
    return { flow, text: syntax.replace(/[A-Z]/g, (kind) => operandText(kind, reader, cpu, mode, form)) };
  });
}

export const decode6502 = decoderOf(CPUS["6502"]);
export const decode65c02 = decoderOf(CPUS["65c02"]);
export const decodeHuc6280 = decoderOf(CPUS.huc6280);
export const decode65816 = decoderOf(CPUS["65816"]);
