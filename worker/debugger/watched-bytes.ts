import { CallError } from "../calls/errors.ts";
import type { Place } from "../memory/areas.ts";
import type { Region } from "../memory/map.ts";
import { formatAddress } from "../memory/reader.ts";
import { IO_SPACE } from "../probes/description.ts";
import type { Interval } from "../probes/lens.ts";
import type { Debugger } from "./debugger.ts";
import { romCopies } from "./rom-copies.ts";

export type Direction = "read" | "write";

/** By the memory that is at its addresses now, so that it takes in mirrors and keeps to its bank. */
export interface Target {
  on: Direction;
  place: Place;
  length: number;
}

export interface WatchedByte<T> {
  target: T;
  offset: number;
}

type Found = { region: Region; offset: number } | undefined;

/** Banks and mirrors of memory lie a multiple of this apart, and those of registers a multiple of the second. */
const [MEMORY_PERIOD, REGISTER_PERIOD] = [128, 8];
const Z80_PORTS = 256;
const NONE: never[] = [];

const eachWay = <Value>(make: () => Value): Record<Direction, Value> => ({ read: make(), write: make() });

function add<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  (map.get(key) ?? map.set(key, []).get(key))?.push(value);
}

/** A write to ROM is one to a mapper, which goes by the address alone. */
function portKey(on: Direction, address: number | undefined, found: Found): number | string | undefined {
  return found && !(on === "write" && found.region.kind === "rom")
    ? `${found.region.name} ${found.offset}`
    : address;
}

export function checkIsOnBus({ timeline, lens }: Debugger, { place, length }: Omit<Target, "on">): void {
  if (!("address" in place)) return;
  const last = place.address + length - 1;
  const isInIoSpace =
    lens.probes.instructionSet === "z80" && place.address >= IO_SPACE && last < IO_SPACE + Z80_PORTS;
  if (!isInIoSpace && (place.address < 0 || last >= 2 ** timeline.emulator.platform.cpu.addressBits))
    throw new CallError(
      `${formatAddress(last)} is outside the CPU's bus. memory op "regions" lists what is on it.`,
    );
}

/** Where an access to each byte of some targets shows: in the core's heap, at a port, or both. */
export class WatchedBytes<T extends Target> {
  readonly #inHeap = eachWay(() => new Map<number, WatchedByte<T>[]>());
  readonly #atPorts = eachWay(() => new Map<number | string | undefined, WatchedByte<T>[]>());
  /** By an address's low bits, whether it could be watched. Some cores send every read through a port. */
  readonly #sieve = eachWay(() => new Uint8Array(MEMORY_PERIOD));
  readonly #readers = new Map<T, (() => number | undefined)[]>();
  #banks: number | undefined;
  /** Its banks can move with no change of the ROM's. */
  #watchesCartridgeRam = false;

  /** Refuses a target of which nothing can be seen. */
  constructor(
    private readonly debug: Debugger,
    targets: T[],
  ) {
    for (const target of targets) {
      checkIsOnBus(debug, target);
      this.#readers.set(target, []);
      const seen = Array.from({ length: target.length }, (_, offset) => this.#watch({ target, offset }));
      if (seen.includes(true)) continue;
      const { on, place } = target;
      const where = "address" in place ? `at ${formatAddress(place.address)}` : `of "${place.region}"`;
      throw new CallError(
        `A ${on} ${where} cannot be seen on this core. Watch RAM, or the address of the hardware register that the CPU goes through. platform op "capabilities" says more.`,
      );
    }
  }

  get needsPorts(): boolean {
    return this.#atPorts.read.size + this.#atPorts.write.size > 0;
  }

  heapRange(on: Direction): Interval | undefined {
    let [low, high] = [Number.POSITIVE_INFINITY, -1];
    for (const address of this.#inHeap[on].keys())
      [low, high] = [Math.min(low, address), Math.max(high, address)];
    return high < 0 ? undefined : [low, high];
  }

  inHeap(on: Direction, address: number): WatchedByte<T>[] {
    return this.#inHeap[on].get(address) ?? NONE;
  }

  atPort(on: Direction, address: number): WatchedByte<T>[] {
    if (!this.#sieve[on][address % MEMORY_PERIOD]) return NONE;
    const { lens, timeline } = this.debug;
    const banks = lens.probes.bankKey?.(lens.cpu);
    if (banks !== this.#banks || this.#watchesCartridgeRam) timeline.emulator.renewBus();
    this.#banks = banks;
    return this.#atPorts[on].get(portKey(on, address, timeline.emulator.bus.find(address))) ?? NONE;
  }

  /** Undefined for a hardware register. */
  read(target: T, offset: number): number | undefined {
    return this.#readers.get(target)?.[offset]?.();
  }

  /** Says whether it can be seen. */
  #watch(byte: WatchedByte<T>): boolean {
    const { place } = byte.target;
    const { bus } = this.debug.timeline.emulator;
    const found =
      "region" in place
        ? bus.spanIn(place.region, place.offset + byte.offset, 1)
        : bus.find(place.address + byte.offset);
    const address =
      "address" in place ? place.address + byte.offset : found && bus.addressOf(found.region, found.offset);
    return [this.#watchPort(byte, address, found), this.#watchHeap(byte, address, found)].includes(true);
  }

  #watchPort(byte: WatchedByte<T>, address: number | undefined, found: Found): boolean {
    const { on } = byte.target;
    // A bank that is switched out now may be read at any address later.
    const isSwitchedOut = on === "read" && (found?.region.name === "rom" || found?.region.name === "sram");
    if (!(address === undefined ? isSwitchedOut : this.debug.lens.probes.isPort(address, on))) return false;
    add(this.#atPorts[on], portKey(on, address, found), byte);
    this.#watchesCartridgeRam ||= found?.region.name === "sram";
    const period =
      address === undefined ? 1 : found?.region.kind === "registers" ? REGISTER_PERIOD : MEMORY_PERIOD;
    for (let low = (address ?? 0) % period; low < MEMORY_PERIOD; low += period) this.#sieve[on][low] = 1;
    return true;
  }

  #watchHeap(byte: WatchedByte<T>, address: number | undefined, found: Found): boolean {
    const { on } = byte.target;
    const { emulator } = this.debug.timeline;
    if (!found || found.region.kind === "registers" || (found.region.kind === "rom" && on === "write"))
      return false;
    const { region, offset } = found;
    const readers = this.#readers.get(byte.target) ?? [];
    if (region.name === "rom") {
      const { heap } = emulator.core;
      const copies = romCopies(emulator.image.bytes, heap.span(0, heap.top));
      for (const { base, swap } of copies) add(this.#inHeap.read, base + (offset ^ swap), byte);
      readers[byte.offset] = () => region.bytes[offset];
      return copies.length > 0;
    }
    const isOffTheBus = address === undefined && region.address === undefined;
    if (!emulator.isInHeap(region.bytes) || (on === "read" && isOffTheBus)) return false;
    const inHeap = region.bytes.byteOffset + (region.wordSwapped ? offset ^ 1 : offset);
    add(this.#inHeap[on], inHeap, byte);
    readers[byte.offset] = () => emulator.core.heap.bytes[inHeap];
    return true;
  }
}
