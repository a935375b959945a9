/** Divides a function's code among its lines, and corrects what the optimiser did to their marks. */

import { type FunctionCode, inBankOf } from "./function-code.ts";
import type { FunctionText } from "./function-text.ts";
import type { Mark } from "./marks.ts";
import type { Piece } from "./routine.ts";

export interface Row {
  at: number;
  file: string;
  line: number;
  size: number;
  isMidStatement?: true | undefined;
  isHoisted?: true | undefined;
}

type Start = Pick<Row, "at" | "file" | "line">;

const STORE_AND_STEP = /^ld \[hl[-+]\], a/;
const SETS_HL = /^(ld|inc|dec|add|pop) (hl|l|h)\b|\[hl[-+]\]/;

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
      starts.push(mark);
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

/**
 * On the SM83, a statement's last store and the next one's `inc hl` become one instruction, which is put after the next
 * one's mark. Stopping before it would show the variable as not yet assigned.
 */
function afterMergedStores(starts: Start[], { instructions }: FunctionCode): Start[] {
  const indexes = new Map(instructions.map(({ at }, index) => [at, index]));
  const targets = new Set(
    instructions.flatMap(({ at, target }) => (target === undefined ? [] : inBankOf(at, target))),
  );
  const isMerged = (at: number) => {
    const index = indexes.get(at) ?? 0;
    if (targets.has(at) || !STORE_AND_STEP.test(instructions[index]?.text ?? "")) return false;
    // The statement before has left HL on a byte that it has not written yet.
    const last = instructions
      .slice(Math.max(0, index - 8), index)
      .findLast(({ text }) => SETS_HL.test(text) || text.startsWith("ld [hl]"));
    return index > 0 && !last?.text.startsWith("ld [hl],");
  };
  return starts.map((start) => (isMerged(start.at) ? { ...start, at: start.at + 1 } : start));
}

/** A loop's first instruction has no mark if code of the same line was moved ahead of it, or if the mark was lost. */
function withLoopHeads(
  starts: Start[],
  { instructions }: FunctionCode,
  forHeads: Map<number, number>,
): Start[] {
  const startAt = (at: number) => starts.findLast((start) => start.at <= at);
  const heads = new Map<number, Start>();
  for (const { at, target, flow } of instructions) {
    const head = target === undefined || flow === "call" ? at : inBankOf(at, target);
    const [from, into] = head < at ? [startAt(at), startAt(head)] : [];
    if (!from || !into || into.at === head || into.line === from.line) continue;
    const isLostCondition = forHeads.has(from.line) && into.line < from.line;
    heads.set(head, { ...(isLostCondition ? from : into), at: head });
  }
  return [...starts, ...heads.values()].sort((a, b) => a.at - b.at);
}

/** `marks` are the function's own, in the order of their code. */
export function rowsOf(marks: Mark[], code: FunctionCode, text: FunctionText | undefined): Row[] {
  const statementOf = statementFinder(text);
  const loops = text?.statements.filter(({ kind }) => kind === "for" || kind === "while") ?? [];
  const headLine = ({ tokens }: (typeof loops)[number]) => statementOf(tokens[0]?.line ?? 0);
  const loopHeads = new Set(loops.map(headLine));
  const forHeads = new Map(
    loops.filter(({ kind }) => kind === "for").map((loop) => [headLine(loop), loop.loopEnd ?? 0]),
  );
  const own = withoutInlined(marks, text).filter(
    ({ line, file }, at, all) => line !== all[at - 1]?.line || file !== all[at - 1]?.file,
  );
  const starts = withLoopHeads(afterMergedStores(own, code), code, forHeads);
  const rows: Row[] = starts.map(({ at, file, line }, index) => ({
    at,
    file,
    line,
    size: (starts[index + 1]?.at ?? code.end) - at,
  }));
  if (!text) return rows;

  // Code is in the order of the source, but for the step of a `for` loop and what is moved ahead of a loop.
  const lastRows = new Map(rows.map((row) => [statementOf(row.line), row]));
  let earliest = Infinity;
  for (const [index, row] of [...rows.entries()].reverse()) {
    const statement = statementOf(row.line);
    if (
      index > 0 &&
      (statement > earliest || (rows[index + 1]?.line === row.line && !loopHeads.has(statement)))
    )
      row.isHoisted = true;
    const isStep = lastRows.get(statement) === row && forHeads.has(statement);
    if (!isStep || statementOf(rows[index - 1]?.line ?? 0) > (forHeads.get(statement) ?? 0))
      earliest = Math.min(earliest, statement);
  }
  const inPlace = new Set(rows.flatMap(({ line, isHoisted }) => (isHoisted ? [] : line)));
  const begun = new Set<number>();
  for (const row of rows) {
    const isRepeat = begun.has(row.line) && !loopHeads.has(statementOf(row.line));
    if (isRepeat || (row.isHoisted && inPlace.has(row.line))) row.isMidStatement = true;
    else begun.add(row.line);
  }
  return rows;
}

export function piecesOf(rows: Row[], start: number, text: FunctionText | undefined): Piece[] {
  const statementOf = statementFinder(text);
  return rows
    .filter(({ size }) => size > 0)
    .map(({ at, line, isHoisted }) => ({ start: at - start, statement: statementOf(line), isHoisted }))
    .filter(
      ({ statement, isHoisted }, at, all) =>
        statement !== all[at - 1]?.statement || isHoisted !== all[at - 1]?.isHoisted,
    );
}
