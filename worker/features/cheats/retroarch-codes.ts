/** The cheats that RetroArch runs itself (`handler = 1`) have no code. This gives them one, so that they have a name. */
import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import { locatePointer } from "../../base/memory/map.ts";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
import type { Cell, Effect } from "../../formats/cheats/effect.ts";
import {
  DEFAULTS,
  RETROARCH_KEYS,
  type RetroArchCheat,
  RetroArchType,
  spellRetroArch,
} from "../../formats/cheats/retroarch-cheat.ts";
import type { CodeFormat, RetroArchRam } from "../../platforms/contract/code-format.ts";

const TESTS = ["eq", "ne", "gt", "lt"] as const;
/** The bytes of a value, by RetroArch's `memory_search_size`. Its first three sizes are 1, 2 and 4 bits. */
const SIZES = [1, 1, 1, 1, 2, 4] as const;
const WHOLE_BYTE = 3;

function parse(line: string): RetroArchCheat {
  const given = line.split(":").slice(1);
  return {
    ...DEFAULTS,
    ...Object.fromEntries(given.map((hex, at) => [RETROARCH_KEYS[at], Number.parseInt(hex, 16)])),
  };
}

/** RetroArch's address is an offset into the core's blocks of system RAM, joined end to end in the heap's byte order. */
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
  // Some files give the CPU's address instead, which then lies past the end of those blocks.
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

export function retroArchFormat(emulator: Emulator, ram: RetroArchRam | undefined): CodeFormat {
  return {
    example: "",
    shape: /(RA(?::[\dA-F]{1,8}){2,9})/,
    tidy: ([line = ""]) => spellRetroArch(parse(line)),
    decode: (lines) => ({
      pokes: [],
      effects: lines.map((line) => effectOf(parse(line), emulator, ram)),
    }),
  };
}
