/** Divides a function's code among its lines, and corrects what the optimiser did to their marks. */

import { type FunctionCode, inBankOf, type Placed } from "./function-code.ts";
import type { FunctionText, Statement } from "./function-text.ts";
import { afterLateBranches, afterLateStores, type Owners } from "./late-stores.ts";
import type { Mark } from "./marks.ts";
import type { Piece } from "./routine.ts";

export interface Row {
  at: number;
  file: string;
  line: number;
  size: number;
  isMidStatement?: true | undefined;
  isHoisted?: true | undefined;
  borrowed?: number[] | undefined;
  opens?: number[] | undefined;
}

type Start = Pick<Row, "at" | "file" | "line" | "borrowed"> & {
  isCopy?: boolean;
  isDetour?: true;
  isLost?: true;
};

interface Outline {
  statementOf(line: number): number;
  /** The head of each loop, by its line. */
  loops: Map<number, Statement>;
}

/** Code is looked for in its own place within this many marks. */
const FURTHEST_MOVE = 256;
const HAS_EFFECT = /^(call|ld [([]\$|ld (hl|iy), \$[c-f]...\nld [([](hl|iy))/m;

/** Gives the first line of the statement that a line is part of. Statements that share a line count as one. */
export function statementFinder(text: FunctionText | undefined): (line: number) => number {
  const firsts = new Map<number, number>();
  const find = (line: number) => firsts.get(line) ?? line;
  for (const tokens of text ? [text.header, ...text.statements.map(({ tokens }) => tokens)] : []) {
    const start = Math.max(tokens[0]?.line ?? 0, text?.lines.start ?? 0);
    const first = find(start);
    for (let line = start; line <= (tokens.at(-1)?.line ?? 0); line++) firsts.set(line, first);
  }
  return find;
}

/** The code of an inline function goes to the line that calls it, which may have no mark or only a later one. */
function withoutInlined(marks: Mark[], text: FunctionText | undefined): Start[] {
  const [header] = marks;
  if (!text || !header) return marks.filter(({ isInlined }) => !isInlined);
  const isOwn = ({ file, line, isInlined }: Mark) =>
    !isInlined || (file === header.file && line >= text.lines.start && line <= text.lines.end);
  const statementOf = statementFinder(text);
  const calling = new Set(
    text.statements
      .flatMap(({ tokens }) =>
        tokens.filter(
          ({ text }, at) =>
            /^(?!(if|for|while|switch|return|sizeof)$)\w/.test(text) && tokens[at + 1]?.text === "(",
        ),
      )
      .map(({ line }) => statementOf(line)),
  );
  const own = marks.filter(isOwn);
  const marked = new Set(own.map(({ line }) => statementOf(line)));
  const starts: Start[] = [];
  let seen = 0;
  for (const [index, mark] of marks.entries()) {
    if (isOwn(mark)) {
      starts.push({ at: mark.at, file: mark.file, line: mark.line });
      seen++;
    } else if (isOwn(marks[index - 1] ?? mark)) {
      const [before = header, after = before] = [own[seen - 1], own[seen]];
      const unmarked = [...calling].find(
        (line) => line > before.line && !marked.has(line) && (line < after.line || after.line < before.line),
      );
      const staysBefore = before.isInlined && calling.has(statementOf(before.line));
      const line = unmarked ?? (staysBefore || !calling.has(statementOf(after.line)) ? before : after).line;
      starts.push({ at: mark.at, file: header.file, line });
    }
  }
  return starts;
}

/** A jump to a lone return is made a return, which skips the lines that have no other code. They begin there too. */
function withEarlyReturns(
  starts: Start[],
  { instructions }: FunctionCode,
  text: FunctionText | undefined,
): Start[] {
  const last = instructions.at(-1);
  const skipped = last?.text === "ret" ? starts.filter(({ at }) => at === last.at) : [];
  const statementOf = statementFinder(text);
  const returning = new Set(
    text?.statements.flatMap(({ tokens: [first] }) =>
      first?.text === "return" ? statementOf(first.line) : [],
    ),
  );
  const added = instructions.flatMap(({ at, text: name }) => {
    if (!text || name !== "ret" || at === last?.at) return [];
    const from = statementOf(starts.findLast((start) => start.at <= at)?.line ?? 0);
    const lines = returning.has(from)
      ? skipped.slice(-1)
      : skipped.filter(({ line }) => returning.has(statementOf(line)) || line === text.lines.end);
    return lines.map((start) => ({ ...start, at, isCopy: true }));
  });
  return [...starts, ...added].sort((a, b) => a.at - b.at);
}

/** A branch may go by way of a few moves between registers. They have no mark, and are put after any jump. */
function withDetours(
  starts: Start[],
  { instructions }: FunctionCode,
  text: FunctionText | undefined,
): Start[] {
  const startAt = (at: number) => starts.findLast((start) => start.at <= at);
  const sources = new Map<number, (Start | undefined)[]>();
  for (const { at, target, flow } of instructions)
    if (target !== undefined && flow !== "call")
      sources.set(inBankOf(at, target), [...(sources.get(inBankOf(at, target)) ?? []), startAt(at)]);
  const added = instructions.flatMap(({ at }, index) => {
    const [from, ...others] = (instructions[index - 1]?.flow === "jump" && sources.get(at)) || [];
    const into = from && startAt(at);
    const isDetour = text && into && into.at !== at && [from, ...others].every((source) => source !== into);
    return isDetour ? { at, file: from.file, line: from.line, isDetour } : [];
  });
  return [...starts, ...added].sort((a, b) => a.at - b.at);
}

/** A constant that is assigned just before a loop is marked with the loop's line, which may hold only `do {`. */
function withLoopSetups(starts: Start[], text: FunctionText | undefined): Start[] {
  const statementOf = statementFinder(text);
  const lines =
    text?.statements.map(({ kind, tokens }) => ({ kind, line: statementOf(tokens[0]?.line ?? 0) })) ?? [];
  const marked = new Set(starts.map(({ line }) => statementOf(line)));
  return starts.map((start, index) => {
    const [before, own] = [
      lines.findLast(({ line }) => line < start.line),
      lines.find(({ line }) => line === start.line),
    ];
    const isSetup = own
      ? own.kind === "while" && starts[index + 1]?.line === start.line
      : text?.doLines.includes(start.line);
    const isUnmarked =
      before?.kind === "simple" &&
      !marked.has(before.line) &&
      before.line > (starts[index - 1]?.line ?? Infinity);
    return isSetup && isUnmarked ? { ...start, line: before.line } : start;
  });
}

/** A loop's first instruction has no mark if code of the same line was moved ahead of it, or if the mark was lost. */
function withLoopHeads(starts: Start[], { instructions }: FunctionCode, loops: Outline["loops"]): Start[] {
  const startAt = (at: number) => starts.findLast((start) => start.at <= at);
  const heads = new Map<number, Start>();
  for (const { at, target, flow } of instructions) {
    const head = target === undefined || flow === "call" ? at : inBankOf(at, target);
    const [from, into] = head < at ? [startAt(at), startAt(head)] : [];
    if (!from || !into || into.at === head || into.line === from.line) continue;
    const body = starts.filter((start) => start.at > head && start.at < from.at);
    const isLostCondition =
      loops.get(from.line)?.kind === "for" &&
      into.line < from.line &&
      body.length > 0 &&
      body.every(({ line }) => line > from.line);
    heads.set(head, isLostCondition ? { ...from, at: head, isLost: true } : { ...into, at: head });
  }
  return [...starts, ...heads.values()].sort((a, b) => a.at - b.at);
}

/** Picks the rows that are in the order of the source: as many statements as can be, and then as many rows. */
function inSourceOrder(statements: number[], bonuses: number[]): Set<number> {
  const best: { score: number; previous: number }[] = [];
  for (const [index, statement] of statements.entries()) {
    let found = { score: 0, previous: -1 };
    for (let previous = Math.max(0, index - FURTHEST_MOVE); previous < index; previous++) {
      const earlier = statements[previous] as number;
      const score = (best[previous]?.score ?? 0) + (earlier < statement ? statements.length : 1);
      // Of two choices the later wins, because code is mostly moved forward.
      if (earlier <= statement && score >= found.score) found = { score, previous };
    }
    best.push({ ...found, score: found.score + (bonuses[index] ?? 0) });
  }
  const top = best.reduce((most, { score }) => Math.max(most, score), 0);
  const kept = new Set<number>();
  for (let at = best.findLastIndex(({ score }) => score === top); at >= 0; at = best[at]?.previous ?? -1)
    kept.add(at);
  return kept;
}

/**
 * The optimiser computes parts of a line ahead of a loop or a branch, and marks them with that line. Such code is
 * counted to the line that it is in the middle of, whose variables are the ones that exist there.
 */
function withoutMoved(
  starts: Start[],
  { instructions, end }: FunctionCode,
  { statementOf, loops }: Outline,
): Start[] {
  const statements = starts.map(({ line }) => statementOf(line));
  // The step of a `for` loop comes after its body.
  const isStep = (index: number) => {
    const [head = 0, before = 0] = [statements[index], statements[index - 1]];
    const [from = 0, to = end] = [starts[index]?.at, starts[index + 1]?.at];
    const last = loops.get(head)?.loopEnd ?? 0;
    const jumpsBack = ({ at, flow, target }: Placed) =>
      at >= from && at < to && flow !== "call" && target !== undefined && inBankOf(at, target) < from;
    const isAfterBody = () => !statements.slice(index).some((other) => other > head && other <= last);
    return last > 0 && before > head && (isAfterBody() || instructions.some(jumpsBack));
  };
  // A call or a store to a global is never moved.
  const isFixed = (index: number) => {
    const [from = 0, to = end] = [starts[index]?.at, starts[index + 1]?.at];
    return HAS_EFFECT.test(
      instructions.flatMap(({ at, text }) => (at >= from && at < to ? text : [])).join("\n"),
    );
  };
  // What follows a jump is seldom more of the statement before it, which settles a tie.
  const afterJumps = new Set(
    instructions.flatMap(({ at, length, flow }) => (flow === "jump" ? at + length : [])),
  );
  const ordered = [...starts.keys()].filter((index) => !isStep(index));
  const kept = inSourceOrder(
    ordered.map((index) => statements[index] as number),
    ordered.map((index) =>
      isFixed(index) ? ordered.length : afterJumps.has(starts[index]?.at ?? 0) ? 2 : 0,
    ),
  );
  const moved = new Set(ordered.filter((_, at) => !kept.has(at)));
  return starts.map((start, index) => {
    if (!moved.has(index)) return start;
    const host =
      starts.find((_, at) => at > index && !moved.has(at)) ?? starts.findLast((_, at) => !moved.has(at));
    return { ...start, line: host?.line ?? start.line, borrowed: [statementOf(start.line)] };
  });
}

function joinRepeats(starts: Start[]): Start[] {
  const joined: Start[] = [];
  for (const start of starts) {
    const last = joined.at(-1);
    if (last?.line !== start.line || last.file !== start.file) joined.push({ ...start });
    else if (start.borrowed) last.borrowed = [...(last.borrowed ?? []), ...start.borrowed];
  }
  return joined;
}

/** `marks` are the function's own, in the order of their code. */
export function rowsOf(
  marks: Mark[],
  code: FunctionCode,
  text: FunctionText | undefined,
  owners: Owners,
): Row[] {
  const statementOf = statementFinder(text);
  const heads = text?.statements.filter(({ kind }) => kind === "for" || kind === "while") ?? [];
  const loops = new Map(
    heads.map((head) => [statementOf(head.tokens[0]?.line ?? 0), head] as const).reverse(),
  );
  const own = joinRepeats(withoutInlined(marks, text));
  const placed = text ? joinRepeats(withoutMoved(own, code, { statementOf, loops })) : own;
  const keywords = new Map(
    text?.statements.map(({ kind, tokens: [first] }) => [
      statementOf(first?.line ?? 0),
      kind === "simple" ? undefined : first?.text,
    ]),
  );
  const shifted = afterLateBranches(placed, code, (line) => keywords.get(statementOf(line)));
  const split = withLoopSetups(withLoopHeads(shifted, code, loops), text);
  const starts = withDetours(withEarlyReturns(afterLateStores(split, code, owners), code, text), code, text);
  // Without the assembly, a `for` loop's start has no mark, and is at the end of the line before.
  const opens = new Map<number, number[]>();
  for (const [head, { kind, loopEnd = 0 }] of loops) {
    const first = starts.findIndex(({ line }) => line >= head && line <= loopEnd);
    const isMarked = statementOf(starts[first]?.line ?? 0) === head && !starts[first]?.isLost;
    if (kind === "for" && first > 0 && !isMarked)
      opens.set(first - 1, [...(opens.get(first - 1) ?? []), head]);
  }
  const begun = new Set<number>();
  return starts.map(({ at, file, line, borrowed, isCopy, isDetour }, index) => {
    const loop = loops.get(statementOf(line));
    // What comes before a loop's first instruction runs only once, and so is not where its line starts.
    const next = starts[index + 1];
    const isHoisted =
      isDetour || (next?.line === line && !next.isDetour && !isCopy && loop?.kind !== "for") || undefined;
    const isMidStatement = isHoisted || (text && begun.has(line) && !loop && !isCopy) || undefined;
    if (!isMidStatement && !isCopy) begun.add(line);
    return {
      at,
      file,
      line,
      size: (starts[index + 1]?.at ?? code.end) - at,
      isMidStatement,
      isHoisted,
      borrowed,
      opens: opens.get(index),
    };
  });
}

export function piecesOf(rows: Row[], start: number, text: FunctionText | undefined): Piece[] {
  const statementOf = statementFinder(text);
  const pieces: Piece[] = [];
  for (const { at, line, isHoisted, borrowed, opens } of rows.filter(({ size }) => size > 0)) {
    const [last, statement] = [pieces.at(-1), statementOf(line)];
    if (last?.statement !== statement || last.isHoisted !== isHoisted)
      pieces.push({ start: at - start, statement, isHoisted, borrowed });
    else if (borrowed) last.borrowed = [...(last.borrowed ?? []), ...borrowed];
    if (opens) (pieces.at(-1) as Piece).opens = opens;
  }
  return pieces;
}
