/** All that has been learnt about each byte of the file. It is the `Program` once the analysis is over. */

import { addressRunAt, type CodeLog, Logged } from "../../formats/code-log/code-log.ts";
import {
  type Decoded,
  type Decoder,
  LONGEST_INSTRUCTION,
  type Mode,
} from "../../formats/instructions/instruction.ts";
import type { AddressMap } from "../../platforms/contract/address-map.ts";
import type { Banks } from "./banks.ts";
import type { ByteKind, Program, Reference } from "./program.ts";
import { type FoundReference, ReferenceList } from "./reference-list.ts";

export const Mark = {
  /** An instruction starts here. */
  START: 0x001,
  RAN: 0x002,
  OPERAND: 0x004,
  /** A header, a table or a literal. */
  DATA: 0x008,
  ROUTINE: 0x010,
  /** Something jumps here. */
  LABEL: 0x020,
  /** Code reads this byte or takes its address. */
  NAMED: 0x040,
  /** The instruction has been followed. One that ran has `START` from the outset. */
  FOLLOWED: 0x080,
  RUNS_ON: 0x100,
  THUMB_OR_SHORT_A: 0x200,
  SHORT_INDEX: 0x400,
  /** A computed jump that goes wherever those who come to it say. */
  DISPATCHER: 0x800,
} as const;
export const CODE = Mark.START | Mark.OPERAND;

/** Addresses are kept for stretches of this many bytes. Every file's header is a multiple of it. */
const GRAIN = 16;
const NO_SHIFT = 0x7fffffff;
/** No mapper's window is smaller, so these bits of an address are the same wherever a bank is mapped. */
const WITHIN_WINDOW = 0xfff;

export interface Subject {
  rom: Uint8Array;
  log: CodeLog;
  map: AddressMap;
  decoder: Decoder;
  modes: "thumb" | "widths" | undefined;
}

export class Findings implements Program {
  readonly rom: Uint8Array;
  readonly marks: Uint16Array;
  readonly resumptions = new Map<number, number>();
  readonly entries = new Map<number, string[]>();
  readonly #references = new ReferenceList();
  readonly #shifts: Int32Array;
  /** The 65816's DB and D, for the instructions that have an operand in memory while either is not zero. */
  #bases: Uint32Array | undefined;

  constructor(
    readonly subject: Subject,
    private readonly banks: Banks,
  ) {
    this.rom = subject.rom;
    this.marks = new Uint16Array(this.rom.length);
    this.#shifts = new Int32Array(Math.ceil(this.rom.length / GRAIN)).fill(NO_SHIFT);
  }

  has(offset: number, marks: number): boolean {
    return ((this.marks[offset] ?? 0) & marks) !== 0;
  }

  mark(offset: number, marks: number, length = 1): void {
    for (let at = offset; at < offset + length; at++) this.marks[at] = (this.marks[at] ?? 0) | marks;
  }

  addInstruction(offset: number, { pc, length }: Pick<Decoded, "pc" | "length">, mode: Mode): void {
    const modeMarks =
      (mode.thumb || mode.shortA ? Mark.THUMB_OR_SHORT_A : 0) | (mode.shortIndex ? Mark.SHORT_INDEX : 0);
    this.mark(offset, Mark.START | modeMarks);
    this.mark(offset + 1, Mark.OPERAND, length - 1);
    const grain = Math.floor(offset / GRAIN);
    if (this.#shifts[grain] === NO_SHIFT) this.#shifts[grain] = pc - offset;
    if (!mode.dataBank && !mode.directPage) return;
    this.#bases ??= new Uint32Array(this.rom.length);
    this.#bases[offset] = ((mode.dataBank ?? 0) << 16) | (mode.directPage ?? 0);
  }

  /** Code that was only found gives way to data, since it was a path that ran on into a literal or a table. */
  addData(offset: number, length: number): void {
    for (let at = offset; at < Math.min(offset + length, this.rom.length); at++) {
      if (this.has(at, CODE)) this.#withdraw(at);
      if (!this.has(at, CODE)) this.mark(at, Mark.DATA);
    }
  }

  addReference(reference: FoundReference): void {
    this.#references.add(reference);
  }

  kindAt(offset: number): ByteKind {
    if (this.has(offset, Mark.START)) return this.has(offset, Mark.RAN) ? "ran" : "found";
    if (this.has(offset, Mark.OPERAND)) return "operand";
    const wasRead = (this.subject.log.flags[offset] ?? 0) & (Logged.DATA | Logged.DRAWN);
    return wasRead || this.has(offset, Mark.DATA) ? "data" : "unknown";
  }

  addressOf(offset: number): number | undefined {
    const shift = this.#shifts[Math.floor(offset / GRAIN)] ?? NO_SHIFT;
    const { log, map } = this.subject;
    const ranAt = addressRunAt(log, offset);
    if (this.has(offset, Mark.RAN) && ranAt !== undefined) return ranAt;
    return shift !== NO_SHIFT ? offset + shift : (ranAt ?? map.addressOf(offset));
  }

  get hasSwitchedBanks(): boolean {
    return this.banks.areSwitched;
  }

  offsetOf(address: number): number | undefined {
    return this.banks.offsetOf(address, undefined);
  }

  modeAt(offset: number): Mode {
    const isFirstSet = this.has(offset, Mark.THUMB_OR_SHORT_A);
    if (this.subject.modes !== "widths") return this.subject.modes ? { thumb: isFirstSet } : {};
    const bases = this.#bases?.[offset] ?? 0;
    const shortIndex = this.has(offset, Mark.SHORT_INDEX);
    return { shortA: isFirstSet, shortIndex, dataBank: bases >> 16, directPage: bases & 0xffff };
  }

  instructionAt(offset: number): Decoded | undefined {
    if (!this.has(offset, Mark.START)) return undefined;
    const [pc, mode] = [this.addressOf(offset) as number, this.modeAt(offset)];
    const bytes = this.rom.subarray(offset, offset + LONGEST_INSTRUCTION);
    return { pc, bytes, romOffset: offset, mode, ...this.subject.decoder(bytes, pc, mode) };
  }

  isRoutine(offset: number): boolean {
    return this.has(offset, Mark.ROUTINE) && this.has(offset, Mark.START);
  }

  isDispatcher(offset: number): boolean {
    return this.has(offset, Mark.DISPATCHER);
  }

  runsOn(offset: number): boolean {
    return this.has(offset, Mark.RUNS_ON);
  }

  resumesAt(offset: number): number | undefined {
    return this.resumptions.get(offset);
  }

  entryNames(offset: number): string[] {
    return this.entries.get(offset) ?? [];
  }

  referencesFrom(offset: number): Reference[] {
    return this.#completed(this.#references.from(offset));
  }

  referencesInto(offset: number, length: number): Reference[] {
    const last = offset + length - 1;
    const lastAddress = this.addressOf(last) ?? last - this.subject.map.start;
    const couldBe = (address: number) => {
      for (let at = last - ((lastAddress - address) & WITHIN_WINDOW); at >= offset; at -= WITHIN_WINDOW + 1)
        if (this.#canAppearAt(at, address)) return true;
      return false;
    };
    return this.#completed([
      ...this.#references.into(offset, length),
      ...this.#references.unplaced((address, isBankUnknown) => isBankUnknown && couldBe(address)),
    ]);
  }

  referencesOutsideRom(isWanted: (address: number) => boolean): Reference[] {
    const answers = new Map<number, boolean>();
    return this.#completed(
      this.#references.unplaced((address) => {
        if (!answers.has(address)) answers.set(address, isWanted(address));
        return answers.get(address) as boolean;
      }),
    );
  }

  /** A bank that is fixed, or has run somewhere, belongs there. Any other may be shown in any window. */
  #canAppearAt(offset: number, address: number): boolean {
    const { map, log } = this.subject;
    const home = this.addressOf(offset);
    if (home !== undefined && (home & 0xffff) === (address & 0xffff)) return true;
    if (map.hasLongAddresses || addressRunAt(log, offset) !== undefined) return false;
    if (home !== undefined && this.offsetOf(home) === offset) return false;
    return (
      map.switchedOffsets?.(address)?.includes(offset) ?? map.offsetOf(address, map.bankOf(offset)) === offset
    );
  }

  #completed(references: Omit<Reference, "hasRun">[]): Reference[] {
    return references
      .filter(({ from, kind }) => (this.has(from, Mark.START) ? true : kind === "table" || kind === "vector"))
      .map((reference) => ({ ...reference, hasRun: this.#hasRun(reference) }));
  }

  #hasRun({ from, to, kind }: Omit<Reference, "hasRun">): boolean {
    const { flags, arrivals } = this.subject.log;
    const hasArrived = to.romOffset === undefined || this.has(to.romOffset, Mark.RAN);
    if (kind === "vector") return to.romOffset !== undefined && hasArrived;
    if (kind === "table") return hasArrived && ((flags[from] ?? 0) & Logged.DATA) !== 0;
    if (!this.has(from, Mark.RAN)) return false;
    if (kind === "read" || kind === "write" || kind === "address") return true;
    const arrived = arrivals.get(from);
    if (arrived) return to.romOffset !== undefined && arrived.has(to.romOffset);
    return hasArrived;
  }

  #withdraw(offset: number): void {
    let start = offset;
    while (!this.has(start, Mark.START) && start > offset - LONGEST_INSTRUCTION) start--;
    if (this.has(start, Mark.RAN)) return;
    this.marks[start] = 0;
    for (let at = start + 1; this.has(at, Mark.OPERAND) && !this.has(at, Mark.START); at++)
      this.marks[at] = 0;
  }
}
