/** The cheats that RetroArch runs itself (`handler = 1`) have no code. This gives them one, so that they have a name. */
import { CallError } from "../calls/errors.ts";
import { MemoryId } from "../libretro/api.ts";
import type { Emulator } from "../machine/emulator.ts";
import { locatePointer } from "../memory/map.ts";
import { formatAddress } from "../memory/reader.ts";
import { type CodeFormat, hexDigits, type RetroArchRam } from "./code-format.ts";
import type { Cell, Effect } from "./effect.ts";

/** The keys of a `.cht` file with their defaults, in the order in which a code gives them. */
const DEFAULTS = {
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
const TESTS = ["eq", "ne", "gt", "lt"] as const;
/** By `memory_search_size`. The first three are 1, 2 and 4 bits. */
const SIZES = [1, 1, 1, 1, 2, 4] as const;
const WHOLE_BYTE = 3;

export function spellRetroArch(cheat: Partial<RetroArchCheat>): string {
  const values = RETROARCH_KEYS.map((key) => cheat[key] ?? DEFAULTS[key]);
  const last = RETROARCH_KEYS.findLastIndex((key, at) => at < 2 || values[at] !== DEFAULTS[key]);
  return ["RA", ...values.slice(0, last + 1).map((value) => hexDigits(value, 1))].join(":");
}

function parse(line: string): RetroArchCheat {
  const given = line.split(":").slice(1);
  return {
    ...DEFAULTS,
    ...Object.fromEntries(given.map((hex, at) => [RETROARCH_KEYS[at], Number.parseInt(hex, 16)])),
  };
}

/** An address counts through the blocks that the core calls system RAM, as they lie in its heap. */
function cellOf(
  cheat: RetroArchCheat,
  size: Cell["size"],
  { core, bus }: Emulator,
  ram?: RetroArchRam,
): Cell {
  const blocks = ram?.map(([name, start, end]) => bus.region(name).bytes.subarray(start, end));
  let left = cheat.address;
  const block = (blocks ?? [core.memory(MemoryId.SYSTEM_RAM)]).find(({ length }) => {
    if (left < length) return true;
    left -= length;
    return false;
  });
  // Some files give the CPU's address, which on those consoles is past the end.
  const found = (block && locatePointer(bus.regions, block.byteOffset + left)) ?? bus.find(cheat.address);
  if (!found || !("region" in found) || found.region.kind !== "ram")
    throw new CallError(
      `${formatAddress(cheat.address)} is outside the RAM that RetroArch sees in this core`,
    );
  const { name: region, wordSwapped = false } = found.region;
  if (size === 1) return { region, address: found.offset ^ Number(wordSwapped), size };
  if (wordSwapped && (size > 2 || found.offset % 2 === 1))
    throw new CallError("its bytes are not side by side on the console");
  return {
    region,
    address: found.offset,
    size,
    endian: !!cheat.big_endian !== wordSwapped ? "big" : "little",
  };
}

function effectOf(cheat: RetroArchCheat, emulator: Emulator, ram?: RetroArchRam): Effect {
  const { cheat_type: type, value, repeat_count: count } = cheat;
  const size = SIZES[cheat.memory_search_size];
  const test = TESTS[type - RetroArchType.FIRST_TEST];
  if (!size) throw new CallError(`RetroArch has no memory_search_size ${cheat.memory_search_size}`);
  if (!test && (type < RetroArchType.SET || type > RetroArchType.DECREASE))
    throw new CallError(`cheat_type ${type} changes nothing`);
  const cell = cellOf(cheat, size, emulator, ram);
  if (test) return { kind: "if", ...cell, test, value, skip: 1 };
  const isBits = cheat.memory_search_size < WHOLE_BYTE;
  const addressStep = cheat.repeat_add_to_address * size;
  const isSwapped = cell.region !== undefined && emulator.bus.region(cell.region).wordSwapped;
  if (count > 1 && (isBits || (isSwapped && addressStep % 2 === 1)))
    throw new CallError("romtab repeats only over whole bytes or, in this core's RAM, whole words");
  return {
    kind: "write",
    ...cell,
    value: type === RetroArchType.DECREASE ? -value >>> 0 : value,
    ...(type !== RetroArchType.SET && { operation: "add" }),
    ...(isBits && { mask: cheat.address_bit_position }),
    ...(count !== 1 && { repeat: { count, addressStep, valueStep: cheat.repeat_add_to_value } }),
  };
}

export function retroArchFormat(ram: RetroArchRam | undefined): CodeFormat {
  return {
    example: "",
    shape: /(RA(?::[\dA-F]{1,8}){2,9})/,
    tidy: ([line = ""]) => spellRetroArch(parse(line)),
    decode: (lines, emulator) => ({
      pokes: [],
      effects: lines.map((line) => effectOf(parse(line), emulator, ram)),
    }),
  };
}
