import { holds, viewOf } from "../../base/bytes.ts";
import { statics } from "../../cores/genesis-plus-gx/layout.json";
import type { BootedCore, Quirks } from "../contract/quirks.ts";
import { countOf } from "../shared/byte-search.ts";

const NO_MAPPER = 0x00;
const MAPPERS: Record<string, number> = { Sega: 0x10, Codemasters: 0x13, Korean: 0x15 };
const BANK_SIZE = 0x4000;
const LARGEST_UNBANKED = 3 * BANK_SIZE;
const [SEGA_HEADER, CODEMASTERS_CHECKSUM] = [0x7ff0, 0x7fe6];
const [SEGA_RAM_CONTROL, SEGA_SLOT_1, SEGA_SLOT_2, KOREAN_SLOT_2] = [0xfffc, 0xfffe, 0xffff, 0xa000];

/** Counts the uses of `ld (address), a`, and of `ld hl, address` followed by `ld (hl), n`. */
function storesTo(rom: Uint8Array, address: number): number {
  const operand = [address & 0xff, address >> 8];
  return countOf(rom, [0x32, ...operand]) + countOf(rom, [0x21, ...operand, 0x36]);
}

/** A Codemasters header has a checksum, followed by $10000 minus that checksum. */
function hasCodemastersHeader(rom: Uint8Array): boolean {
  if (rom.length < 2 * BANK_SIZE) return false;
  const word = (at: number) => viewOf(rom).getUint16(CODEMASTERS_CHECKSUM + at, true);
  return word(0) + word(2) === 0x10000;
}

function mapperOf(rom: Uint8Array): string | undefined {
  // Graphics are full of $FF, so only the banks that hold code are searched.
  const code = rom.subarray(0, 2 * BANK_SIZE);
  const pagesAsSega = storesTo(code, SEGA_SLOT_2) > 0;
  if (hasCodemastersHeader(rom) && storesTo(code, 2 * BANK_SIZE) > storesTo(code, SEGA_SLOT_2))
    return "Codemasters";
  if (rom.length > LARGEST_UNBANKED)
    return !pagesAsSega && storesTo(code, KOREAN_SLOT_2) > 1 ? "Korean" : undefined;
  // Ports from the MSX write to $FFFF too, and have no header.
  const usesSegas = pagesAsSega || [SEGA_RAM_CONTROL, SEGA_SLOT_1].some((at) => storesTo(code, at) > 0);
  return usesSegas && holds(rom, SEGA_HEADER, "TMR SEGA") ? "Sega" : undefined;
}

/** A game that the core knows by its checksum keeps the mapper that it has. */
function fitMapper({ core, rom }: BootedCore, mapper: number): void {
  const { heap } = core;
  if (heap.u8(statics.cart_rom.mapper) !== (rom.length > LARGEST_UNBANKED ? MAPPERS.Sega : NO_MAPPER)) return;
  heap.bytes[statics.cart_rom.mapper] = mapper;
  heap.view.setUint16(statics.cart_rom.pages, Math.ceil(rom.length / BANK_SIZE), true);
  // Only a reset remaps the cartridge, but it also moves the CPUs' clocks within the frame, so they are restored.
  const clocks = [statics.Z80.cycles, statics.m68k.cycles].map((at) => [at, heap.u32(at)] as const);
  core.reset();
  for (const [at, cycles] of clocks) heap.setU32(at, cycles);
}

export const quirks: Quirks = {
  options: { romtab_mapper: ["by checksum", ...Object.keys(MAPPERS)] },
  defaults(rom) {
    const mapper = mapperOf(rom);
    return mapper === undefined ? undefined : { romtab_mapper: mapper };
  },
  attach: (booted) => ({
    powerOn() {
      const mapper = MAPPERS[booted.options.romtab_mapper ?? ""];
      if (mapper !== undefined) fitMapper(booted, mapper);
      return [];
    },
  }),
};
