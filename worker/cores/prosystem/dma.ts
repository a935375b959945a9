/**
 * ProSystem can take MARIA's cycles from the CPU, but counts so many that good games would slow down. These take back
 * the excess, while `cartridge_flags` has a bit that the core itself never sets.
 */
import { constant, NO_RESULT, Op } from "../wasm/encode.ts";
import type { CodeOffset, Insertion } from "../wasm/insertions.ts";
import { mariaStatics } from "./code.json";
import { statics } from "./layout.json";

export const CartridgeFlag = { STEALS_CYCLES: 0x01, COUNTS_TRULY: 0x40 } as const;
/** The page that graphics are being fetched from. */
const PAGE = mariaStatics.maria_pp + 1;
const CYCLES_A_LINE = 456;
const CYCLES_A_BYTE = 3;
/** The core counts 31 cycles for starting and ending a line's DMA, which takes 16. */
const EXCESS_A_LINE = 15;

const byte = (address: number) => [...constant(address), Op.I32_LOAD8_U, 0, 0];
const word = (address: number) => [...constant(address), Op.I32_LOAD, 2, 0];
const when = (condition: number[], code: number[]) => [...condition, Op.IF, NO_RESULT, ...code, Op.END];
const minus = (value: number[], less: number[]) => [...value, ...less, Op.I32_SUB];
const setCycles = (value: number[]) => [...constant(mariaStatics.maria_cycles), ...value, Op.I32_STORE, 2, 0];
const refund = (cycles: number) => setCycles(minus(word(mariaStatics.maria_cycles), constant(cycles)));
const COUNTS_TRULY = [...byte(statics.cartridge_flags), ...constant(CartridgeFlag.COUNTS_TRULY), Op.I32_AND];

/** Before a byte of graphics is drawn. MARIA fetches none from a hole, and those are only from $8000 up. */
export function refundByte(at: CodeOffset, excess = 0): Insertion {
  const holes = [
    ...byte(mariaStatics.maria_h08),
    ...byte(mariaStatics.maria_h16),
    Op.I32_OR,
    ...constant(2),
    Op.I32_SHR_U,
  ];
  const isHigh = [...byte(PAGE), ...constant(0x80), Op.I32_AND];
  const inHole = when([...holes, ...byte(PAGE), Op.I32_AND], when(isHigh, refund(CYCLES_A_BYTE)));
  return { at, before: when(COUNTS_TRULY, [...inHole, ...(excess > 0 ? refund(excess) : [])]) };
}

/** Before a line's cycles are taken. DMA ends with the line, and takes nothing from a CPU that waits at WSYNC. */
export function refundLine(at: CodeOffset): Insertion {
  const left = minus(constant(CYCLES_A_LINE), word(mariaStatics.prosystem_cycles));
  const limit = when([...left, ...word(mariaStatics.maria_cycles), Op.I32_LT_U], setCycles(left));
  return {
    at,
    before: when(COUNTS_TRULY, when(word(mariaStatics.maria_cycles), [...refund(EXCESS_A_LINE), ...limit])),
  };
}
