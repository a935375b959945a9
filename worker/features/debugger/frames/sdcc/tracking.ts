/**
 * Works out where a variable that the optimiser may move is at each instruction. SDCC records one home for it, which
 * also holds other things, and which it may leave for good. So a cell counts as holding the variable only if:
 *
 * - the calling convention put an argument there; or
 * - it is the home, a statement that assigns to the variable has just written it, and a statement that reads the
 *   variable goes on to use it; or
 * - it is a copy of such a cell, and no statement has assigned to the variable since.
 */

import type { Piece, SdccRoutine, Uses } from "../../../../formats/debug-info/sdcc/routine.ts";
import { followFlow } from "../control-flow.ts";
import type { Layout, Point } from "./layout.ts";
import type { Cell } from "./z80-values.ts";

/** Within a statement that assigns to the variable, a byte is from before that, from after it, or from either. */
interface Held {
  byte: number;
  age: "old" | "new" | "either";
}

type Holdings = Map<Cell, Held>;

export interface Whereabouts {
  /** The lowest byte is first. */
  cells: Cell[];
  /** The other cells that hold a byte of it. */
  copies: Cell[];
  /** Set in the middle of a statement that changes the variable. */
  isChanging: boolean;
}

export interface Tracked {
  size: number;
  /** It is empty if the compiler records none. */
  home: Cell[];
  /** Where an argument is at the entry. */
  arrival: Cell[];
  uses: Uses;
}

/** Marks a cell whose value was computed in the statement that is running. */
const COMPUTED: Held = { byte: -1, age: "new" };
const LONGEST_LATE_UPDATE = 8;
/** The registers in which a function's result may be, lowest byte first, by either calling convention. */
const RESULT_REGISTERS = {
  sm83: ["a", "e", "cb", "ed", "cbed", "edlh"],
  z80: ["a", "l", "ed", "lh", "edlh", "lhed"],
};
const COMPUTES = /^(add (?!sp|hl, sp|iy, sp)|adc|sub|sbc|and|x?or|[rs][lr]|swap|cpl|neg|call)/;

/** Lists the bytes that were pushed for a call, other than registers that are popped again as they were. */
function pushedArguments({ points }: Layout, call: Point): Cell[] {
  const own = [...points.values()].filter(({ piece }) => piece === call.piece);
  const [earlier, later] = [own.slice(0, own.indexOf(call)), own.slice(own.indexOf(call))];
  const [top = 0, sp = top] = [own[0]?.before.sp, call.before.sp];
  return Array.from({ length: Math.max(0, top - sp) }, (_, at) => sp + at).filter((cell) => {
    const push = earlier.findLast(({ effect }) => effect.writes.has(cell));
    const pop = later.find(({ effect }) => effect.writes.has(cell));
    return push !== undefined && pop !== undefined && push.line.text.replace("push", "pop") !== pop.line.text;
  });
}

/**
 * For each instruction, the cells whose values go on to be used by an instruction that `isUse` accepts. `results` are
 * the cells that a return counts as using.
 */
export function liveCells(
  layout: Layout,
  isUse: (point: Point) => boolean,
  results: Cell[] = [],
): Map<number, Set<Cell>> {
  const { points } = layout;
  const pushed = new Map(
    [...points.values()].map((point) => [
      point,
      point.line.flow === "call" && isUse(point) ? pushedArguments(layout, point) : [],
    ]),
  );
  const live = new Map([...points.keys()].map((offset) => [offset, new Set<Cell>()]));
  const backwards = [...points].reverse();
  for (let hasGrown = true; hasGrown; ) {
    hasGrown = false;
    for (const [offset, point] of backwards) {
      const { effect, next, line } = point;
      const cells = live.get(offset) as Set<Cell>;
      const { size } = cells;
      // SDCC drops arguments by popping them into AF.
      const sourceOf = (cell: Cell) =>
        effect.writes.has(cell) ? (line.text === "pop af" ? undefined : effect.writes.get(cell)) : cell;
      const needed = next.flatMap((to) => [...(live.get(to) ?? [])].map(sourceOf));
      if (isUse(point)) {
        needed.push(...effect.reads);
        // A copy is a use unless it only saves or restores registers.
        if (!/^(push|pop|ex|call|rst)/.test(line.text)) needed.push(...effect.writes.values());
        needed.push(...(pushed.get(point) ?? []));
        if (line.flow === "jump" && next.length === 0 && line.target !== undefined)
          needed.push(...layout.tailCallReads(line));
        else if (line.flow === "return" || next.length === 0) needed.push(...results);
      }
      for (const cell of needed) if (cell !== undefined) cells.add(cell);
      hasGrown ||= cells.size > size;
    }
  }
  return live;
}

function merge(known: Holdings, arriving: Holdings): Holdings {
  const merged: Holdings = new Map();
  for (const [cell, held] of known) {
    const other = arriving.get(cell);
    if (other?.byte === held.byte)
      merged.set(cell, other.age === held.age || held.age === "either" ? held : { ...held, age: "either" });
  }
  return [...known].every(([cell, held]) => merged.get(cell) === held) ? known : merged;
}

const holding = (cells: Cell[]): Holdings => new Map(cells.map((cell, byte) => [cell, { byte, age: "old" }]));

export class Tracker {
  readonly #live: Map<number, Set<Cell>>;
  readonly #holdings: Map<number, { before: Holdings }>;
  /** The statements that compute something in the home. */
  readonly #writingHome = new Set<number>();
  /** The assignments that go on computing after their last write to the home, which then is not their result. */
  readonly #endingElsewhere = new Set<number>();
  /** The statements that assign to the variable, and have no code. */
  readonly #lost: number[];
  /** The instructions that finish a statement after its piece has ended. */
  readonly #late = new Map<number, Piece>();

  constructor(
    private readonly routine: SdccRoutine,
    private readonly layout: Layout,
    private readonly variable: Tracked,
  ) {
    const { points } = layout;
    const { home, arrival, uses } = variable;
    const coded = new Set(routine.pieces.flatMap(({ statement, isHoisted }) => (isHoisted ? [] : statement)));
    this.#lost = uses.writes.filter((statement) => !coded.has(statement));
    // What is left of a statement that has no code of its own is in the next one.
    const nextCoded = (statement: number) => Math.min(...[...coded].filter((other) => other >= statement));
    const readers = new Set(uses.reads.flatMap((statement) => [statement, nextCoded(statement)]));
    // A tail call is marked with the closing brace.
    const [beforeLast, last] = routine.pieces.slice(-2).map(({ statement }) => statement);
    const final = [...points.values()].at(-1)?.line;
    const isTailCall = final?.flow === "jump" && final.target !== undefined;
    if (last !== undefined && isTailCall && uses.reads.includes(beforeLast ?? 0)) readers.add(last);
    const isResult = RESULT_REGISTERS[layout.isSm83 ? "sm83" : "z80"].includes(home.join(""));
    this.#findLateUpdates();
    this.#live = liveCells(
      layout,
      ({ piece }) => [piece?.statement ?? 0, ...(piece?.borrowed ?? [])].some((line) => readers.has(line)),
      isResult ? home : [],
    );
    for (const [offset, { effect, line }] of points) {
      const piece = this.#pieceAt(offset);
      if (!piece) continue;
      const { statement, borrowed } = piece;
      const isRestore = line.text.startsWith("pop");
      if (home.some((cell) => effect.writes.has(cell))) {
        if (!isRestore) this.#endingElsewhere.delete(statement);
        if (!isRestore && line.flow !== "call") this.#writingHome.add(statement);
      } else if (COMPUTES.test(line.text) && !borrowed && uses.assignments.includes(statement))
        this.#endingElsewhere.add(statement);
    }
    const pointAt = (pc: number) => points.get(pc - routine.address) as Point;
    this.#holdings = followFlow({ decodeStored: (pc) => pointAt(pc).line }, routine, {
      entry: holding(this.#passesLostWrite(0, routine.pieces[0]?.statement ?? 0) ? [] : arrival),
      next: ({ pc }) => pointAt(pc).next.map((offset) => routine.address + offset),
      step: (before, { pc }, to) => this.#step(before, pointAt(pc), to - routine.address),
      merge,
    });
  }

  /**
   * The end of `x += y` can come after the next statement's mark. It is told by reading and writing all of the home, in
   * a statement that does not name the variable.
   */
  #findLateUpdates(): void {
    const { home, uses } = this.variable;
    const { pieces } = this.routine;
    for (const [index, piece] of pieces.entries()) {
      const next = pieces[index + 1];
      const names = (statement: number) =>
        [uses.reads, uses.writes].map((lines) => lines.includes(statement));
      if (!next || names(piece.statement).includes(false) || names(next.statement).includes(true)) continue;
      const own = [...this.layout.points.values()].filter((point) => point.piece === piece);
      const unwritten = new Set(home.filter((cell) => !own.some(({ effect }) => effect.writes.has(cell))));
      const [offsets, read] = [[] as number[], new Set<Cell | undefined>()];
      for (let offset = next.start; unwritten.size > 0 && offsets.length < LONGEST_LATE_UPDATE; ) {
        const point = this.layout.points.get(offset);
        if (point?.piece !== next || point.line.flow !== "next" || own.at(-1)?.line.flow !== "next") break;
        for (const cell of [...point.effect.reads, ...point.effect.writes.values()]) read.add(cell);
        for (const cell of point.effect.writes.keys()) if (read.has(cell)) unwritten.delete(cell);
        offsets.push(offset);
        offset += point.line.length;
      }
      if (unwritten.size === 0) for (const offset of offsets) this.#late.set(offset, piece);
    }
  }

  #pieceAt(offset: number): Piece | undefined {
    return this.#late.get(offset) ?? this.layout.points.get(offset)?.piece;
  }

  #assigns(piece: Piece | undefined): boolean {
    if (!piece || piece.isHoisted) return false;
    const { writes, macros } = this.variable.uses;
    const { statement, opens } = piece;
    if (opens?.some((line) => writes.includes(line))) return true;
    return writes.includes(statement) || (macros.includes(statement) && this.#writingHome.has(statement));
  }

  #step(before: Holdings, { effect, line }: Point, to: number): Holdings {
    const piece = this.#pieceAt(line.pc - this.routine.address);
    const { home, uses } = this.variable;
    const isPostfix = this.#assigns(piece) && uses.postfixes.includes(piece?.statement ?? 0);
    if (effect.after.sp === undefined) return new Map();
    const after = new Map(before);
    for (const [cell, source] of effect.writes) {
      const held = source === undefined ? (isPostfix ? COMPUTED : undefined) : before.get(source);
      // The home may be given the value from before the step, while the variable itself is elsewhere.
      const byte = this.#assigns(piece) && (!isPostfix || held?.age === "new") ? home.indexOf(cell) : -1;
      if (byte >= 0 && held?.byte !== byte) after.set(cell, { byte, age: "new" });
      else if (held) after.set(cell, held);
      else after.delete(cell);
    }
    // A callee may change its arguments, which are the pushed bytes that nothing needs afterwards.
    if (line.flow === "call")
      for (const cell of before.keys()) if (this.#isExpendable(cell, to)) after.delete(cell);
    const arriving = this.#pieceAt(to);
    if (!piece || !arriving || (arriving === piece && to !== piece.start)) return after;
    if (this.#passesLostWrite(piece.statement, arriving.statement)) return new Map();
    // A `for` loop's step goes on with its condition, which is in the middle of another piece.
    const isOver = arriving.statement !== piece.statement || to === arriving.start;
    return isOver && this.#assigns(piece) ? this.#finish(after, piece.statement, to) : after;
  }

  #isExpendable(cell: Cell, afterCall: number): boolean {
    const isPushed = typeof cell === "number" && cell < this.layout.top - this.routine.frameSize;
    return isPushed && !this.#live.get(afterCall)?.has(cell);
  }

  /** A statement with no code still runs, somewhere between those around it or in the loop that it is part of. */
  #passesLostWrite(from: number, to: number): boolean {
    const loop =
      to <= from ? this.routine.loops.find(({ start, end }) => start <= from && from <= end) : undefined;
    return this.#lost.some((line) =>
      loop ? line >= loop.start && line <= loop.end : line > from && line < to,
    );
  }

  #isInHome(holdings: Holdings, offset: number): boolean {
    const { home } = this.variable;
    return (
      home.length > 0 &&
      home.every((cell, byte) => holdings.get(cell)?.byte === byte && this.#live.get(offset)?.has(cell))
    );
  }

  #finish(holdings: Holdings, statement: number, to: number): Holdings {
    const { home, uses } = this.variable;
    const hasChanged = home.some((cell) => holdings.get(cell)?.age === "new");
    const mayKeepValue = !uses.assignments.includes(statement) && this.#writingHome.has(statement);
    return holding(
      this.#isInHome(holdings, to) && !this.#endingElsewhere.has(statement) && (hasChanged || mayKeepValue)
        ? home
        : [],
    );
  }

  /** `isUsable` leaves out the cells that cannot be read. `afterCall` is set while the instruction's call runs. */
  find(offset: number, isUsable: (cell: Cell) => boolean, afterCall?: number): Whereabouts | undefined {
    const { home, size, uses } = this.variable;
    if (this.#late.has(offset)) return undefined;
    const piece = this.#pieceAt(offset);
    const holdings = this.#holdings.get(offset)?.before ?? new Map<Cell, Held>();
    const isMidway = afterCall !== undefined || offset !== piece?.start;
    const isChanging = isMidway && this.#assigns(piece) && !uses.assignments.includes(piece?.statement ?? 0);
    const usable = [...holdings]
      .filter(([cell]) => isUsable(cell) && (afterCall === undefined || !this.#isExpendable(cell, afterCall)))
      .sort(([a], [b]) => Number(home.includes(b)) - Number(home.includes(a)));
    const cellsOf = (accepts: (cell: Cell, held: Held) => boolean) => {
      const cells = Array.from(
        { length: size },
        (_, byte) => usable.find(([cell, held]) => held.byte === byte && accepts(cell, held))?.[0],
      );
      return cells.includes(undefined) ? undefined : (cells as Cell[]);
    };
    const cells =
      (isChanging &&
        cellsOf((cell, { age }) => age !== "old" && Boolean(this.#live.get(offset)?.has(cell)))) ||
      cellsOf((_, { age }) => age === "old");
    const copies = [...holdings].flatMap(([cell, { byte }]) =>
      byte >= 0 && !cells?.includes(cell) ? cell : [],
    );
    return cells && { cells, copies, isChanging };
  }
}
