/**
 * Beside its `probe.ts`, each folder of `tests/probes` has a `hardware.ts`, which says how to drive the console:
 *
 *   tone          `edits` of the source that make it play a tone, and the `hz` that the hardware's formula gives
 *   writes        writes and what must follow. A write is "address=hex" or "region@offset=hex", with all in hex
 *     pictures    by name: the writes, and [x, y, colour] points of the next picture
 *     tone        the writes that start `tone`
 *     banks       by name: the writes, an address, and the byte that it then shows
 *   program       for the debugger: a `cpu` of machine-code.ts, and an `origin` in RAM where a program can go
 *   accesses      what the debugger should see of that program. Each part is optional
 *     screenOff   stores after which video memory can be written
 *     video       [region, offset, stores, via]: the last store writes there, or starts the DMA that does
 *     later       the same, for a write that comes some instructions after the last store
 *     registers   [direction, usual address, mirror, name] of a hardware register
 *     romMirror   what to add to an address of the probe's code for a mirror of it
 *   codeFormats   the formats of cheat code that can change `rom` and `ram`, if there are any but "raw"
 *   writerList    where writer.s looks for its list, and the bytes of the count, of an address and of a value
 */

/** Points of every probe's picture. */
export const BACKDROP = [20, 60];
export const BOX = [68, 68];

/** Makes source lines of [place, value] pairs. */
export const eachWrite = (write) => (pairs) => pairs.map(([place, value]) => write(place, value)).join(" / ");
export const store = eachWrite((address, value) => `lda #${value} / sta a:${address}`);

/** A text of `writes`, as the arguments of memory op "write". */
export function writesIn(text) {
  return text.split(" ").map((write) => {
    const [, region, at, hex] = /^(?:(\w+)@)?(\w+)=(\w+)$/.exec(write);
    const number = Number.parseInt(at, 16);
    return { ...(region ? { region, offset: number } : { address: number }), hex };
  });
}
