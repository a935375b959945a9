import { unsignedLeb } from "./encode.ts";
import { outlineOf, readLeb } from "./outline.ts";

const ELEMENT_SECTION = 9;

/**
 * Puts functions in the table from a slot on, in place. An export would be the plain way, but it would move all the code,
 * and with it the sites of the probes.
 */
export function expose(wasm: Uint8Array, firstSlot: number, functions: number[]): void {
  const section = outlineOf(wasm).sections.get(ELEMENT_SECTION);
  if (!section) throw new Error("The binary has no table.");
  // One active segment: a count of 1, flags of 0, `i32.const` with its first slot, `end`, and a vector of functions.
  const [startSlot, end] = readLeb(wasm, section.start + 3);
  let [, at] = readLeb(wasm, end + 1);
  for (let slot = startSlot; slot < firstSlot; slot++) [, at] = readLeb(wasm, at);
  for (const index of functions) {
    const [entry, [, next]] = [unsignedLeb(index), readLeb(wasm, at)];
    if (entry.length !== next - at) throw new Error(`Function ${index} does not fit its slot's entry.`);
    wasm.set(entry, at);
    at = next;
  }
}
