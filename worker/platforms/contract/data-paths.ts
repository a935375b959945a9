/** How bytes travel through a console's hardware: its ports, latches and DMA. `watch origin` follows them back. */

import type { Bus } from "../../base/memory/bus.ts";
import type { Region } from "../../base/memory/map.ts";
import type { BusMaster } from "../../cores/instrumentation/description.ts";
import type { Core } from "../../cores/libretro/core.ts";
import type { TileLayoutName } from "../../formats/pictures/tile-layouts.ts";
import type { Point, RegionOffset, TileLayer } from "./video-chip.ts";

/** Names one byte that can hold a value: of memory, of the ROM file, of a register or of a latch. */
export type Cell = number;

/** Stands for no source at all. */
export const NONE: Cell = 0;
/** The source of a value that is in no byte, such as the zero that `stz` stores. */
export const IMPLIED: Cell = 1;

/** What a console's hardware is given while frames are recorded. */
export interface Wires {
  core: Core;
  bus: Bus;
  atAddress(address: number): Cell;
  inRegion(region: Region, offset: number): Cell;
  /** Gives `NONE` for a heap address that is in neither memory nor the ROM. */
  atPointer(pointer: number): Cell;
  valueOf(cell: Cell): number | undefined;
  /** Makes a cell that lasts. Call this only while connecting. */
  latch(): Cell;
  copy(to: Cell, from: Cell): void;
  /** Returns a cell that holds what this one holds now. It lasts until the next instruction, as do those of the next two. */
  held(from: Cell): Cell;
  /** Returns a cell that holds a value worked out from these two. */
  computed(from: Cell, and?: Cell): Cell;
  /** Returns a cell that has the bits of `mask` from one cell as they are, and the rest worked out from another. */
  merged(kept: Cell, mask: number, rest: Cell): Cell;
  /** Promises a store that a routine of the core is about to make, as it unpacks the data that starts at `stream`. */
  unpacks(address: number, from: Cell[], isUnchanged: boolean, stream: Cell): void;
}

/** One byte that the core is about to store, and that the running instruction did not address. */
export interface Store {
  region: Region;
  offset: number;
  /** Its place in the core's store of several bytes, from the lowest heap address. */
  lane: number;
  master: BusMaster | undefined;
  /** The last byte that the running instruction sent to a port or stored, or `NONE`. */
  sent: Cell;
}

export interface Hardware {
  /** Gives the source of a stored byte, the byte's own cell if it stays as it is, or `NONE` if that is not known. */
  sourceOf(store: Store): Cell;
  /** Hears each byte that goes to a port, which is given by its usual address. `from` is `NONE` for a bus master. */
  written?(port: number, from: Cell, value: number): void;
  /** Gives the source of what the CPU is about to read from a port, if the port passes data on. `nth` counts its instruction's reads. */
  read?(port: number, nth: number): Cell | undefined;
  /** Hears the core's loads from memory and ROM. Recording is slower with it. */
  loaded?(pointer: number, size: number): void;
  /** Gives the true source of what an instruction stores, if it has come from another processor, and else `NONE`. */
  arrives?(instruction: Cell, address: number): Cell;
  started?(master: BusMaster): void;
  /** Hears a call of a BIOS that the core carries out itself. Returns the registers that it works out from r0 and r1. */
  called?(number: number, register: (index: number) => number): number[];
}

/** Some of the bytes that make a pixel. */
export interface PixelPart extends RegionOffset {
  part: "tile" | "bitmap" | "map" | "sprite" | "colour";
  length: number;
  /** Only a tile has one. */
  format?: TileLayoutName;
}

/** What is drawn at a pixel, and the bytes that make it. */
export interface PixelSource {
  drawn: Record<string, string | number | undefined>;
  parts: PixelPart[];
}

/** A pixel of the picture, and the machine as the beam passes it. */
export interface PixelQuery extends Point {
  bus: Bus;
  scanline: number;
  /** The picture's width. */
  width: number;
  /** Finds which of some colour registers the pixel has, by drawing the frame again with each one changed. */
  firstThatShows(region: string, offsets: number[]): number | undefined;
}

type Range = [offset: number, length: number];

/** Says which bytes are meant by a place that a `Scene` gives. */
interface VideoEntries {
  sprite(offset: number): Range[];
  map(offset: number, layer: TileLayer, bus: Bus): Range[];
  /** `offset` is that of the palette. */
  colour(offset: number, index: number, bus: Bus): Range;
  /** The backdrop's index among all colours, if it has one. */
  backdrop(bus: Bus): number | undefined;
}

export interface DataPaths {
  connect(wires: Wires): Hardware;
  /** Writes to these ports move data, and never switch a bank. */
  dataPorts: number[];
  controllerPorts: number[];
  /** These regions do not keep every bit of what is written to them. */
  narrowRegions: string[];
  /** The core stores to these regions as it draws, and changes nothing. Only a write to the port that is given counts. */
  redrawnRegions?: Record<string, number>;
  /** Finds the heap address of a byte in a region that is only a view of banks. */
  pointerTo?(core: Core, place: RegionOffset): number | undefined;
  /** Where the file has a byte of RAM that the core itself puts there to start the program. */
  loadedFrom?(core: Core, rom: Uint8Array, place: RegionOffset): number | undefined;
  entries?: VideoEntries;
  /** This takes the place of `entries` on a console that has no `VideoChip`. */
  pixel?(query: PixelQuery): PixelSource;
  /** Set where the picture is in RAM, so that `pixel` looks at the present and not at the moment when the beam passed. */
  hasFrameBuffer?: true;
  /** The dot at which the core draws a whole line, if it does not follow the beam. */
  lineDrawnAt?: number;
}
