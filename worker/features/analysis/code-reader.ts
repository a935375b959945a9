/** Decodes and carries out instructions along a path, and judges whether bytes can be code. */

import { Logged } from "../../formats/code-log/code-log.ts";
import { type Instruction, LONGEST_INSTRUCTION, type Mode } from "../../formats/instructions/instruction.ts";
import type { Banks, Position } from "./banks.ts";
import { type Line, type Semantics, split } from "./cpus/semantics.ts";
import { type Access, State, type Value, type World } from "./cpus/state.ts";
import { CODE, type Findings, Mark } from "./findings.ts";

/** A place that code has reached, with what is known there. */
export interface Path extends Position {
  state: State;
  /** The last instructions on the way, since the latest call. */
  trail: Line[];
}

const LONGEST_TRAIL = 32;
const CACHED_LINES = 1 << 13;
/** How many instructions are read to choose a width that is not known. */
const WIDTH_SAMPLE = 8;
const BIT_OPCODES = [0x24, 0x2c];
const RARE_ON_65816 = /,s\b|^(mv[np]|wai|sed|tsc|per|pei|t[sr]b)|\(\$..,x\)|^(ora|and|eor|sbc|cmp) [([]/;

const isSameMode = (a: Mode, b: Mode) =>
  a.thumb === b.thumb && a.shortA === b.shortA && a.shortIndex === b.shortIndex;

/** Whether an address is in the word that an ARM instruction loads from beside its code. */
export function isLiteral(line: Line | undefined, address: number): boolean {
  return line?.mode.thumb !== undefined && line.operand !== undefined && address >>> 2 === line.operand >>> 2;
}

export class CodeReader implements World {
  /** The accesses of the last instruction that was carried out, and the windows that it switched. */
  accesses: Access[] = [];
  switched: number[] = [];
  /** Cleared for a game that reads its own code, as one that checks its checksum does. */
  trustsLoggedData = true;
  #running: Line | undefined;
  readonly #lines: (Line | undefined)[] = Array(CACHED_LINES);

  constructor(
    readonly findings: Findings,
    readonly banks: Banks,
    readonly cpu: Semantics,
    readonly isBigEndian: boolean,
  ) {}

  /** A program that runs from RAM keeps its variables among its code, so none of its bytes is a constant. */
  byteAt(address: number, state: State): Value {
    if (!this.findings.subject.map.isRom(address) && !isLiteral(this.#running, address)) return undefined;
    const offset = this.banks.offsetOf(address, this.#running, state);
    return offset === undefined ? undefined : this.findings.rom[offset];
  }

  note(access: Access, state: State): void {
    this.accesses.push(access);
    if (this.banks.areSwitched) this.switched.push(...this.banks.apply(access, state));
  }

  newPath(position: Position, mode: Mode, banks?: State["banks"]): Path {
    const state = new State(this, mode, this.isBigEndian);
    if (banks) state.banks = banks;
    return { pc: position.pc, romOffset: position.romOffset, state, trail: [] };
  }

  /** Returns the path that goes on at an address, or undefined if that is in no known part of the file. */
  pathTo(address: Value, from: Position, state: State, trail: Line[] = []): Path | undefined {
    const romOffset = address === undefined ? undefined : this.banks.offsetOf(address, from, state);
    return romOffset === undefined ? undefined : { pc: address as number, romOffset, state, trail };
  }

  decode({ pc, romOffset }: Position, mode: Mode): Line {
    const cached = this.#lines[romOffset % CACHED_LINES];
    if (cached?.romOffset === romOffset && cached.pc === pc && isSameMode(cached.mode, mode)) return cached;
    const bytes = this.findings.rom.subarray(romOffset, romOffset + LONGEST_INSTRUCTION);
    const { length, text, flow, target, operand, nextMode } = this.findings.subject.decoder(bytes, pc, mode);
    const { mnemonic, operands } = split(text);
    // Objects that all have the same fields are much quicker to read.
    const line = {
      pc,
      romOffset,
      bytes,
      mode,
      length,
      text,
      flow,
      target,
      operand,
      nextMode,
      mnemonic,
      operands,
    };
    this.#lines[romOffset % CACHED_LINES] = line as Line;
    return line as Line;
  }

  /** Decodes a path's next instruction, in the mode that it is known to have. Returns undefined if that is in doubt. */
  next(path: Path): Line | undefined {
    const { state, romOffset } = path;
    const { findings } = this;
    if (findings.subject.modes && findings.has(romOffset, Mark.START)) {
      const { dataBank: _, directPage: __, ...known } = findings.modeAt(romOffset);
      const isOwn = findings.has(romOffset, Mark.RAN) || known.thumb !== undefined;
      const mode = { ...state.mode, ...known };
      const length = (given: Mode) => this.decode(path, given).length;
      // Code that suits either width must not impose its first caller's width on the others.
      if (isOwn || length(mode) !== length(state.mode) || !this.#hasSureLength(path, state.mode))
        if (!isSameMode(mode, state.mode)) state.mode = mode;
    }
    const mode = this.#settled(path, state.mode);
    if (!mode) return undefined;
    state.mode = mode;
    return this.decode(path, mode);
  }

  /** Carries out an instruction, and returns its destination if it has a known one. */
  run(state: State, line: Line): Value {
    this.#running = line;
    this.accesses = [];
    this.switched = [];
    return this.cpu.run(state, line);
  }

  flowOf(line: Line, trail: Line[]): Instruction["flow"] {
    return this.cpu.flowOf?.(line, trail.at(-1)) ?? line.flow;
  }

  /** Moves a path past an instruction. Returns false if what follows it is in no known part of the file. */
  advance(path: Path, line: Line): boolean {
    const pc = line.pc + line.length;
    const { map } = this.findings.subject;
    const isInPlace = map.isRom(line.pc) && (this.banks.areSwitched || pc % 0x400 < line.length);
    const romOffset = isInPlace ? this.banks.offsetOf(pc, line, path.state) : line.romOffset + line.length;
    if (romOffset === undefined || romOffset >= map.end) return false;
    if (path.trail.push(line) > 2 * LONGEST_TRAIL) path.trail = path.trail.slice(-LONGEST_TRAIL);
    path.pc = pc;
    path.romOffset = romOffset;
    return true;
  }

  /** Returns a copy of a trail, with one more line. */
  extend(trail: Line[], line: Line): Line[] {
    return [...trail.slice(1 - LONGEST_TRAIL), line];
  }

  /** Whether the instructions from here to the next jump, branch, call or return can all be code. */
  isSoundBlock(position: Position, start: Mode): boolean {
    return this.#endOfBlock(position, start) !== false;
  }

  /** It also checks the block that this one goes to, as data seldom points at code. */
  isSoundStart(path: Path): boolean {
    const last = this.#endOfBlock(path, path.state.mode);
    if (typeof last === "boolean") return last;
    if (last.target === undefined || last.nextMode) return true;
    const target = this.pathTo(last.target, last, path.state);
    return !target || this.isSoundBlock(target, last.mode);
  }

  /** Returns the last line of a sound block, or true if it joins known code or loses its mode before that. */
  #endOfBlock(position: Position, start: Mode): Line | boolean {
    const { findings } = this;
    let { pc, romOffset } = position;
    for (let mode: Mode | undefined = start; ; ) {
      if (findings.has(romOffset, Mark.START))
        return mode.thumb === undefined || mode.thumb === findings.has(romOffset, Mark.THUMB_OR_SHORT_A);
      if (pc % this.cpu.alignment(mode) !== 0 || romOffset >= findings.subject.map.end) return false;
      mode = this.#settled({ pc, romOffset }, mode);
      if (!mode) return romOffset > position.romOffset;
      const line = this.decode({ pc, romOffset }, mode);
      if (!this.#fits(line)) return false;
      if (line.flow !== "next" || line.target !== undefined) return line;
      if (findings.subject.modes && /^(plp|xce)/.test(line.mnemonic)) return true;
      if (line.nextMode) mode = line.nextMode;
      pc += line.length;
      romOffset += line.length;
    }
  }

  #fits(line: Line): boolean {
    if (line.flow === "invalid" || this.cpu.isUnlikely(line)) return false;
    const { findings } = this;
    const {
      log: { flags },
      map,
    } = findings.subject;
    // Code that runs from a copy was read in order to be copied.
    const mindsReads = this.trustsLoggedData && (map.runsFromRam || map.isRom(line.pc));
    for (let at = line.romOffset; at < line.romOffset + line.length; at++) {
      if (findings.has(at, Mark.DATA) || (findings.has(at, CODE) && !this.#isSkipped(line))) return false;
      if (mindsReads && (flags[at] ?? 0) & Logged.DATA) return false;
    }
    return true;
  }

  /** Programs for the 6502 hide an instruction in the operand of a `bit`, so that running into it skips it. */
  #isSkipped(line: Line): boolean {
    const { findings } = this;
    const isBit = (outer: Line) => outer.mnemonic === "bit" && BIT_OPCODES.includes(outer.bytes[0] as number);
    const at = (shift: number) =>
      this.decode({ pc: line.pc + shift, romOffset: line.romOffset + shift }, line.mode);
    const inner = isBit(line) ? 1 : -1;
    if (line.romOffset + inner < 0 || !findings.has(line.romOffset + inner, Mark.START)) return false;
    const other = at(inner);
    return (inner === 1 || isBit(other)) && other.pc + other.length === line.pc + line.length;
  }

  #unknownWidth(position: Position, mode: Mode): "shortA" | "shortIndex" | undefined {
    if (this.findings.subject.modes !== "widths") return undefined;
    if (mode.shortA !== undefined && mode.shortIndex !== undefined) return undefined;
    const { length } = this.decode(position, mode);
    return (["shortA", "shortIndex"] as const).find(
      (flag) =>
        mode[flag] === undefined && this.decode(position, { ...mode, [flag]: true }).length !== length,
    );
  }

  #hasSureLength(position: Position, mode: Mode): boolean {
    return this.#unknownWidth(position, mode) === undefined;
  }

  /** Where a width of the 65816 is unknown and matters, it is the one in which the next bytes clearly read better. */
  #settled(position: Position, mode: Mode): Mode | undefined {
    const flag = this.#unknownWidth(position, mode);
    if (!flag) return mode;
    const [short, long] = [true, false].map((isShort) => ({ ...mode, [flag]: isShort })) as [Mode, Mode];
    const lead = this.#oddness(position, long) - this.#oddness(position, short);
    return lead === 0 ? undefined : lead > 0 ? short : long;
  }

  #oddness({ pc, romOffset }: Position, start: Mode): number {
    let [mode, at, oddness] = [start, 0, 0];
    for (
      let count = 0;
      count < WIDTH_SAMPLE && !(at > 0 && this.findings.has(romOffset + at, Mark.START));
      count++
    ) {
      const line = this.decode({ pc: pc + at, romOffset: romOffset + at }, mode);
      if (count > 0 && !this.#hasSureLength(line, mode)) break;
      if (!this.#fits(line)) return WIDTH_SAMPLE;
      if (RARE_ON_65816.test(line.text)) oddness++;
      if (line.flow === "jump" || line.flow === "return") break;
      [mode, at] = [line.nextMode ?? mode, at + line.length];
    }
    return oddness;
  }
}
