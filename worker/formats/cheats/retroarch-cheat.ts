import { hexDigits } from "../../base/hex.ts";

/** The keys of a `.cht` file with their defaults, in the order in which a code gives them. */
export const DEFAULTS = {
  address: 0,
  value: 0,
  cheat_type: 1,
  memory_search_size: 3,
  big_endian: 0,
  address_bit_position: 0,
  repeat_count: 1,
  repeat_add_to_address: 1,
  repeat_add_to_value: 0,
};

export type RetroArchCheat = typeof DEFAULTS;

export const RETROARCH_KEYS = Object.keys(DEFAULTS) as (keyof RetroArchCheat)[];

/** Values of `cheat_type`. RetroArch's "less" holds when the value is less than what is in memory. */
export const RetroArchType = { RUMBLE_ONLY: 0, SET: 1, INCREASE: 2, DECREASE: 3, FIRST_TEST: 4 } as const;

export function spellRetroArch(cheat: Partial<RetroArchCheat>): string {
  const values = RETROARCH_KEYS.map((key) => cheat[key] ?? DEFAULTS[key]);
  const last = RETROARCH_KEYS.findLastIndex((key, at) => at < 2 || values[at] !== DEFAULTS[key]);
  return ["RA", ...values.slice(0, last + 1).map((value) => hexDigits(value, 1))].join(":");
}
