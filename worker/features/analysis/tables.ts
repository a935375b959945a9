/**
 * Finds jump tables without knowing their idioms. The instructions before a computed jump are carried out again and
 * again, with each value in turn for one of their inputs. If the bytes that they read then move by equal steps, that
 * input is the index and those bytes are the table. A comparison of the index on the way gives the table's size.
 */

import { Logged } from "../../formats/code-log/code-log.ts";
import type { CodeReader, Path } from "./code-reader.ts";
import { holds, type Line } from "./cpus/semantics.ts";
import type { Access, State, Value, World } from "./cpus/state.ts";
import { CODE, Mark } from "./findings.ts";

/** A jump whose destination is not in the instruction. `trail` ends with it. */
export interface ComputedJump {
  trail: Line[];
  state: State;
  /** How many lines at the end of the trail are those of a shared routine, which is of no use without the others. */
  shared?: number;
}

type Source = string | number;

interface Trial {
  destination: Value;
  state: State;
  reads: { address: number; size: number; offset: Value }[];
  /** For each branch on the way: what it tested, and whether it would have left the trail. */
  tests: { tested: Value; leaves: boolean; isOfSize: boolean }[];
  inputs: Source[];
}

interface TableEntry {
  /** The bytes that hold it. A table of branches has none, and a split one has two parts. */
  parts: { offset: number; size: number }[];
  address: number;
  /** It is undefined if the destination's bank is not known. */
  path: Path | undefined;
}

/** How many instructions to try. Fewer leave out the check of the bounds, but also an index that was a constant. */
const TRAIL_LENGTHS = [32, 14, 8, 4, 2];
const POINTER_TRAIL = 8;
/** An entry below this is a small number, such as a flag. */
const LOWEST_CODE = 0x40;
/** A lower address comes from a pointer that was taken to be zero. */
const LOWEST_TABLE = 0x100;
const [WIDEST_ENTRY, LAST_INDEX, TRIAL_INDEX] = [32, 0x3ff, 0x37];
/** So many indexes in a row must be refused by a branch for that to be the table's end, and not a special case. */
const REFUSALS = 3;
/** How many entries in a row may be null, or lie before an index that starts from 1. */
const MOST_SKIPPED = 2;

/** A branch over one or two instructions carries a sum into its high byte. Returns how many it skips, or else 0. */
function carryLength(lines: Line[], at: number): number {
  const count = lines.slice(at + 1, at + 4).findIndex(({ pc }) => pc === lines[at]?.target);
  return count > 0 && lines.slice(at + 1, at + 1 + count).every(({ flow }) => flow === "next") ? count : 0;
}

class Trials implements World {
  #trial = { reads: [], tests: [], inputs: [] } as Pick<Trial, "reads" | "tests" | "inputs">;
  #given: [source: Source | undefined, value: number] = [undefined, 0];
  #line: Line;
  /** The addresses in registers at the jump. A compiler may have put them there long before, for use all over a function. */
  readonly lasting: State["registers"];

  constructor(
    private readonly reader: CodeReader,
    private readonly lines: Line[],
    private readonly end: State,
  ) {
    this.#line = lines[0] as Line;
    const known = reader.cpu.pointers ? Object.entries(end.registers) : [];
    this.lasting = Object.fromEntries(known.filter(([, value = 0]) => value >= LOWEST_TABLE));
  }

  #offsetOf(address: number, state: State): Value {
    return address < LOWEST_TABLE ? undefined : this.reader.banks.offsetOf(address, this.#line, state);
  }

  byteAt(address: number, state: State): Value {
    const offset = this.#offsetOf(address, state);
    return offset === undefined ? undefined : this.reader.findings.rom[offset];
  }

  input(source: Source): number {
    if (!this.#trial.inputs.includes(source)) this.#trial.inputs.push(source);
    if (source === this.#given[0]) return this.#given[1];
    return this.lasting[source] ?? 0;
  }

  note(access: Access, state: State): void {
    const { kind, address, size } = access;
    if (kind === "read") this.#trial.reads.push({ address, size, offset: this.#offsetOf(address, state) });
    this.reader.banks.apply(access, state);
  }

  run(source?: Source, value = 0): Trial {
    const { lines } = this;
    const { cpu } = this.reader;
    [this.#trial, this.#given] = [{ reads: [], tests: [], inputs: [] }, [source, value]];
    const state = this.end.blank(this);
    let destination: Value;
    for (let at = 0; at < lines.length; at++) {
      const line = lines[at] as Line;
      this.#line = line;
      const { thumb, shortA, shortIndex } = line.mode;
      if ((thumb ?? shortA ?? shortIndex) !== undefined)
        state.mode = { ...state.mode, ...(thumb === undefined ? { shortA, shortIndex } : { thumb }) };
      const condition = cpu.conditionOf(line);
      const next = lines[at + 1];
      const isTaken = !condition || next?.pc !== line.pc + line.length;
      const wouldTake = condition && holds(state, condition);
      const skipped = condition?.flag === "c" && !isTaken ? carryLength(lines, at) : 0;
      if (skipped > 0) at += (wouldTake ?? !condition?.isSet) ? skipped : 0;
      else if (condition)
        this.#trial.tests.push({
          tested: state.tested,
          leaves: wouldTake === !isTaken,
          isOfSize: condition.flag !== "z",
        });
      if (isTaken) destination = cpu.run(state, line);
    }
    return { destination, state, ...this.#trial };
  }
}

export class Table {
  /** The offset of the first entry. */
  start = 0;
  /** The index after the last, if the code checks that. */
  #end: number | undefined;

  constructor(
    private readonly reader: CodeReader,
    private readonly jump: Line,
    private readonly trials: Trials,
    private readonly index: Source,
    /** Which of a trial's reads are the entry, and which of its tests are of the index. */
    private readonly varying: { reads: number[]; tests: number[] },
  ) {}

  /** Looks for the table's bound, and then for its first entry. Returns false if it has none. */
  locate(): boolean {
    this.#end = this.#bound();
    const isCode = (path: Path) => path.pc >= LOWEST_CODE && this.reader.isSoundStart(path);
    const first: TableEntry | undefined = this.entries(isCode).next().value;
    const start =
      first?.parts[0]?.offset ?? (first && first.address >= LOWEST_TABLE ? first.path?.romOffset : undefined);
    this.start = start ?? 0;
    return start !== undefined;
  }

  /** Lists the entries up to the table's end. `isCode` judges a destination. */
  *entries(isCode: (path: Path, isBounded: boolean) => boolean): Generator<TableEntry> {
    const end = this.#end;
    const taken = new Set<number>();
    let [latest, skipped, nearest] = [[] as number[], 0, Number.POSITIVE_INFINITY];
    for (let index = 0; index < (end ?? LAST_INDEX); index++) {
      const trial = this.trials.run(this.index, index);
      if (this.#isRefused(trial)) continue;
      const entry = this.#entryOf(trial);
      const bytes = entry ? this.#bytesOf(entry) : [];
      // An index that counts bytes has values that fall between entries.
      if (bytes.some((offset) => latest.includes(offset))) continue;
      if (bytes.some((offset) => taken.has(offset))) return;
      const isFirst = taken.size === 0;
      const [first = 0] = bytes;
      const isFree = entry !== undefined && this.#isFree(entry, bytes, isFirst || end !== undefined);
      // No table runs on into the code that it leads to.
      if (bytes.some((offset) => offset >= nearest && first <= nearest)) return;
      if (!isFirst && end === undefined && !isFree) return;
      if (entry) latest = bytes;
      const isNull = entry !== undefined && entry.address <= 1;
      const isKnown = isNull
        ? false
        : entry?.path
          ? isCode(entry.path, end !== undefined)
          : end !== undefined && this.reader.banks.isRom(entry?.address ?? 0);
      if (!entry || !isFree || !isKnown) {
        const isGap = isFirst || isNull;
        if (end === undefined && (!isGap || ++skipped > MOST_SKIPPED)) return;
        continue;
      }
      skipped = 0;
      for (const offset of bytes) taken.add(offset);
      const destination = entry.path?.romOffset ?? 0;
      if (destination > first) nearest = Math.min(nearest, destination);
      yield entry;
    }
  }

  #isRefused({ tests }: Trial): boolean {
    return this.varying.tests.some((at) => tests[at]?.leaves);
  }

  /** Returns the index after the last that the code lets through, if it checks that. */
  #bound(): number | undefined {
    const { tests } = this.trials.run();
    if (!this.varying.tests.some((at) => tests[at]?.isOfSize)) return undefined;
    let end: number | undefined;
    let latest: number[] = [];
    for (let index = 0; index < 0x100; index++) {
      const trial = this.trials.run(this.index, index);
      if (this.#isRefused(trial)) {
        // A test of the sign says nothing of the table's size.
        if (end !== undefined && index - end + 1 >= REFUSALS) return end === 0x80 ? undefined : end;
        continue;
      }
      end = index + 1;
      // A comparison that lets through what is plainly no entry was made for another reason.
      const entry = this.#entryOf(trial);
      const bytes = entry ? this.#bytesOf(entry) : [];
      if (bytes.some((offset) => latest.includes(offset))) continue;
      latest = bytes;
      if (
        !entry ||
        (entry.address > 1 && entry.path && !this.reader.isSoundBlock(entry.path, entry.path.state.mode))
      )
        return undefined;
    }
    return undefined;
  }

  #entryOf({ destination, reads, state }: Trial): TableEntry | undefined {
    const parts = this.varying.reads.map((at) => reads[at]);
    if (destination === undefined || parts.some((part) => part?.offset === undefined)) return undefined;
    const path = this.reader.pathTo(destination, this.jump, state.blank(this.reader));
    if (path) path.state.registers = { ...this.trials.lasting };
    return { parts: parts as TableEntry["parts"], address: destination, path };
  }

  #bytesOf({ parts, path }: TableEntry): number[] {
    const branch = path && parts.length === 0 && this.reader.decode(path, path.state.mode);
    const extents = branch ? [{ offset: branch.romOffset, size: branch.length }] : parts;
    return extents.flatMap(({ offset, size }) => Array.from({ length: size }, (_, at) => offset + at));
  }

  /** Without a bound, a table ends where code starts, or where other code names something. */
  #isFree({ parts, path }: TableEntry, bytes: number[], isCertain: boolean): boolean {
    const { findings } = this.reader;
    if (parts.length === 0) {
      const line = path && this.reader.decode(path, path.state.mode);
      return line !== undefined && (line.flow === "jump" || this.#end !== undefined);
    }
    const isDrawn = (offset: number) => (findings.subject.log.flags[offset] ?? 0) & Logged.DRAWN;
    return !bytes.some(
      (offset) => isDrawn(offset) || findings.has(offset, isCertain ? CODE : CODE | Mark.NAMED),
    );
  }
}

/** Whether three different values in a row are equally far apart, and close enough to be entries. */
function isRegular(positionAt: (index: number) => Value): boolean {
  // The code may take its lowest case from the index, and the index wraps below that.
  return [8, 40].some((from) => {
    const positions: Value[] = [];
    for (let index = from; index < from + 64 && positions.length < 3; index++) {
      const position = positionAt(index);
      if (position === undefined) return false;
      if (position !== positions.at(-1)) positions.push(position);
    }
    const [a = 0, b = 0, c = Number.NaN] = positions;
    return Math.abs(b - a) <= WIDEST_ENTRY && Math.abs(c - b) === Math.abs(b - a);
  });
}

function tableBy(
  reader: CodeReader,
  jump: Line,
  trials: Trials,
  index: Source,
  base: Trial,
): Table | undefined {
  const other = trials.run(index, TRIAL_INDEX);
  const differing = <Item>(a: Item[], b: Item[], key: (item: Item | undefined) => Value) =>
    a.flatMap((item, at) => (key(item) === key(b[at]) ? [] : [at]));
  const reads = differing(base.reads, other.reads, (read) => read?.address);
  if (reads.length === 0 && other.destination === base.destination) return undefined;
  // A load from RAM with the same index, such as that of an object's state, is not part of the entry.
  const inRom = reads.filter((at) => (base.reads[at]?.offset ?? other.reads[at]?.offset) !== undefined);
  if (reads.length > 0 && inRom.length === 0) return undefined;
  const positionAt = (read: number | undefined) => (value: number) => {
    const trial = trials.run(index, value);
    return read === undefined ? trial.destination : trial.reads[read]?.address;
  };
  if (!(inRom.length > 0 ? inRom : [undefined]).every((read) => isRegular(positionAt(read))))
    return undefined;
  const tests = differing(base.tests, other.tests, (test) => test?.tested);
  const table = new Table(reader, jump, trials, index, { reads: inRom, tests });
  return table.locate() ? table : undefined;
}

export function findTable(reader: CodeReader, { trail, state, shared = 0 }: ComputedJump): Table | undefined {
  const jump = trail.at(-1) as Line;
  for (const length of new Set(TRAIL_LENGTHS.map((most) => Math.min(most + shared, trail.length)))) {
    const trials = new Trials(reader, trail.slice(-length), state);
    const base = trials.run();
    if (base.destination === undefined) continue;
    for (const input of base.inputs.toReversed()) {
      const table = input === "carry" ? undefined : tableBy(reader, jump, trials, input, base);
      if (table) return table;
    }
  }
  return undefined;
}

/** Returns the address of the variable that holds a jump's destination, if one does. */
export function findPointer(reader: CodeReader, { trail, state }: ComputedJump): number | undefined {
  const last = trail.at(-1) as Line;
  // The file of a program that runs from RAM has only the variable's first value.
  if (/^jmp \([^,]*\)$/.test(last.text) && reader.cpu.pointerSize === 2) return last.operand;
  const trials = new Trials(reader, trail.slice(-POINTER_TRAIL), state);
  const { destination = 0, inputs } = trials.run();
  return inputs.find(
    (input): input is number =>
      typeof input === "number" && trials.run(input, 2).destination === destination + 2,
  );
}
