/** How a platform describes its memory. Everything here is a live view of the core's heap. */

export interface Region {
  /** Lowercase. Journals store it, so it never changes. */
  name: string;
  description: string;
  /** `ram` is where a game keeps its variables, and what a RAM search covers. `rom` cannot be written. */
  kind: "ram" | "video" | "registers" | "rom";
  /** A region whose view is empty, as save RAM is on many cartridges, does not exist. */
  bytes: Uint8Array;
  /** Set where the core keeps the two bytes of each word the other way round from the console. */
  wordSwapped?: boolean;
  /** The usual bus address of the first byte or, for banked memory, of any byte (if it is mapped). */
  address?: number | ((offset: number) => number | undefined);
}

/** What the CPU finds at an address. `hidden` names what is there, such as "the APU's registers". */
export type Location = { region: Region; offset: number } | { hidden: string };

export interface MemoryMap {
  regions: Region[];
  /** Must have no side effects. */
  locate(address: number): Location;
}

/** The addresses `start` to `end`, inclusive, and what they show. */
export type BusWindow = { start: number; end: number } & (
  | {
      region: Region;
      /** Where in the region the window starts. */
      offset?: number;
      /** The window repeats every `size` bytes. By default it repeats when the region ends. */
      size?: number;
    }
  | { hidden: string }
);

export const OPEN_BUS: Location = { hidden: "nothing (open bus)" };

/** A `locate` for a bus that is a plain table. The first window that holds the address wins. */
export function locateIn(windows: BusWindow[]): MemoryMap["locate"] {
  return (address) => {
    const window = windows.find(({ start, end }) => address >= start && address <= end);
    if (!window) return OPEN_BUS;
    if ("hidden" in window) return window;
    const { region, offset = 0, size = region.bytes.length - offset } = window;
    return size > 0 ? { region, offset: offset + ((address - window.start) % size) } : OPEN_BUS;
  };
}

/** Finds the region that holds a heap address, for cores that switch banks by pointer. */
export function locatePointer(regions: Region[], pointer: number): Location | undefined {
  const region = regions.find(
    ({ bytes }) => pointer >= bytes.byteOffset && pointer < bytes.byteOffset + bytes.length,
  );
  return region && { region, offset: pointer - region.bytes.byteOffset };
}
