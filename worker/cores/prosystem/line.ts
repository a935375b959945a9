/** Turns MARIA's line RAM into colours, eight cells at a time. The core's own loop takes a branch and a call for each cell. */
import { equal, u8 } from "../instrumentation/expressions.ts";
import { constant, Op, Simd, unsignedLeb } from "../wasm/encode.ts";
import { cpuStatics, mariaStatics } from "./code.json";
import { statics } from "./layout.json";

/** MARIA's colour registers, from BACKGRND on. */
const PALETTES = cpuStatics.memory_ram + 0x20;
const SOUPER = 7;
const CELLS = 160;

/** With a Souper cartridge the core's loop must run, as it reads through the CPU's bus, where the debugger sees it. */
export const IS_SOUPER = equal(u8(statics.cartridge_type), SOUPER);

const simd = (op: number, ...operands: number[][]) => [...operands.flat(), Simd.PREFIX, ...unsignedLeb(op)];
const load = (op: number, address: number) => [...simd(op, constant(address)), 0, 0];
const bytesOf = (value: number) => simd(Simd.I8X16_SPLAT, constant(value));

function coloursFrom(firstCell: number): number[] {
  // A cell is two pixels wide, so each is multiplied by $0101.
  const cells = simd(
    Simd.I16X8_MUL,
    load(Simd.LOAD8X8_U, mariaStatics.maria_lineRAM + firstCell),
    bytesOf(1),
  );
  // Colour 0 of every palette is the background.
  const isOpaque = simd(Simd.I8X16_NE, simd(Simd.AND, cells, bytesOf(3)), bytesOf(0));
  const registers = simd(Simd.AND, cells, isOpaque);
  // A swizzle looks up 16 registers, and gives 0 for any other.
  const amongSixteen = (first: number) => {
    const indices = simd(Simd.I8X16_SUB, registers, bytesOf(first));
    return simd(Simd.I8X16_SWIZZLE, load(Simd.LOAD, PALETTES + first), indices);
  };
  return simd(Simd.OR, amongSixteen(0), amongSixteen(16));
}

export function drawLine(lineLocal: number): number[] {
  return Array.from({ length: CELLS / 8 }, (_, group) => [
    ...simd(Simd.STORE, [Op.LOCAL_GET, lineLocal], coloursFrom(group * 8)),
    0,
    ...unsignedLeb(group * 16),
  ]).flat();
}
