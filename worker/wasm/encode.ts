/** The few pieces of the WebAssembly binary format that the host writes. */

export const Section = { TYPE: 1, IMPORT: 2, EXPORT: 7, CODE: 10 } as const;
export const Op = {
  IF: 0x04,
  END: 0x0b,
  LOCAL_GET: 0x20,
  GLOBAL_GET: 0x23,
  I32_STORE8: 0x3a,
  I32_CONST: 0x41,
  I32_EQ: 0x46,
} as const;
export const NO_RESULT = 0x40;
export const I32 = 0x7f;
export const MODULE_HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

export function unsignedLeb(value: number): number[] {
  const low = value & 0x7f;
  return value < 0x80 ? [low] : [low | 0x80, ...unsignedLeb(value >>> 7)];
}

export function signedLeb(value: number): number[] {
  const low = value & 0x7f;
  return value >= -0x40 && value < 0x40 ? [low] : [low | 0x80, ...signedLeb(value >> 7)];
}

export function vector(items: number[][]): number[] {
  return [...unsignedLeb(items.length), ...items.flat()];
}

export function section(id: number, body: number[]): number[] {
  return [id, ...unsignedLeb(body.length), ...body];
}
