/**
 * Works out what an instruction must hold to reach an address. A plain number is held as it is. A label or a symbol
 * is an address on the bus, which the zero page, the direct page or a bank's register must be able to reach.
 */

import type { Cpu } from "../instructions/6502-opcodes.ts";
import type { Statement, Term } from "./encoder.ts";
import { shown } from "./operands.ts";

/** The capitals of the opcode tables that stand for an address, with the bytes that each takes. */
export const ADDRESS_SIZES: Record<string, number> = { Z: 1, W: 2, P: 2, J: 2, L: 3, K: 3 };

export type Reach =
  /** `assumption` is set where it takes a register for granted, so that another form is better if there is one. */
  { kind: "held"; value: number; assumption?: string } | { kind: "missed"; reason: string };

const held = (value: number, assumption?: string): Reach => ({
  kind: "held",
  value,
  ...(assumption && { assumption }),
});
const missed = (reason: string): Reach => ({ kind: "missed", reason });

function inZeroPage({ value, isAddress }: Term, { zeroPage = 0 }: Cpu): Reach {
  if (value >= zeroPage && value < zeroPage + 0x100) return held(value - zeroPage);
  if (!isAddress && value < 0x100) return held(value);
  return missed(
    `${shown(value)} is not in the zero page${zeroPage ? `, which is at ${shown(zeroPage)}` : ""}.`,
  );
}

function inDirectPage(value: number, { mode: { directPage }, isSameByte }: Statement): Reach {
  const offset = (value - (directPage ?? 0)) & 0xffff;
  if (offset < 0x100 && isSameByte(value, value & 0xffff))
    return held(
      offset,
      directPage === undefined ? 'The direct page is taken to be at 0. ".dpage" sets it.' : undefined,
    );
  const place = directPage === undefined ? "is not known" : `is at ${shown(directPage)}`;
  return missed(
    `${shown(value)} is not in the direct page, which ${place}. ".dpage" sets it, and "<" takes a low byte.`,
  );
}

function inDataBank(value: number, { mode: { dataBank }, isSameByte }: Statement): Reach {
  const low = value & 0xffff;
  if (dataBank !== undefined && isSameByte(value, dataBank * 0x10000 + low)) return held(low);
  if (dataBank === undefined && isSameByte(value, low))
    return held(
      low,
      `The data bank is taken to be one that has ${shown(value)}, as bank 0 does. ".databank" sets it.`,
    );
  const bank = dataBank === undefined ? "is not known" : `is ${shown(dataBank)}`;
  const setting = `pea ${shown((value >> 16) * 0x101)} : plb : plb`;
  return missed(
    `${shown(value)} needs a long address, as the data bank ${bank}. Set the bank with "${setting}" or declare it with ".databank", or put "a:" before the address.`,
  );
}

export function inProgramBank({ value, isAddress, width }: Term, { address, isSameByte }: Statement): Reach {
  const isBankless = !isAddress && value <= 0xffff && width < 3;
  if (isBankless || isSameByte(value, (address & 0xff0000) + (value & 0xffff))) return held(value & 0xffff);
  return missed(`${shown(value)} is not in this code's bank, ${shown(address >> 16)}. Use jml or jsl.`);
}

/** `isPointer` is set for the operand of an indirect jump, which the 65816 reads from bank 0. */
export function reach(
  capital: string,
  term: Term,
  cpu: Cpu,
  statement: Statement,
  isPointer: boolean,
): Reach {
  const { value, isAddress } = term;
  if (value < 0 || value > (cpu.wide ? 0xffffff : 0xffff))
    return missed(`${shown(value)} is not an address of this CPU.`);
  if (!cpu.wide) return capital === "Z" ? inZeroPage(term, cpu) : held(value);
  if (capital === "L" || capital === "K") return held(value);
  if (capital === "J" || capital === "P") return inProgramBank(term, statement);
  const bits = capital === "Z" ? 8 : 16;
  if (!isAddress && value < 2 ** bits) return held(value);
  if (capital === "Z") return inDirectPage(value, statement);
  if (!isPointer) return inDataBank(value, statement);
  return statement.isSameByte(value, value & 0xffff)
    ? held(value & 0xffff)
    : missed(`${shown(value)} is not in bank 0, where a jump's pointer must be.`);
}
