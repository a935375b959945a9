import { CallError, findNamed } from "../errors.ts";
import { formatAddress } from "../hex.ts";
import type { MemoryMap, Region } from "./map.ts";
import type { MemoryReader } from "./reader.ts";

export interface Cpu {
  name: string;
  endian: "little" | "big";
  addressBits: number;
}

/** Bytes that lie side by side in one region. */
export interface Span {
  region: Region;
  offset: number;
  length: number;
}

/** A machine's memory as its CPU sees it. Valid until the core next runs, since banks move. */
export class Bus implements MemoryReader {
  readonly regions: Region[];
  readonly endian: Cpu["endian"];
  readonly addressBits: number;
  #reads: Span[] | undefined;

  constructor(
    private readonly map: MemoryMap,
    private readonly cpu: Cpu,
  ) {
    this.regions = map.regions.filter(({ bytes }) => bytes.length > 0);
    this.endian = cpu.endian;
    this.addressBits = cpu.addressBits;
  }

  region(name: string): Region {
    return findNamed("region", this.regions, name);
  }

  /** Returns undefined if nothing can be read at the address. */
  find(address: number): { region: Region; offset: number } | undefined {
    const found = address >= 0 && address < 2 ** this.cpu.addressBits ? this.map.locate(address) : undefined;
    return found && "region" in found && found.offset < found.region.bytes.length ? found : undefined;
  }

  readByte(address: number): number {
    const { region, offset } = this.#locate(address);
    this.#reads?.push({ region, offset, length: 1 });
    return region.bytes[offset ^ swapOf(region)] as number;
  }

  readRom(offset: number): number {
    const { region } = this.spanIn("rom", offset, 1);
    return region.bytes[offset ^ swapOf(region)] as number;
  }

  /** Runs `action`, and gives the bytes that it read as well as its result. */
  recordReads<Result>(action: () => Result): [result: Result, reads: Span[]] {
    this.#reads = [];
    try {
      return [action(), this.#reads];
    } finally {
      this.#reads = undefined;
    }
  }

  /** Resolves a range of addresses to the parts of regions that it shows. */
  spansAt(address: number, length: number): Span[] {
    const spans: Span[] = [];
    for (let at = address; at < address + length; at++) {
      const { region, offset } = this.#locate(at);
      const last = spans.at(-1);
      if (last?.region === region && last.offset + last.length === offset) last.length++;
      else spans.push({ region, offset, length: 1 });
    }
    return spans;
  }

  spanIn(name: string, offset: number, length: number): Span {
    const region = this.region(name);
    const size = region.bytes.length;
    if (offset + length <= size) return { region, offset, length };
    throw new CallError(
      `${length} bytes at offset ${formatAddress(offset)} pass the end of "${region.name}", which has ${size} bytes.`,
    );
  }

  /** Where the CPU sees a byte of a region now, if anywhere. */
  addressOf(region: Region, offset: number): number | undefined {
    if (region.address === undefined) return undefined;
    const address = typeof region.address === "number" ? region.address + offset : region.address(offset);
    if (address === undefined || address >= 2 ** this.cpu.addressBits) return undefined;
    const found = this.map.locate(address);
    return "region" in found && found.region === region && found.offset === offset ? address : undefined;
  }

  #locate(address: number): { region: Region; offset: number } {
    const last = 2 ** this.cpu.addressBits - 1;
    if (address < 0 || address > last) {
      throw new CallError(
        `${formatAddress(address)} is outside the ${this.cpu.name}'s bus, which ends at ${formatAddress(last)}.`,
      );
    }
    const found = this.map.locate(address);
    if ("region" in found && found.offset < found.region.bytes.length) return found;
    const what = "hidden" in found ? found.hidden : `nothing (it is past the end of "${found.region.name}")`;
    throw new CallError(
      `${formatAddress(address)} cannot be reached on this core: it holds ${what}. memory op "regions" lists what can.`,
    );
  }
}

/** A key that is the same for all of a byte's mirrors, and undefined where the bus shows no memory. */
export function byteAt(bus: Bus, address: number): string | undefined {
  const found = bus.find(address);
  return found && byteIn(found.region.name, found.offset);
}

export function byteIn(region: string, offset: number): string {
  return `${region} ${offset}`;
}

function swapOf(region: Region): number {
  return region.wordSwapped ? 1 : 0;
}

/** Returns a copy, in the console's byte order. */
export function readSpan({ region, offset, length }: Span): Uint8Array {
  if (!region.wordSwapped) return region.bytes.slice(offset, offset + length);
  return new Uint8Array(length).map((_, at) => region.bytes[(offset + at) ^ 1] as number);
}

export function readRegion(region: Region): Uint8Array {
  return readSpan({ region, offset: 0, length: region.bytes.length });
}

export function writeRegion(region: Region, offset: number, bytes: Uint8Array): void {
  for (const [at, byte] of bytes.entries()) region.bytes[(offset + at) ^ swapOf(region)] = byte;
}
