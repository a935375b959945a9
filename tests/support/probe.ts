/**
 * Each folder of `tests/probes` holds a tiny ROM's source, its Makefile, the built ROM and `probe.ts`,
 * which says what the source implies:
 *
 *   platform, rom   the `Platform`, and the URL of the built ROM
 *   bootFrames      enough frames to reach the main loop
 *   coreOptions     any that its buttons need
 *   counter         a byte that goes up by one in every frame
 *   signature       where the CPU stored the word 0x1234
 *   scratch, echo   the first byte is copied to the second in every frame
 *   skipPads        while this byte is not zero, the game reads no controller
 *   saved           battery RAM that takes `scratch` when that is not zero (if there is a battery)
 *   scratchMirrors  other addresses of `scratch`
 *   constants       [address, byte] pairs, in ROM or wherever else the source puts one
 *   hidden          an address that the core does not expose (if there is one)
 *   buttons         {port, name, address, mask}: the bits that flip while a button is down, with
 *                   `after`, a button to press first, for one side of a two-way switch
 *   picture         its size, and [x, y, colour] points: red, green, blue, light or dark
 *   debug.routine   `addTwice`, at `address`, is called with 3 in `debug.copied` in every frame. It calls `inner`
 *                   twice, which adds the low byte of `signature` in three instructions. Together they take
 *                   `bytes` and run `instructions`. `inInterrupt`, `inRam` and `thumb` say where and how they run
 *   debug           also has `counterWriter` and `scratchReader`, the bytes of the instructions that do that, `portWrite`
 *                   and `portRead`, a hardware register that every frame writes (with its value) or reads, `stack`, the
 *                   range of the stack pointer, and `regions`, rows of [region, offset, the bytes expected there]
 *
 * Beside it are `hardware.ts` and, optionally, `mistakes.ts` and `writer.s`. The files of those names here describe them.
 */

/** Every probe lays out these variables alike. */
export function variablesFrom(counter) {
  return { counter, signature: counter + 2, scratch: counter + 4, echo: counter + 5, skipPads: counter + 6 };
}

/** The corners of the picture that most probes draw: a green box of 32 pixels at (64, 64), on red. */
export const GREEN_BOX = [
  [63, 64, "red"],
  [64, 63, "red"],
  [64, 64, "green"],
  [95, 95, "green"],
  [96, 95, "red"],
];

/** Rows of `buttons` for the bits of one byte, from bit 0 up. A null skips a bit. */
export function bits(port, address, names) {
  return names.flatMap((name, bit) => (name ? [{ port, name, address, mask: 1 << bit }] : []));
}

export function colourAt({ pixels, width }, x, y) {
  const [red, green, blue] = new Uint8Array(pixels.buffer, (y * width + x) * 4, 3);
  const most = Math.max(red, green, blue);
  if (most - Math.min(red, green, blue) < 64) return most > 128 ? "light" : "dark";
  return most === red ? "red" : most === green ? "green" : "blue";
}
