/** Finds the byte of the file that an address means to a given instruction, or that this cannot be known. */

import { addressRunAt, type CodeLog, LOG_PAGE } from "../../formats/code-log/code-log.ts";
import type { AddressMap } from "../../platforms/contract/address-map.ts";
import type { CodeLayout } from "../../platforms/contract/code-layout.ts";
import type { Access, State } from "./cpus/state.ts";

export interface Position {
  pc: number;
  romOffset: number;
}

/** The addresses over which code from one stretch of the file was copied to RAM. */
interface Copy {
  start: number;
  end: number;
}

/** A copy is taken to go on this far past the last of it that ran. */
const COPY_MARGIN = 0x100;

export class Banks {
  /** The fixed windows in which play has shown another bank. */
  readonly #contradicted = new Set<number>();
  /** The keys are what to add to an offset to get its address. */
  readonly #copies = new Map<number, Copy>();

  constructor(
    private readonly map: AddressMap,
    private readonly layout: CodeLayout,
    private readonly log: CodeLog,
  ) {
    for (const [page, shift] of log.shifts) {
      const offset = page * LOG_PAGE + LOG_PAGE - 1;
      const fixed = this.#fixedAt(offset + shift);
      if (fixed !== undefined && fixed !== offset) this.#contradicted.add(this.windowOf(offset + shift));
    }
    for (const { offset, address, length } of log.copies ?? []) {
      const start = this.#copies.get(address - offset)?.start ?? address;
      this.#copies.set(address - offset, { start, end: address + length + COPY_MARGIN });
    }
  }

  get areSwitched(): boolean {
    return this.layout.windowSize !== undefined;
  }

  windowOf(address: number): number {
    return address - (address % (this.layout.windowSize ?? Number.POSITIVE_INFINITY));
  }

  /** Whether an address that has no offset is in ROM all the same. */
  isRom(address: number): boolean {
    return this.areSwitched && this.map.isRom(address);
  }

  offsetOf(address: number, from: Position | undefined, state?: State): number | undefined {
    const offset = this.#inPlace(address, from, state) ?? this.#inCopy(address, from);
    return offset !== undefined && offset >= this.map.start && offset < this.map.end ? offset : undefined;
  }

  /** Applies an access to the banks that a path knows, and returns the windows that it switched. */
  apply({ kind, address, value }: Access, state: State): number[] {
    if (!this.areSwitched || kind === "address") return [];
    const recall = (other: number) => state.recall(other);
    const byte = value === undefined ? value : value & 0xff;
    const switches =
      this.layout.switchedBy?.({ address, value: byte, isWrite: kind !== "read", recall }) ?? [];
    if (switches.length > 0)
      state.banks = new Map([...state.banks, ...switches.map((one) => [one.address, one.offset] as const)]);
    return switches.map((one) => one.address);
  }

  #fixedAt(address: number): number | undefined {
    return this.layout.fixedAt?.(address, (offset) => addressRunAt(this.log, offset));
  }

  #inPlace(address: number, from: Position | undefined, state: State | undefined): number | undefined {
    const { map } = this;
    if (!map.runsFromRam && !map.isRom(address)) return undefined;
    if (!this.areSwitched) return map.offsetOf(address);
    const window = this.windowOf(address);
    const selected = state?.banks.get(window);
    if (selected !== undefined) return selected + address - window;
    if (from && this.windowOf(from.pc) === window) return from.romOffset + address - from.pc;
    const isFixed = !this.#contradicted.has(window) && !state?.banks.has(window);
    return map.offsetOf(address) ?? (isFixed ? this.#fixedAt(address) : undefined);
  }

  #inCopy(address: number, from: Position | undefined): number | undefined {
    if (this.#copies.size === 0 || this.map.isRom(address)) return undefined;
    const holds = (copy: Copy | undefined) =>
      copy !== undefined && address >= copy.start && address < copy.end;
    if (from && holds(this.#copies.get(from.pc - from.romOffset))) return from.romOffset + address - from.pc;
    const shifts = [...this.#copies].filter(([, copy]) => holds(copy)).map(([shift]) => shift);
    return shifts.length === 1 ? address - (shifts[0] as number) : undefined;
  }
}
