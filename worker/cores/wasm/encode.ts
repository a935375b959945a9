/** The few pieces of the WebAssembly binary format that the host writes. */

export const Section = {
  TYPE: 1,
  IMPORT: 2,
  FUNCTION: 3,
  MEMORY: 5,
  GLOBAL: 6,
  EXPORT: 7,
  ELEMENT: 9,
  CODE: 10,
} as const;
export const Op = {
  NOP: 0x01,
  BLOCK: 0x02,
  LOOP: 0x03,
  IF: 0x04,
  ELSE: 0x05,
  END: 0x0b,
  BR: 0x0c,
  BR_IF: 0x0d,
  RETURN: 0x0f,
  CALL: 0x10,
  CALL_INDIRECT: 0x11,
  SELECT: 0x1b,
  LOCAL_GET: 0x20,
  LOCAL_SET: 0x21,
  LOCAL_TEE: 0x22,
  GLOBAL_GET: 0x23,
  GLOBAL_SET: 0x24,
  I32_LOAD: 0x28,
  I32_LOAD8_S: 0x2c,
  I32_LOAD8_U: 0x2d,
  I32_LOAD16_S: 0x2e,
  I32_LOAD16_U: 0x2f,
  I32_STORE: 0x36,
  I32_STORE8: 0x3a,
  I32_STORE16: 0x3b,
  I32_CONST: 0x41,
  I32_EQZ: 0x45,
  I32_EQ: 0x46,
  I32_NE: 0x47,
  I32_LT_S: 0x48,
  I32_LT_U: 0x49,
  I32_ADD: 0x6a,
  I32_SUB: 0x6b,
  I32_MUL: 0x6c,
  I32_DIV_S: 0x6d,
  I32_AND: 0x71,
  I32_OR: 0x72,
  I32_XOR: 0x73,
  I32_SHL: 0x74,
  I32_SHR_U: 0x76,
} as const;
/** Each follows the byte `PREFIX`. */
export const Simd = {
  PREFIX: 0xfd,
  LOAD: 0x00,
  LOAD8X8_U: 0x02,
  STORE: 0x0b,
  I8X16_SWIZZLE: 0x0e,
  I8X16_SPLAT: 0x0f,
  I8X16_NE: 0x24,
  AND: 0x4e,
  OR: 0x50,
  XOR: 0x51,
  ANY_TRUE: 0x53,
  I8X16_SUB: 0x71,
  I16X8_MUL: 0x95,
} as const;
export const MEMORY_FILL = [0xfc, 0x0b, 0];
export const Kind = { FUNCTION: 0, MEMORY: 2, GLOBAL: 3 } as const;
export const NO_RESULT = 0x40;
export const I32 = 0x7f;
export const MODULE_HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
/** The name "f". */
export const NAME_F = [1, 0x66];
const FUNCTION_TYPE = 0x60;

export function unsignedLeb(value: number): number[] {
  const low = value & 0x7f;
  return value < 0x80 ? [low] : [low | 0x80, ...unsignedLeb(value >>> 7)];
}

export function signedLeb(value: number): number[] {
  const low = value & 0x7f;
  return value >= -0x40 && value < 0x40 ? [low] : [low | 0x80, ...signedLeb(value >> 7)];
}

export function constant(value: number): number[] {
  return [Op.I32_CONST, ...signedLeb(value)];
}

export function when(condition: number[], code: number[]): number[] {
  return [...condition, Op.IF, NO_RESULT, ...code, Op.END];
}

/** Calls the function in a slot of the table. `type` is the index of its type. */
export function callSlot(slot: number, type: number): number[] {
  return [...constant(slot), Op.CALL_INDIRECT, ...unsignedLeb(type), 0];
}

export function vector(items: number[][]): number[] {
  return [...unsignedLeb(items.length), ...items.flat()];
}

export function section(id: number, body: number[]): number[] {
  return [id, ...unsignedLeb(body.length), ...body];
}

/** The type of a function that takes and returns only 32-bit integers. */
export function integerFunction(parameters: number, results: number): number[] {
  const integers = (count: number) => vector(Array.from({ length: count }, () => [I32]));
  return [FUNCTION_TYPE, ...integers(parameters), ...integers(results)];
}
