/** A tap says which bits of a source reach which bits of a result, so that a bit that is shifted out is let go. */

export type Tap = number;

const [SHIFT_AT, NO_SHIFT] = [8, 8];
const CARRIES = 1 << 12;
const ANY_BIT = 1 << 13;
/** Set on a tap where the result would take any value of that source unchanged. */
export const KEEPS = 1 << 14;
export const TAP_BITS = 15;

/** The bits of the result in `mask` are those of the source, moved left by `shift`, which is from -7 to 7. */
export const bitsOf = (mask: number, shift = 0): Tap => (mask & 0xff) | ((shift + NO_SHIFT) << SHIFT_AT);

/** Each bit of a sum comes from that bit of its source and from those below it. */
export const SUM = bitsOf(0xff) | CARRIES;
/** The bits of the result in `mask` may come from any bit of the source. */
export const anyBitOf = (mask: number): Tap => bitsOf(mask) | ANY_BIT;
export const WHOLE = anyBitOf(0xff);

/** Gives the bits of a source that matter to some bits of the result. */
export function bitsThrough(tap: Tap, wanted: number): number {
  const bits = wanted & tap & 0xff;
  if (bits === 0) return 0;
  if (tap & ANY_BIT) return 0xff;
  if (tap & CARRIES) return -1 >>> Math.clz32(bits);
  const shift = ((tap >> SHIFT_AT) & 0xf) - NO_SHIFT;
  return (shift >= 0 ? bits >> shift : bits << -shift) & 0xff;
}
