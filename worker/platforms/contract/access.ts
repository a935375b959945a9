/** How a platform's hardware answers reads and writes that come from outside the game. */

import { type Bus, type Span, writeRegion } from "../../base/memory/bus.ts";
import type { Region } from "../../base/memory/map.ts";
import type { Stopped } from "../../cores/instrumentation/description.ts";
import type { Core } from "../../cores/libretro/core.ts";

/** A machine that is about to be written to. */
export interface Target {
  core: Core;
  bus: Bus;
  /** The paused CPU, when the write happens in the middle of a frame. */
  stopped?: Stopped | undefined;
}

export type RegionWriter = (target: Target, region: Region, offset: number, bytes: Uint8Array) => void;
export type PortWriter = (target: Target, address: number, bytes: Uint8Array) => void;

/** Stored journals replay through `setUp`, `writePort` and `writers`, so what they do must never change. */
export interface Access {
  /** Whether a hardware register takes writes at this address. It may overlap ROM, as a mapper's registers do. */
  isPort(target: Target, address: number): boolean;
  /** Writes to a hardware register as the CPU would. */
  writePort: PortWriter;
  /** Writers for the regions where storing the bytes is not enough, because the core caches or derives state. */
  writers: Record<string, RegionWriter>;
  /** Runs a core's deferred initialisation before a write, since it would undo the write if it ran later. */
  setUp?: { isDue(core: Core): boolean; run(core: Core): void };
  /** Names the region that takes a write to an address that shows ROM. Its offsets are bus addresses. */
  underRom?(target: Target, address: number): string | undefined;
  /** Returns a note on a write's side effects or limits. `span` is undefined for a write to a port. */
  writeNote?(target: Target, span: Span | undefined): string | undefined;
  /** Returns a note if these bytes differ from what the CPU would read. */
  readNote?(span: Span): string | undefined;
}

export const WRITE_ONLY =
  "These registers are write-only: this is the core's copy, which the game cannot read.";

/** Whether a span overlaps the offsets `first` to `last` of its region. */
export function touches({ offset, length }: Span, first: number, last = first): boolean {
  return offset <= last && offset + length > first;
}

/** Calls a function in the core's WebAssembly table. */
export function call({ runtime }: Core, slot: number, ...args: number[]): void {
  const entry = runtime.table.get(slot);
  if (entry?.length !== args.length)
    throw new Error(`Slot ${slot} of the core's table is not what romtab expects. Run "npm run setup".`);
  entry(...args);
}

/** Runs `action` and then restores these parts of the heap, such as a latch that the game is in the middle of using. */
export function keeping({ heap }: Core, parts: [pointer: number, size: number][], action: () => void): void {
  const kept = parts.map(([pointer, size]) => ({ pointer, bytes: heap.span(pointer, size).slice() }));
  action();
  for (const { pointer, bytes } of kept) heap.bytes.set(bytes, pointer);
}

/** Makes a `writePort` for a bus that is one byte wide. */
export function byBytes(write: (target: Target, address: number, value: number) => void): PortWriter {
  return (target, address, bytes) => {
    for (const [at, value] of bytes.entries()) write(target, address + at, value);
  };
}

/** The address of the register that sets a byte of a region, with the value to write if that differs from the byte. */
export type Route = number | [address: number, value: number] | undefined;

/** Makes a writer that sends each byte to its hardware register. A byte with no route is stored directly. */
export function byPorts(
  writePort: PortWriter,
  routeOf: (offset: number, value: number) => Route,
): RegionWriter {
  return (target, region, offset, bytes) => {
    for (const [at, byte] of bytes.entries()) {
      const route = routeOf(offset + at, byte);
      if (route === undefined) writeRegion(region, offset + at, Uint8Array.of(byte));
      else if (typeof route === "number") writePort(target, route, Uint8Array.of(byte));
      else writePort(target, route[0], Uint8Array.of(route[1]));
    }
  };
}

/** Makes a writer that works in units of `size` bytes. `write` gets each unit's new value, and must store it. */
export function byUnits(
  size: number,
  write: (target: Target, index: number, value: number, region: Region) => void,
): RegionWriter {
  return (target, region, offset, bytes) => {
    const swap = region.wordSwapped ? 1 : 0;
    for (let start = offset - (offset % size); start < offset + bytes.length; start += size) {
      // The heap is little-endian.
      let value = 0;
      for (let at = start + size - 1; at >= start; at--)
        value = value * 256 + (bytes[(at ^ swap) - offset] ?? (region.bytes[at] as number));
      write(target, start / size, value, region);
    }
  };
}
