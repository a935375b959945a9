/** Reads the free space from linkers that count it themselves. */
import type { FreeSpace } from "../../../../worker/base/protocol/build.ts";

/** rgblink gives the totals at the top of its map. */
export function rgblinkFreeSpace(map: string): FreeSpace[] {
  return [...map.matchAll(/^\s+(ROM[0X]|WRAM[0X]|SRAM|HRAM): (\d+) bytes? used \/ (\d+) free/gm)].map(
    ([, name = "", used, free]) => ({
      name,
      kind: name.startsWith("ROM") ? "rom" : "ram",
      size: Number(used) + Number(free),
      free: Number(free),
    }),
  );
}

/** wlalink prints the totals when it is given -v. */
export function wlalinkFreeSpace(log: string): FreeSpace[] {
  const rows = [...log.matchAll(/^(ROM|RAM): (\d+) bytes \(.*\) free of total (\d+)/gm)];
  // If the log has several links, there is no telling which one made the ROM.
  if (rows.filter(([, name]) => name === "ROM").length > 1) return [];
  return rows.map(([, name = "", free, size]) => ({
    name,
    kind: name === "ROM" ? "rom" : "ram",
    size: Number(size),
    free: Number(free),
  }));
}
