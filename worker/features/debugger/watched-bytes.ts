import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Place } from "../../base/memory/areas.ts";
import { byteAt, byteIn } from "../../base/memory/bus.ts";
import type { Region } from "../../base/memory/map.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import { AddressFilter } from "../../cores/instrumentation/address-filter.ts";
import type { Direction } from "../../cores/instrumentation/description.ts";
import { IO_SPACE } from "../../formats/instructions/instruction.ts";
import type { Debugger } from "./debugger.ts";
import { type Identity, isMemory, portOf } from "./identity.ts";

/** A range to watch. It means the memory that is at its addresses now, so it includes mirrors and keeps to its bank. */
export interface Target {
  on: Direction;
  place: Place;
  length: number;
}

/** Where a byte of a target was when the watch began. */
export interface Located {
  address: number | undefined;
  found: { region: Region; offset: number } | undefined;
  /** The usual address, for a hardware register. */
  port: number | undefined;
  identity: Identity | undefined;
}

export interface WatchedByte<T = Target> extends Located {
  target: T;
  offset: number;
  /** A hardware register has none. */
  read?: () => number | undefined;
}

/** Banks and mirrors of memory lie a multiple of this apart. */
const MEMORY_PERIOD = 128;
const Z80_PORTS = 256;
const NONE: never[] = [];

const eachWay = <Value>(make: () => Value): Record<Direction, Value> => ({ read: make(), write: make() });

function add<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  (map.get(key) ?? map.set(key, []).get(key))?.push(value);
}

export function locate({ timeline, tracer }: Debugger, { on, place }: Target, offset: number): Located {
  const { emulator } = timeline;
  const { bus } = emulator;
  const found =
    "region" in place ? bus.spanIn(place.region, place.offset + offset, 1) : bus.find(place.address + offset);
  const address =
    "address" in place ? place.address + offset : found && bus.addressOf(found.region, found.offset);
  const port = address === undefined ? undefined : portOf(tracer.instrumentation, emulator, address, on);
  return { address, found, port, identity: port ?? (found && byteIn(found.region.name, found.offset)) };
}

export function checkIsOnBus({ timeline, tracer }: Debugger, { place, length }: Omit<Target, "on">): void {
  if (!("address" in place)) return;
  const last = place.address + length - 1;
  const isInIoSpace =
    tracer.instrumentation.instructionSet === "z80" &&
    place.address >= IO_SPACE &&
    last < IO_SPACE + Z80_PORTS;
  if (!isInIoSpace && (place.address < 0 || last >= 2 ** timeline.emulator.platform.cpus[0].addressBits))
    throw new CallError(
      `${formatAddress(last)} is outside the CPU's bus. memory op "regions" lists what is on it.`,
    );
}

export class UnseenError extends CallError {
  constructor({ on, place }: Target) {
    const where = "address" in place ? `at ${formatAddress(place.address)}` : `of "${place.region}"`;
    super(
      `A ${on} ${where} cannot be seen on this core. Watch RAM, or the address of the hardware register that the CPU goes through. platform op "capabilities" says more.`,
    );
  }
}

/** Where an access to each byte of some targets shows: in the core's heap, at a port, or both. */
export class WatchedBytes<T extends Target> {
  readonly #inHeap = eachWay(() => new Map<number, WatchedByte<T>[]>());
  readonly #atPorts = eachWay(() => new Map<Identity | undefined, WatchedByte<T>[]>());
  /** By an address's low bits, whether it could be watched memory. Some cores send every read through a port. */
  readonly #mayBeWatched = eachWay(() => new Uint8Array(MEMORY_PERIOD));
  readonly #bytes = new Map<T, WatchedByte<T>[]>();
  readonly #hasRegisters = eachWay(() => false);
  /** Cartridge RAM can switch banks with no change of the bank key. */
  #watchesCartridgeRam = false;
  /** A program that is loaded into RAM has none, and nothing reads its file. */
  #chips: RomChip[] | undefined;

  /** Refuses a target of which nothing can be seen. */
  constructor(
    private readonly debug: Debugger,
    targets: T[],
  ) {
    for (const target of targets) {
      checkIsOnBus(debug, target);
      const bytes = Array.from({ length: target.length }, (_, offset) => ({
        target,
        offset,
        ...locate(debug, target, offset),
      }));
      this.#bytes.set(target, bytes);
      const seen = bytes.flatMap((byte) => [this.#watchPort(byte), this.#watchHeap(byte)]);
      if (!seen.includes(true)) throw new UnseenError(target);
    }
  }

  of(target: T): WatchedByte<T>[] {
    return this.#bytes.get(target) ?? NONE;
  }

  needsPorts(on: Direction): boolean {
    return this.#atPorts[on].size > 0;
  }

  heapFilter(on: Direction): AddressFilter | undefined {
    return AddressFilter.of(
      [...this.#inHeap[on].keys()].map((address) => ({ interval: [address, address] })),
    );
  }

  /** Returns undefined if any port could be watched, since a register's mirrors follow no one rule. */
  portFilter(on: Direction): AddressFilter | undefined {
    if (this.#hasRegisters[on]) return undefined;
    const lowBits = [...this.#mayBeWatched[on].keys()].filter((low) => this.#mayBeWatched[on][low]);
    return AddressFilter.of(lowBits.map((low) => ({ interval: [low, low], mask: MEMORY_PERIOD - 1 })));
  }

  inHeap(on: Direction, address: number): WatchedByte<T>[] {
    return this.#inHeap[on].get(address) ?? NONE;
  }

  /** Where a target holds several mirrors of a register, this returns only the one that was used. */
  atPort(on: Direction, address: number): WatchedByte<T>[] {
    const { tracer, timeline } = this.debug;
    const { platform, debug } = timeline.emulator;
    const mirrors =
      this.#hasRegisters[on] &&
      this.#atPorts[on].get(
        tracer.instrumentation.homeOfPort?.(address, on, { platform, bus: debug.quickBus }) ?? address,
      );
    if (mirrors) {
      const chosen = new Map<T, WatchedByte<T>>();
      for (const byte of mirrors)
        if (byte.address === address || !chosen.has(byte.target)) chosen.set(byte.target, byte);
      return [...chosen.values(), ...this.#inMemory(on, address)];
    }
    return this.#inMemory(on, address);
  }

  #inMemory(on: Direction, address: number): WatchedByte<T>[] {
    if (!this.#mayBeWatched[on][address % MEMORY_PERIOD]) return NONE;
    const { debug } = this.debug.timeline.emulator;
    const bus = this.#watchesCartridgeRam ? debug.shown.bus : debug.quickBus;
    return this.#atPorts[on].get(byteAt(bus, address)) ?? NONE;
  }

  #romChips(): RomChip[] {
    const { platform, core, image } = this.debug.timeline.emulator;
    this.#chips ??= platform.romChips(core, image.bytes);
    return this.#chips;
  }

  /** Returns whether accesses to the byte can be seen at a port. */
  #watchPort(byte: WatchedByte<T>): boolean {
    const { address, found, port, identity, target } = byte;
    const { on } = target;
    const { instrumentation } = this.debug.tracer;
    if (port === undefined) {
      // A bank that is switched out now may be read at any address later.
      const name = found?.region.name;
      const isSwitchedOut = on === "read" && (name === "rom" ? this.#romChips().length > 0 : name === "sram");
      const isHeard =
        address === undefined
          ? isSwitchedOut
          : !instrumentation.portAt && instrumentation.isPort(address, on);
      if (!found || !isHeard) return false;
      if (address === undefined) this.#mayBeWatched[on].fill(1);
      else this.#mayBeWatched[on][address % MEMORY_PERIOD] = 1;
      this.#watchesCartridgeRam ||= found.region.name === "sram";
    } else this.#hasRegisters[on] = true;
    add(this.#atPorts[on], identity, byte);
    return true;
  }

  #watchHeap(byte: WatchedByte<T>): boolean {
    const { address, found, target } = byte;
    const { on } = target;
    const { emulator } = this.debug.timeline;
    if (!found || !isMemory(found.region, on)) return false;
    const { region, offset } = found;
    if (region.name === "rom") {
      const chips = this.#romChips().filter(
        (chip) => offset >= chip.offset && offset < chip.offset + chip.bytes.length,
      );
      for (const { bytes, offset: start, wordSwapped } of chips)
        add(this.#inHeap.read, bytes.byteOffset + ((offset - start) ^ (wordSwapped ? 1 : 0)), byte);
      byte.read = () => region.bytes[offset];
      return chips.length > 0;
    }
    const isOffTheBus = address === undefined && region.address === undefined;
    if (!emulator.debug.isInHeap(region.bytes) || (on === "read" && isOffTheBus)) return false;
    const inHeap = region.bytes.byteOffset + (region.wordSwapped ? offset ^ 1 : offset);
    add(this.#inHeap[on], inHeap, byte);
    byte.read = () => emulator.core.heap.bytes[inHeap];
    return true;
  }
}
