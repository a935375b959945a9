/** Counts the bytes that a log knows of, bank by bank. */

import { formatAddress } from "../../base/hex.ts";
import { Logged } from "../../formats/code-log/code-log.ts";
import type { AddressMap } from "../../platforms/contract/address-map.ts";

/** A ROM with no banks, and the part of one that the CPU does not see, is cut into about this many rows. */
const ROWS = 16;
const SMALLEST_ROW = 0x2000;

/** Code that was also read counts as code, and data that was also drawn as data. */
export function countBytes(flags: Uint8Array) {
  let [code, data, drawn] = [0, 0, 0];
  for (let at = 0; at < flags.length; at++) {
    const flag = flags[at] as number;
    if (flag & Logged.CODE) code++;
    else if (flag & Logged.DATA) data++;
    else if (flag & Logged.DRAWN) drawn++;
  }
  return { code, data, drawn: drawn || undefined, unseen: flags.length - code - data - drawn };
}

export function totalsByBank(flags: Uint8Array, { start, end, bankSize, bankOf }: AddressMap) {
  const rows = (from: number, to: number, isBanked: boolean) => {
    const size = isBanked ? bankSize : Math.max(SMALLEST_ROW, 2 ** Math.ceil(Math.log2((to - from) / ROWS)));
    return Array.from({ length: Math.max(0, Math.ceil((to - from) / size)) }, (_, nth) => {
      const offset = from + nth * size;
      return {
        bank: isBanked ? bankOf(offset) : undefined,
        offset: formatAddress(offset),
        ...countBytes(flags.subarray(offset, Math.min(to, offset + size))),
      };
    });
  };
  return [...rows(start, end, Number.isFinite(bankSize)), ...rows(end, flags.length, false)];
}
