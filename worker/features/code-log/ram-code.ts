/** Finds the place in the ROM file from which code that ran in RAM was copied. */

import { viewOf } from "../../base/bytes.ts";
import { type Bus, readSpan } from "../../base/memory/bus.ts";
import { Logged } from "../../formats/code-log/code-log.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";
import type { RomChips } from "./rom-chips.ts";

/** This many bytes on each side of an instruction's start are compared with the file. */
const REACH = 24;
/** A source is looked up by this many bytes, which is also the shortest that counts. A Game Boy's DMA routine has 8 or 10. */
const KEY = 8;
/** A match must be this long where it is not known which bytes were read. */
const UNWITNESSED = 24;
const FEWEST_VALUES = 4;
const FILTER_BITS = 20;

interface RamLine {
  id: number;
  line: Decoded;
  /** The memory around it as it first ran, in which it starts at `start`. */
  around: Uint8Array;
  start: number;
  /** The best source so far. Its offset is undefined if another matches as well. */
  best?: { offset: number | undefined; length: number };
}

const keyAt = (view: DataView, at: number) =>
  Math.imul(view.getInt32(at, true) ^ Math.imul(view.getInt32(at + 4, true), 0x85ebca6b), 0x9e3779b1) >>> 2;
const filterIndex = (key: number) => key >>> (30 - FILTER_BITS);

export class RamCode {
  readonly #lines: RamLine[] = [];

  constructor(
    private readonly rom: Uint8Array,
    private readonly chips: RomChips,
  ) {}

  add(id: number, line: Decoded, bus: Bus): void {
    const found = bus.find(line.pc);
    if (found?.region.kind !== "ram") return;
    const { region, offset } = found;
    const start = Math.min(offset, REACH);
    const length = Math.min(start + REACH, region.bytes.length - offset + start);
    this.#lines.push({ id, line, start, around: readSpan({ region, offset: offset - start, length }) });
  }

  /** Bytes that were copied have been read, which `flags` shows. An instruction with two equal sources has none. */
  findSources(flags: Uint8Array): { id: number; line: Decoded; offset: number }[] {
    const { loadShift } = this.chips;
    const lost = this.#lines.filter((one) => {
      if (loadShift !== undefined) this.#consider(one, one.line.pc - loadShift, KEY);
      return !one.best;
    });
    if (lost.length > 0) this.#search(lost, flags);
    this.#spread();
    return this.#lines.flatMap(({ id, line, best }) =>
      best?.offset === undefined ? [] : { id, line, offset: best.offset },
    );
  }

  #search(lines: RamLine[], flags: Uint8Array): void {
    const wanted = new Map<number, [line: RamLine, lead: number][]>();
    const filter = new Uint8Array(2 ** FILTER_BITS);
    for (const one of lines) {
      // A routine's last instructions are found by the bytes before them.
      for (const at of [one.start, one.start + one.line.length - KEY]) {
        const bytes = one.around.subarray(Math.max(0, at), Math.max(0, at + KEY));
        if (bytes.length < KEY || new Set(bytes).size < FEWEST_VALUES) continue;
        const key = keyAt(viewOf(bytes), 0);
        filter[filterIndex(key)] = 1;
        (wanted.get(key) ?? wanted.set(key, []).get(key))?.push([one, one.start - at]);
      }
    }
    const view = viewOf(this.rom);
    const { isCartridge } = this.chips;
    for (let at = 0; at + KEY <= this.rom.length; at++) {
      const wasRead = ((flags[at] as number) & Logged.DATA) !== 0;
      if (!wasRead && isCartridge) continue;
      const key = keyAt(view, at);
      if (filter[filterIndex(key)])
        for (const [one, lead] of wanted.get(key) ?? [])
          this.#consider(one, at + lead, wasRead ? KEY : UNWITNESSED);
    }
  }

  #consider(one: RamLine, offset: number, shortest: number): void {
    const { around, start, line, best } = one;
    const matches = (at: number) =>
      around[start + at] !== undefined && around[start + at] === this.rom[offset + at];
    let [before, after] = [0, 0];
    while (matches(after)) after++;
    while (matches(-1 - before)) before++;
    const length = before + after;
    if (after < line.length || length < Math.max(shortest, best?.length ?? 0) || best?.offset === offset)
      return;
    one.best = { offset: length === best?.length ? undefined : offset, length };
  }

  /**
   * An instruction that touches one with a source has the next place, if its opcode is there. That finds code that
   * changes its own operands, and code that the file has twice.
   */
  #spread(): void {
    const ordered = this.#lines.toSorted((a, b) => a.line.pc - b.line.pc);
    for (const lines of [ordered, ordered.toReversed()]) {
      for (const [nth, one] of lines.entries()) {
        const { line, best } = lines[nth - 1] ?? one;
        if (one.best?.offset !== undefined || best?.offset === undefined) continue;
        const touches = line.pc + line.length === one.line.pc || one.line.pc + one.line.length === line.pc;
        const offset = best.offset + one.line.pc - line.pc;
        if (touches && this.#hasOpcode(one.line, offset)) one.best = { offset, length: 0 };
      }
    }
  }

  #hasOpcode({ bytes, length, mode }: Decoded, offset: number): boolean {
    const opcodeLength = mode.thumb === undefined ? Math.max(1, length - 2) : length;
    return (
      offset + length <= this.rom.length &&
      bytes.subarray(0, opcodeLength).every((byte, at) => byte === this.rom[offset + at])
    );
  }
}
