import { CallError } from "../calls/errors.ts";
import { describePlace, type Place as MemoryPlace } from "../memory/areas.ts";
import { formatAddress } from "../memory/reader.ts";
import type { Stopped } from "../probes/description.ts";
import type { Appointment, Interval, Watcher } from "../probes/lens.ts";
import type { Decoded, Fetched } from "./code.ts";
import type { Debugger, Moment } from "./debugger.ts";
import { romCopies } from "./rom-copies.ts";

export type Direction = "read" | "write";

/** By the memory that is at its addresses now, so that it takes in mirrors and keeps to its bank. */
export interface Target {
  on: Direction;
  place: MemoryPlace;
  length: number;
}

export interface Access<T extends Target = Target> {
  target: T;
  /** Of the first byte reached, within the target. */
  offset: number;
  /** That of the whole target if it has four bytes or fewer, and else of that byte. Unknown for a read of hardware. */
  value: number | undefined;
  by: Decoded;
  /** Just after that instruction. */
  moment: Moment;
}

interface Byte<T> {
  target: T;
  offset: number;
}

type Seen<T> = Byte<T> & { portValue?: number | undefined; fetched: Fetched };

const WHOLE_VALUE_BYTES = 4;

function add<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  (map.get(key) ?? map.set(key, []).get(key))?.push(value);
}

function hull(addresses: Iterable<number>): Interval | undefined {
  let [low, high] = [Number.POSITIVE_INFINITY, -1];
  for (const address of addresses) [low, high] = [Math.min(low, address), Math.max(high, address)];
  return high < 0 ? undefined : [low, high];
}

/** Tells `report` of each access to the targets, once its instruction has ended. */
export class Accesses<T extends Target> {
  readonly watcher: Watcher;
  readonly #inHeap = { read: new Map<number, Byte<T>[]>(), write: new Map<number, Byte<T>[]>() };
  /** By address, and by region and offset. */
  readonly #atPorts = new Map<number | string, Byte<T>[]>();
  /** For each target, how to read each of its bytes. */
  readonly #readers = new Map<T, (() => number | undefined)[]>();
  #seen: Seen<T>[] = [];

  constructor(
    private readonly debug: Debugger,
    targets: T[],
    private readonly report: (access: Access<T>, cpu: Stopped) => void,
  ) {
    for (const target of targets)
      this.#readers.set(
        target,
        Array.from({ length: target.length }, (_, offset) => this.#watch({ target, offset })),
      );
    const needsPorts = this.#atPorts.size > 0;
    this.watcher = {
      stores: hull(this.#inHeap.write.keys()),
      loads: hull(this.#inHeap.read.keys()),
      heap: (on, address, size) => {
        for (let at = address; at < address + size; at++)
          for (const byte of this.#inHeap[on].get(at) ?? []) this.#see(byte);
      },
      port: needsPorts ? (on, address, size, value) => this.#hearPort(on, address, size, value) : undefined,
      // A frame's last instruction ends where the next frame's first begins.
      appointments: () => (this.#seen.length > 0 ? [this.#appointment(0)] : []),
    };
  }

  valueNow(target: T, offset = 0): number | undefined {
    const readers = this.#readers.get(target) ?? [];
    const bytes = (target.length > WHOLE_VALUE_BYTES ? readers.slice(offset, offset + 1) : readers).map(
      (read) => read(),
    );
    const ordered = this.debug.timeline.emulator.platform.cpu.endian === "big" ? bytes : bytes.toReversed();
    return bytes.includes(undefined)
      ? undefined
      : ordered.reduce((sum: number, byte) => sum * 256 + (byte as number), 0);
  }

  #watch(byte: Byte<T>): () => number | undefined {
    const { on, place } = byte.target;
    const { lens, timeline } = this.debug;
    const { bus, rom, core } = timeline.emulator;
    const address = "address" in place ? place.address + byte.offset : undefined;
    const found =
      "region" in place
        ? bus.spanIn(place.region, place.offset + byte.offset, 1)
        : bus.find(address as number);
    const seenAt = address ?? (found && bus.addressOf(found.region, found.offset));
    if (seenAt !== undefined && lens.probes.isPort(seenAt, on))
      add(this.#atPorts, found && on === "read" ? `${found.region.name} ${found.offset}` : seenAt, byte);
    else if (
      !found ||
      (found.region.kind === "registers" && seenAt !== undefined) ||
      (found.region.kind === "rom" && on === "write")
    ) {
      if (byte.target.length === 1)
        throw new CallError(
          `A ${on} at ${formatAddress(seenAt ?? 0)} cannot be seen on this core. platform op "capabilities" says what can.`,
        );
      return () => undefined;
    }
    if (!found || found.region.kind === "registers") return () => undefined;
    const { region, offset } = found;
    if (region.name === "rom") {
      if (on === "read")
        for (const { base, swap } of romCopies(rom, core.heap.bytes))
          add(this.#inHeap.read, base + (offset ^ swap), byte);
      return () => (on === "read" ? rom[offset] : undefined);
    }
    const inHeap = region.bytes.byteOffset + (region.wordSwapped ? offset ^ 1 : offset);
    add(this.#inHeap[on], inHeap, byte);
    return () => timeline.emulator.core.heap.bytes[inHeap];
  }

  #hearPort(on: Direction, address: number, size: number, value: number): void {
    for (let at = address; at < address + size; at++) {
      const found = on === "read" ? this.debug.timeline.emulator.bus.find(at) : undefined;
      for (const byte of this.#atPorts.get(found ? `${found.region.name} ${found.offset}` : at) ?? []) {
        if (byte.target.on === on) this.#see(byte, on === "write" ? value : undefined);
      }
    }
  }

  #see(byte: Byte<T>, portValue?: number): void {
    const { lens, code, timeline } = this.debug;
    const earlier = this.#seen.find(({ target }) => target === byte.target);
    if (earlier) earlier.offset = Math.min(earlier.offset, byte.offset);
    // Before a frame's first instruction, it is the core's own housekeeping.
    if (earlier || lens.count === 0) return;
    timeline.emulator.renewBus();
    if (this.#seen.length === 0) lens.appoint(this.#appointment(lens.count));
    this.#seen.push({ ...byte, portValue, fetched: code.fetch(lens.pc) });
  }

  #appointment(instruction: number): Appointment {
    const { code } = this.debug;
    const keep = (cpu: Stopped) => {
      for (const { target, offset, portValue, fetched } of this.#seen.splice(0)) {
        const by = code.decode(fetched, code.modeOf(cpu));
        const address = "address" in target.place ? target.place.address + offset : -1;
        if (target.on === "read" && address >= by.pc && address < by.pc + by.length) continue;
        const value = portValue ?? this.valueNow(target, offset);
        this.report({ target, offset, value, by, moment: { frame: this.debug.frame, instruction } }, cpu);
      }
    };
    return { instruction, keep };
  }
}

export function describeAccess(
  { code, timeline }: Debugger,
  { target: { on, place }, offset, value, by }: Access,
): Record<string, unknown> {
  const where =
    "address" in place
      ? { address: formatAddress(place.address + offset), name: code.nameAt(place.address + offset) }
      : describePlace(timeline.emulator.bus, place.region, place.offset + offset);
  return { on, ...code.place(by), instruction: by.text, ...where, value: value ?? null };
}
