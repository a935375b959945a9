/** Finds the variables and the caller of a function that SDCC compiled for the Z80 or the SM83. */

import type { Storage } from "../../../../base/expressions/c-types.ts";
import type { Variable } from "../../../../formats/debug-info/routine.ts";
import type { SdccPlace, SdccRoutine } from "../../../../formats/debug-info/sdcc/routine.ts";
import type { Code } from "../../code.ts";
import type { Activation, FrameReader, OpenFrameReader } from "../frame-reader.ts";
import { type Layout, layoutOf, type Point } from "./layout.ts";
import { liveCells, Tracker } from "./tracking.ts";
import { readCell, readWord, registerByte, registersOf } from "./z80-registers.ts";
import { byteIn, type Cell, isSameByte, wordIn } from "./z80-values.ts";

type Movable = Extract<SdccPlace, { kind: "movable" }>;

/**
 * The registers of `__sdcccall(1)`, lowest byte first, by the sizes of the arguments up to the one that is meant.
 * They are from the chapter on calling conventions of SDCC's manual.
 */
const ARGUMENT_REGISTERS: Record<"sm83" | "z80" | "fastcall", Record<string, string>> = {
  sm83: { 1: "a", 2: "ed", 4: "cbed", "1,1": "e", "1,2": "ed", "2,1": "a", "2,2": "cb" },
  z80: { 1: "a", 2: "lh", 4: "edlh", "1,1": "l", "1,2": "ed", "2,2": "ed" },
  fastcall: { 1: "l", 2: "lh", 4: "lhed" },
};
const RETURN_ADDRESS_SIZE = 2;

const NO_STACK = "the stack pointer is not known here";
const missing = (why: string): Storage => ({ kind: "missing", why });
const cellsFrom = (first: number, size: number) => Array.from({ length: size }, (_, at) => first + at);

/** The state of one activation: the instruction that is about to run or is calling, and the address of cell 0. */
interface Moment extends Activation {
  at: number;
  point: Point;
  stack: number | undefined;
}

function valueIn(cell: Cell, { registers, memory, stack, point, hasRun }: Moment): number | undefined {
  const isOverwritten = hasRun && typeof cell === "number" && point.effect.writes.has(cell);
  return isOverwritten ? undefined : readCell(cell, registers, memory, stack);
}

class SdccFrames implements FrameReader<SdccPlace> {
  readonly #layout: Layout;
  readonly #trackers = new Map<Movable, Tracker>();
  #live: Map<number, Set<Cell>> | undefined;

  constructor(
    private readonly routine: SdccRoutine,
    code: Code,
  ) {
    this.#layout = layoutOf(routine, code);
  }

  #momentOf(activation: Activation): Moment | undefined {
    const { offset, isCalling, registers, atEntry } = activation;
    const { points } = this.#layout;
    // A call is a restart of one byte, or has three.
    const at = isCalling
      ? [offset - 1, offset - 3].find((start) => points.get(start)?.line.flow === "call")
      : offset;
    const point = at === undefined ? undefined : points.get(at);
    if (at === undefined || !point) return undefined;
    const bases = ["sp", "ix"].map((pair) => {
      const [word, value] = [wordIn(point.before, pair), registers[pair]];
      return word?.isStack && value !== undefined ? (value - word.value) & 0xffff : undefined;
    });
    return { ...activation, at, point, stack: bases[0] ?? bases[1] ?? atEntry?.sp };
  }

  #liveAt(offset: number): Set<Cell> {
    this.#live ??= liveCells(this.#layout, () => true);
    return this.#live.get(offset) ?? new Set();
  }

  #homeOf({ home, size }: Movable): Cell[] {
    return "offset" in home ? cellsFrom(this.#layout.cellAt(home.offset), size) : home.registers;
  }

  #arrivalOf(place: Movable): Cell[] {
    const { home, size, after } = place;
    if ("offset" in home && home.offset > 0) return this.#homeOf(place);
    if (!after) return [];
    const { isSm83 } = this.#layout;
    // A header may name `__z88dk_fastcall` where the definition does not. A lone byte then comes in L, and not in A.
    const isInL =
      size === 1 &&
      after.length === 0 &&
      this.routine.body.variables.filter(({ isArgument }) => isArgument).length === 1 &&
      this.#liveAt(0).has("l") &&
      !this.#liveAt(0).has("a");
    const convention = isSm83 ? "sm83" : this.routine.isFastcall || isInL ? "fastcall" : "z80";
    return [...(ARGUMENT_REGISTERS[convention][[...after, size].join()] ?? "")];
  }

  #storageOf(cells: Cell[], home: Cell[], moment: Moment, doubt?: string, copies: Cell[] = []): Storage {
    const { stack } = moment;
    const [first] = cells;
    const isAtHome = typeof first === "number" && cells.every((cell, at) => cell === home[at]);
    if (isAtHome && stack !== undefined && !doubt)
      return { kind: "memory", address: (stack + first) & 0xffff };
    const bytes = cells.map((cell) => valueIn(cell, moment));
    if (bytes.includes(undefined)) return missing("its register is not known in this frame");
    const isInRegisters = cells.every((cell) => typeof cell === "string");
    const where = isInRegisters
      ? cells
          .toReversed()
          .join("")
          .replace(/(i[xy])h\1l/, "$1")
      : "the stack";
    const isOnlyThere = isInRegisters && !copies.some((cell) => this.#liveAt(moment.at).has(cell));
    const registers = isOnlyThere ? cells.map((cell) => registerByte(moment.registers, cell)) : undefined;
    return { kind: "bytes", bytes: Uint8Array.from(bytes as number[]), where, doubt, registers };
  }

  /** Without the source, all that can be shown is that the home holds something that is still needed. */
  #locateUntracked(place: Movable, moment: Moment): Storage {
    const home = this.#homeOf(place);
    const isOnStackAtEntry = "offset" in place.home && place.home.offset > 0;
    if (isOnStackAtEntry && moment.at <= this.routine.prologue && this.#hasCells(home, moment))
      return this.#storageOf(home, home, moment);
    const isLive =
      moment.at >= this.routine.prologue && home.every((cell) => this.#liveAt(moment.at).has(cell));
    if (home.length === 0 || !isLive)
      return missing("the code alone does not show it here, and its function was not found in the source");
    return this.#storageOf(
      home,
      home,
      moment,
      "Its place may hold another value, which only the source file could rule out.",
    );
  }

  /** A store to a variable that stays on the stack is never left out, so one with no code is in the next statement's. */
  #isPending(writes: number[], { piece }: Point): boolean {
    const statement = piece?.statement ?? 0;
    const isCodedFrom = (line: number) =>
      this.routine.pieces.some((other) => other.statement >= line && other.statement < statement);
    return writes.some((line) => line < statement && !isCodedFrom(line));
  }

  #hasCells([first]: Cell[], { point, hasRun }: Moment): boolean {
    const { sp } = hasRun ? point.effect.after : point.before;
    return typeof first === "number" && (sp === undefined || first >= sp);
  }

  #locateMovable(place: Movable, isArgument: boolean, moment: Moment): Storage {
    const { size, uses } = place;
    if (!uses) return this.#locateUntracked(place, moment);
    const home = this.#homeOf(place);
    const tracker =
      this.#trackers.get(place) ??
      new Tracker(this.routine, this.#layout, { size, home, uses, arrival: this.#arrivalOf(place) });
    this.#trackers.set(place, tracker);
    const { at, point, isCalling } = moment;
    const found = tracker.find(
      at,
      (cell) => valueIn(cell, moment) !== undefined,
      isCalling ? point.next[0] : undefined,
    );
    const doubt = found?.isChanging
      ? "This line changes it, and may be partway through doing so."
      : undefined;
    if (found) return this.#storageOf(found.cells, home, moment, doubt, found.copies);
    const statement = point.piece?.statement ?? 0;
    if (point.before.sp === undefined) return missing(NO_STACK);
    const loop = this.routine.loops.find(({ start, end }) => start <= statement && statement <= end);
    const isAssigned = [...uses.writes, ...uses.macros].some(
      (line) => line < statement || line <= (loop?.end ?? 0),
    );
    return missing(
      isArgument || isAssigned
        ? "the optimiser does not keep it here"
        : "nothing has been assigned to it yet",
    );
  }

  locate({ place, isArgument }: Variable<SdccPlace>, activation: Activation): Storage {
    if (place.kind === "missing") return place;
    if (place.kind === "static") return { ...place, kind: "memory" };
    const moment = this.#momentOf(activation);
    if (!moment) return missing("no path through the function is known to lead here");
    if (place.kind === "movable") return this.#locateMovable(place, Boolean(isArgument), moment);
    const { stack, point, at } = moment;
    const cell = this.#layout.cellAt(place.offset);
    if (stack === undefined) return missing(NO_STACK);
    const isEarly =
      place.offset < 0 &&
      (at < this.routine.prologue || (point.piece?.statement ?? Infinity) < (place.line ?? 0));
    if (isEarly) return missing("its declaration has not been reached");
    if (this.#isPending(place.writes ?? [], point))
      return missing("the code of its last assignment is mixed with this line's");
    // SDCC reads the lowest variable by popping it and pushing it again.
    if (!this.#hasCells([cell], moment)) return missing("it is not on the stack at this instruction");
    return { kind: "memory", address: (stack + cell) & 0xffff };
  }

  unwind(activation: Activation): ReturnType<FrameReader<SdccPlace>["unwind"]> {
    const moment = this.#momentOf(activation);
    if (moment?.stack === undefined) return undefined;
    const { point, stack } = moment;
    const { before } = point;
    const fromEntry = (entry: Cell) =>
      [entry, ...before.cells.keys()]
        .filter((cell) => isSameByte(byteIn(before, cell), { entry }))
        .map((cell) => valueIn(cell, moment))
        .find((byte) => byte !== undefined);
    const returnAddress = readWord(fromEntry(0), fromEntry(1));
    if (returnAddress === undefined) return undefined;
    const sp = (stack + RETURN_ADDRESS_SIZE) & 0xffff;
    const { isInterrupt } = this.routine;
    // After a tail call, the other registers at the entry are not those of the caller.
    const kept = registersOf((name) => (isInterrupt || name.startsWith("ix") ? fromEntry(name) : undefined));
    return { returnAddress, isInterrupt, registers: { ...kept, sp } };
  }
}

export const openSdccFrames: OpenFrameReader<SdccRoutine, SdccPlace> = (routine, code) =>
  new SdccFrames(routine, code);
