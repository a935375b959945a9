import type { Emulator } from "../../engine/emulator/emulator.ts";
import type { RamChanges } from "./novelty.ts";

/** Returns live views of the memory in which the game keeps its variables. */
function ramOf({ bus }: Emulator): Uint8Array[] {
  return bus.regions.filter(({ kind }) => kind === "ram").map(({ bytes }) => bytes);
}

/** Returns a function that gives the changes since its last call. Offsets run on through all the regions in turn. */
export function watchRam(emulator: Emulator): () => RamChanges {
  const copies = ramOf(emulator).map((bytes) => bytes.slice());
  return () => {
    const [offsets, before, after]: [number[], number[], number[]] = [[], [], []];
    let start = 0;
    for (const [region, bytes] of ramOf(emulator).entries()) {
      // Some cores size their save RAM only once the game has used it.
      const copy = copies[region]?.length === bytes.length ? copies[region] : bytes.slice();
      copies[region] = copy;
      for (let at = 0; at < bytes.length; at++) {
        if (bytes[at] === copy[at]) continue;
        offsets.push(start + at);
        before.push(copy[at] as number);
        after.push(bytes[at] as number);
      }
      copy.set(bytes);
      start += bytes.length;
    }
    return {
      offsets: Uint32Array.from(offsets),
      before: Uint8Array.from(before),
      after: Uint8Array.from(after),
    };
  };
}
