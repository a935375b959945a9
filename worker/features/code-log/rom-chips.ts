/** Finds the byte of the ROM file that a core reads at a heap address. */

import type { RomChip } from "../../base/memory/rom-chip.ts";
import type { Interval } from "../../cores/instrumentation/address-filter.ts";
import type { RomReads } from "../../cores/instrumentation/description.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
import { instrumentationOf } from "../../engine/emulator/instrumented-core.ts";
import { romOffsetOf } from "../debugger/code.ts";

/** No file that is loaded into RAM has a longer header. */
const LONGEST_HEADER = 16;
/** This many bytes around a read show whether RAM still has the file there. */
const NEIGHBOURHOOD = 32;
const SAMPLES = 16;

function chipsOf({ platform, core, image }: Emulator): RomChip[] {
  return platform.romChips(core, image.bytes).filter(({ bytes }) => bytes.length > 0);
}

export async function unseenReads(emulator: Emulator): Promise<string[]> {
  const { romReads } = await instrumentationOf(emulator.platform);
  return (romReads?.blindSpots?.(emulator.bus, chipsOf(emulator)) ?? []).filter((note) => note !== false);
}

export class RomChips {
  /** For a program that is loaded into RAM: what to add to an offset to get its address. */
  readonly loadShift: number | undefined;
  /** False if the file is not a cartridge, so that the reads by which it is loaded are not seen. */
  readonly isCartridge: boolean;
  /** The index of the chip that `offsetOf` last found. */
  latest = 0;
  readonly #chips: { offset: number; start: number; end: number; swap: number }[];

  constructor(
    private readonly emulator: Emulator,
    private readonly reads: RomReads,
  ) {
    this.#chips = chipsOf(emulator).map(({ offset, bytes: { byteOffset, length }, wordSwapped }) => ({
      offset,
      start: byteOffset,
      end: byteOffset + length,
      swap: wordSwapped ? 1 : 0,
    }));
    this.isCartridge = this.#chips.length > 0;
    if (this.isCartridge) return;
    const map = emulator.platform.addressMap(emulator.rom);
    const offset = [...Array(LONGEST_HEADER).keys()].find((at) => map.addressOf(at) !== undefined);
    const address = offset === undefined ? undefined : (reads.loadAddress ?? map.addressOf(offset));
    const found = address === undefined ? undefined : emulator.bus.find(address);
    if (offset === undefined || address === undefined || found?.region.kind !== "ram") return;
    const { byteOffset, length } = found.region.bytes
      .subarray(found.offset)
      .subarray(0, emulator.rom.length - offset);
    this.#chips = [{ offset, start: byteOffset, end: byteOffset + length, swap: 0 }];
    this.loadShift = address - offset;
  }

  /** The heap addresses between which all the chips lie. */
  get hull(): Interval | undefined {
    const { busImage } = this.reads;
    if (busImage) return [busImage.pointer + busImage.rom[0], busImage.pointer + busImage.rom[1]];
    if (this.#chips.length === 0) return undefined;
    return [
      Math.min(...this.#chips.map(({ start }) => start)),
      Math.max(...this.#chips.map(({ end }) => end)) - 1,
    ];
  }

  /** The first byte of a load, in the file's order. */
  offsetOf(pointer: number, size: number): number | undefined {
    const { busImage } = this.reads;
    if (busImage) return this.offsetAt(pointer - busImage.pointer);
    let chip = this.#chips[this.latest];
    if (!chip || pointer < chip.start || pointer >= chip.end) {
      this.latest = this.#chips.findIndex(({ start, end }) => pointer >= start && pointer < end);
      chip = this.#chips[this.latest];
    }
    return chip && chip.offset + ((pointer - chip.start) ^ (size === 1 ? chip.swap : 0));
  }

  /** The byte of the file that the CPU finds at an address now, or that was loaded there. */
  offsetAt(address: number): number | undefined {
    if (this.loadShift !== undefined) return address - this.loadShift;
    return romOffsetOf(this.emulator.debug.quickBus, address);
  }

  /** Whether any part of a program that is not just filler is in RAM. */
  get hasLoaded(): boolean {
    const { rom } = this.emulator;
    const step = Math.max(NEIGHBOURHOOD, Math.floor(rom.length / SAMPLES));
    for (let offset = 0; offset < rom.length; offset += step)
      if (
        new Set(rom.subarray(offset, offset + NEIGHBOURHOOD)).size > 4 &&
        this.isStillLoaded(offset + NEIGHBOURHOOD / 2)
      )
        return true;
    return false;
  }

  /** A program changes its variables, but one that has unpacked itself or loaded another is gone. */
  isStillLoaded(offset: number): boolean {
    const [chip] = this.#chips;
    if (!chip) return false;
    const { rom, core } = this.emulator;
    const heap = core.heap.bytes;
    const from = Math.max(chip.offset, offset - NEIGHBOURHOOD / 2);
    const to = Math.min(chip.offset + chip.end - chip.start, offset + NEIGHBOURHOOD / 2);
    let same = 0;
    for (let at = from; at < to; at++) if (heap[chip.start + at - chip.offset] === rom[at]) same++;
    return same * 2 > to - from && from < to;
  }
}
