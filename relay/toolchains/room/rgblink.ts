/** The summary at the top of rgblink's map. */
import type { Room } from "../../../worker/protocol/build.ts";

export function rgblinkRoom(map: string): Room[] {
  return [...map.matchAll(/^\s+(ROM[0X]|WRAM[0X]|SRAM|HRAM): (\d+) bytes? used \/ (\d+) free/gm)].map(
    ([, name = "", used, free]) => ({
      name,
      kind: name.startsWith("ROM") ? "rom" : "ram",
      size: Number(used) + Number(free),
      free: Number(free),
    }),
  );
}
