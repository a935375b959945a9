/** Gives each byte of a machine one number, which is the same for all its mirrors and whichever bank is mapped. */

import type { Bus, Span } from "../../base/memory/bus.ts";
import type { Region } from "../../base/memory/map.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
import { type Cell, NONE } from "../../platforms/contract/data-paths.ts";
import { FIRST_REGISTER, REGISTER_CELLS } from "./cpus/flow.ts";

/** This holds the address of a load, so that an index can be followed like any value. */
export const ADDRESS: Cell = 2;
/** The source of a store that nothing explains. */
export const UNEXPLAINED: Cell = 3;
/** The source of what the CPU pushes as it enters an interrupt. */
export const PUSHED: Cell = 4;
export const FIRST_LATCH = FIRST_REGISTER + REGISTER_CELLS;
export const FIRST_TEMPORARY = 256;
/** A byte of memory is numbered by its heap address, and the heap has nothing below this. */
export const FIRST_MEMORY = 1024;
/** A byte of a ROM inside the console is numbered by its heap address from here, and one of the file by its offset. */
export const FIRMWARE = 2 ** 29;
export const FILE = 2 ** 30;

/** A hardware register is the complement of its address, and so is negative. */
export const portCell = (address: number): Cell => ~(address & 0x7fffffff);
export const isInMemory = (cell: Cell) => cell >= FIRST_MEMORY && cell < FIRMWARE;

interface Byte {
  region: Region;
  offset: number;
}

/** No console maps memory in smaller pages, apart from its registers. */
const PAGE_BITS = 6;
const PAGE_SIZE = 1 << PAGE_BITS;
const CACHED_PAGES = 4096;

const swapOf = ({ wordSwapped }: Region | RomChip) => (wordSwapped ? 1 : 0);

export class Cells {
  /** The regions whose stores are followed. */
  readonly #regions: Region[];
  readonly #starts: number[];
  readonly #ends: number[];
  /** The registers that were asked about, by the ports that set them. Not every core shows those stores. */
  readonly behindPorts = new Map<number, Cell>();
  readonly #firmware: Region[];
  readonly #chips: { start: number; end: number; offset: number; swap: number }[];
  #heap: Uint8Array;
  #rom: Uint8Array;
  #bus: Bus;
  /** For each cached page: its number, the `#epoch` when it was cached, its first cell, and whether words are swapped. */
  readonly #pages = new Int32Array(CACHED_PAGES * 4);
  #epoch = 1;

  /** `asked` are followed even if they hold registers. */
  constructor(
    private readonly emulator: Emulator,
    asked: Span[],
  ) {
    const { bus, platform, image, debug } = emulator;
    const { core } = debug.shown;
    const inHeap = bus.regions.filter(({ bytes }) => debug.isInHeap(bytes));
    // The longest comes first, since a region can be a view of part of another.
    const spans = [
      ...inHeap
        .filter(({ kind }) => kind === "ram" || kind === "video")
        .map((region) => ({ region, offset: 0, length: region.bytes.length }))
        .sort((a, b) => b.length - a.length),
      // The other registers on the bus are left as ports, since what is read there need not be what was written.
      ...asked
        .filter(({ region }) => region.kind === "registers")
        .map((span) =>
          span.region.address === undefined ? { ...span, offset: 0, length: span.region.bytes.length } : span,
        ),
    ];
    this.#regions = spans.map(({ region }) => region);
    this.#starts = spans.map(({ region, offset }) => region.bytes.byteOffset + offset);
    this.#ends = spans.map(({ region, offset, length }) => region.bytes.byteOffset + offset + length);
    for (const { region, offset, length } of asked)
      for (
        let at = offset;
        region.kind === "registers" && typeof region.address === "number" && at < offset + length;
        at++
      )
        this.behindPorts.set(region.address + at, this.inRegion(region, at));
    this.#firmware = inHeap.filter(({ kind }) => kind === "rom");
    this.#chips = platform.romChips(core, image.bytes).map((chip) => {
      const start = chip.bytes.byteOffset;
      return { start, end: start + chip.bytes.length, offset: chip.offset, swap: swapOf(chip) };
    });
    [this.#heap, this.#rom, this.#bus] = [core.heap.bytes, image.bytes, bus];
  }

  /** The heap addresses whose stores are followed. */
  get intervals(): [first: number, last: number][] {
    return this.#starts.map((start, at) => [start, (this.#ends[at] as number) - 1]);
  }

  /** Call this when banks may have moved, or the machine is on another core. */
  remap(bus: Bus): void {
    this.#epoch++;
    if (bus === this.#bus) return;
    this.#bus = bus;
    this.#heap = this.emulator.debug.shown.core.heap.bytes;
    this.#rom = this.emulator.image.bytes;
  }

  atAddress(address: number): Cell {
    const pages = this.#pages;
    const page = address >>> PAGE_BITS;
    const slot = ((page ^ (page >>> 12)) % CACHED_PAGES) * 4;
    if (pages[slot] !== page || pages[slot + 1] !== this.#epoch) this.#cache(slot, page);
    const first = pages[slot + 2] as number;
    return first === NONE
      ? this.#find(address)
      : first + ((address % PAGE_SIZE) ^ (pages[slot + 3] as number));
  }

  inRegion(region: Region, offset: number): Cell {
    if (region.name === "rom") return FILE + offset;
    const pointer = region.bytes.byteOffset + (offset ^ swapOf(region));
    return region.kind === "rom" ? this.atPointer(pointer) || FIRMWARE + pointer : pointer;
  }

  atPointer(pointer: number): Cell {
    if (this.regionAt(pointer)) return pointer;
    for (const { start, end, offset, swap } of this.#chips)
      if (pointer >= start && pointer < end) return FILE + offset + ((pointer - start) ^ swap);
    return NONE;
  }

  regionAt(pointer: number): Region | undefined {
    for (let at = 0; at < this.#starts.length; at++)
      if (pointer >= (this.#starts[at] as number) && pointer < (this.#ends[at] as number))
        return this.#regions[at];
    return undefined;
  }

  /** Finds a cell of memory or of firmware. */
  byteOf(cell: Cell): Byte | undefined {
    const pointer = cell % FIRMWARE;
    const region =
      this.regionAt(cell) ??
      this.#firmware.find(
        ({ bytes }) => pointer >= bytes.byteOffset && pointer < bytes.byteOffset + bytes.length,
      );
    return region && { region, offset: (pointer - region.bytes.byteOffset) ^ swapOf(region) };
  }

  valueOf(cell: Cell): number | undefined {
    if (cell < FIRST_MEMORY) return undefined;
    return cell >= FILE ? this.#rom[cell - FILE] : this.#heap[cell % FIRMWARE];
  }

  #find(address: number): Cell {
    const found = this.#bus.find(address);
    if (!found) return portCell(address);
    const cell = this.inRegion(found.region, found.offset);
    return found.region.kind === "registers" && !this.regionAt(cell) ? portCell(address) : cell;
  }

  #cache(slot: number, page: number): void {
    const start = page * PAGE_SIZE;
    const [first, last] = [this.#find(start), this.#find(start + PAGE_SIZE - 1)];
    const swap = last - first === PAGE_SIZE - 3 ? 1 : 0;
    const isWhole = first > 0 && last - first === PAGE_SIZE - 1 - 2 * swap;
    this.#pages.set([page, this.#epoch, isWhole ? first - swap : NONE, swap], slot);
  }
}
