/** Collects the numbers that may be the addresses of routines which nothing calls by name. */

import { viewOf } from "../../base/bytes.ts";
import type { CodeReader, Path } from "./code-reader.ts";
import type { Line } from "./cpus/semantics.ts";
import type { Access, State } from "./cpus/state.ts";
import { CODE, Mark } from "./findings.ts";

interface Jump {
  from: number;
  kind: "call" | "jump";
}

interface Candidate {
  path: Path;
  /** The instruction that goes there through a variable. */
  jump?: Jump | undefined;
}

/** A compiler leaves at most this many bytes between one function and the next. */
const MOST_PADDING = 3;
const BYTES_BETWEEN_BREAKS = 0x10000;

export class Pointers {
  /** The places in the file whose addresses code stores in each variable, by their offsets. */
  readonly #stored = new Map<number, Map<number, Path>>();
  /** The jumps through each variable. An interrupt's vector has one that is undefined. */
  readonly #jumps = new Map<number, (Jump | undefined)[]>();
  readonly #offered = new Set<string>();
  /** The pointers that are in the code or the data, and that have not yet looked like routines. */
  readonly #waiting = new Set<number>();
  #lastByte: Access | undefined;
  #hasScanned = false;

  constructor(
    private readonly reader: CodeReader,
    vectors: number[],
  ) {
    for (const address of vectors) this.#jumps.set(address, [undefined]);
  }

  note(line: Line, access: Access, state: State): void {
    const { kind, address, size, value } = access;
    const { cpu } = this.reader;
    if (kind === "address" && cpu.pointers) this.#wait(address);
    if (kind !== "write") return;
    if (size === cpu.pointerSize && value !== undefined) this.#store(address, value, line, state);
    const other = this.#lastByte;
    this.#lastByte = size === 1 && value !== undefined && cpu.pointerSize === 2 ? access : undefined;
    if (!other || !this.#lastByte || Math.abs(other.address - address) !== 1) return;
    const [low, high] = other.address < address ? [other, access] : [access, other];
    // The other byte must have been written on this path, and not on the one that was followed before it.
    if (state.recall(other.address) === other.value)
      this.#store(low.address, (low.value as number) + 256 * (high.value as number), line, state);
  }

  noteJump(variable: number, jump: Jump): void {
    this.#jumps.set(variable, [...(this.#jumps.get(variable) ?? []), jump]);
  }

  /** Gives each candidate once. It gives undefined now and then during a long search, as a chance for a break. */
  *candidates(): Generator<Candidate | undefined> {
    for (const [variable, jumps] of this.#jumps)
      for (const path of this.#stored.get(variable)?.values() ?? [])
        for (const jump of jumps) {
          const key = `${path.romOffset} ${jump?.from}`;
          if (!this.#offered.has(key)) yield { path: this.reader.newPath(path, path.state.mode), jump };
          this.#offered.add(key);
        }
    if (!this.#hasScanned) yield* this.#scan();
    // In the order of the file, each routine that is found can vouch for the one after it.
    for (const pointer of Uint32Array.from(this.#waiting).sort()) {
      const path = this.#pathOf(pointer) as Path;
      if (!this.#looksLikeRoutine(path)) continue;
      this.#waiting.delete(pointer);
      yield { path };
    }
  }

  #store(variable: number, value: number, line: Line, state: State): void {
    const { reader } = this;
    const bank = reader.findings.subject.modes === "widths" ? line.pc & 0xff0000 : 0;
    const entry = reader.cpu.pointers?.entryOf(value) ?? { address: bank + value, mode: {} };
    const romOffset = reader.banks.offsetOf(entry.address, line, state);
    if (romOffset === undefined || value === 0) return;
    const paths = this.#stored.get(variable) ?? new Map<number, Path>();
    this.#stored.set(
      variable,
      paths.set(romOffset, reader.newPath({ pc: entry.address, romOffset }, entry.mode)),
    );
  }

  #pathOf(pointer: number): Path | undefined {
    const { reader } = this;
    const entry = reader.cpu.pointers?.entryOf(pointer);
    if (!entry || entry.address % reader.cpu.alignment(entry.mode) !== 0) return undefined;
    const romOffset = reader.banks.offsetOf(entry.address, undefined);
    return romOffset === undefined ? undefined : reader.newPath({ pc: entry.address, romOffset }, entry.mode);
  }

  #wait(pointer: number): void {
    if (!this.#waiting.has(pointer) && this.#pathOf(pointer)) this.#waiting.add(pointer);
  }

  /** Searches the data for pointers, as tables of functions and objects' handlers hold them. */
  *#scan(): Generator<undefined> {
    const { findings, cpu, isBigEndian } = this.reader;
    const { map } = findings.subject;
    this.#hasScanned = true;
    if (!cpu.pointers) return;
    const view = viewOf(findings.rom);
    for (let offset = map.start; offset + 4 <= map.end; offset += cpu.alignment({})) {
      const pointer = view.getUint32(offset, !isBigEndian);
      if (map.isRom(pointer) && !findings.has(offset, CODE)) this.#wait(pointer);
      if (offset % BYTES_BETWEEN_BREAKS === 0) yield;
    }
  }

  /** A routine starts with a prologue, or straight after other code, and nothing reads it as data. */
  #looksLikeRoutine(path: Path): boolean {
    const { findings, cpu } = this.reader;
    const { romOffset } = path;
    if (findings.has(romOffset, CODE | Mark.DATA)) return false;
    if (cpu.pointers?.isPrologue(this.reader.decode(path, path.state.mode))) return true;
    for (let back = 1; back <= MOST_PADDING + 1; back++)
      if (findings.has(romOffset - back, path.state.mode.thumb ? CODE | Mark.DATA : CODE)) return true;
    return false;
  }
}
