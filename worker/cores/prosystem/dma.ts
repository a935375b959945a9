/**
 * ProSystem can take the cycles of MARIA's DMA from the CPU, but counts so many that good games would slow down. These
 * insertions give the excess back, while `cartridge_flags` has a bit that the core itself never sets.
 */
import { and, or, subtract, u8 } from "../instrumentation/expressions.ts";
import type { Insertion } from "../prepare/insertions.ts";
import { constant, Op, when } from "../wasm/encode.ts";
import { mariaStatics } from "./code.json";
import { CartridgeFlag } from "./index.ts";
import { statics } from "./layout.json";

const { maria_cycles, maria_h08, maria_h16, maria_pp, prosystem_cycles } = mariaStatics;
const CYCLES_A_LINE = 456;
const CYCLES_A_BYTE = 3;
/** The core counts 31 cycles for starting and ending a line's DMA, which takes 16. */
const EXCESS_A_LINE = 15;
/** The page that graphics are being fetched from. */
const PAGE = u8(maria_pp + 1);
const COUNTS_TRULY = and(u8(statics.cartridge_flags), CartridgeFlag.COUNTS_TRULY);

const word = (address: number) => [...constant(address), Op.I32_LOAD, 2, 0];
const setCycles = (value: number[]) => [...constant(maria_cycles), ...value, Op.I32_STORE, 2, 0];
const refund = (cycles: number) => setCycles(subtract(word(maria_cycles), cycles));

/** Goes before a byte of graphics is drawn. MARIA fetches none from a hole, and holes are only from $8000 up. */
export function refundByte(at: number, excess = 0): Insertion {
  const holes = [...or(u8(maria_h08), u8(maria_h16)), ...constant(2), Op.I32_SHR_U];
  const inHole = when(and(holes, PAGE), when(and(PAGE, 0x80), refund(CYCLES_A_BYTE)));
  return { at, before: when(COUNTS_TRULY, [...inHole, ...(excess > 0 ? refund(excess) : [])]) };
}

/** Goes before a line's cycles are taken. DMA ends with the line, and takes nothing from a CPU that waits at WSYNC. */
export function refundLine(at: number): Insertion {
  const left = subtract(CYCLES_A_LINE, word(prosystem_cycles));
  const limit = when([...left, ...word(maria_cycles), Op.I32_LT_U], setCycles(left));
  return { at, before: when(COUNTS_TRULY, when(word(maria_cycles), [...refund(EXCESS_A_LINE), ...limit])) };
}
