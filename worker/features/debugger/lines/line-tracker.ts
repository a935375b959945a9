/** Finds where lines of the source begin among the instructions that run. */
import type { SourceMap, SourcePosition } from "../../../engine/symbols/source-map.ts";
import type { Decoded } from "../../../formats/instructions/instruction.ts";
import type { Call, CallTracker } from "../call-tracker.ts";
import type { InlinedBody } from "../inlined-calls.ts";
import { isSameLine, type Statement, statementOf, statementsAt } from "../statements.ts";

/** One call of a routine. */
export interface Level {
  /** The line that it last began, in its own code and in each function that is inlined in it. */
  lines: Map<InlinedBody | undefined, SourcePosition>;
}

const NONE: Statement[] = [];

function levelAt(statement: Statement | undefined): Level {
  return { lines: new Map(statement && [[statement.inlined.at(-1), statement.position]]) };
}

export class LineTracker {
  /** The routine that following began in or, once that has returned, its caller. */
  base: Level;
  /** The statement of `base` at which following began, or to which a return came back. */
  from: Statement | undefined;
  hasLeft = false;
  readonly #levels = new WeakMap<Call, Level>();
  readonly #statements = new WeakMap<Decoded, Statement[]>();

  /** Lines that are not `isShown`, such as a library's, count as code with no lines. */
  constructor(
    private readonly source: SourceMap,
    readonly calls: CallTracker,
    private readonly isShown: (position: SourcePosition) => boolean,
  ) {
    this.base = levelAt(undefined);
  }

  /** Says that the routine is in the middle of a statement, which therefore does not begin again. */
  beginIn(statement: Statement | undefined): void {
    [this.base, this.from] = [levelAt(statement), statement];
  }

  levelOf(call: Call | undefined): Level {
    if (!call) return this.base;
    const level = this.#levels.get(call) ?? levelAt(undefined);
    this.#levels.set(call, level);
    return level;
  }

  /** Returns the lines that begin at an instruction, which the call tracker must have seen first. */
  see(line: Decoded, statements = this.statementsAt(line)): Statement[] {
    if (this.calls.hasLeft) this.#leave(line);
    if (statements.length === 0 || this.calls.isMidInstruction) return NONE;
    const { lines } = this.levelOf(this.calls.calls.at(-1));
    const begun = statements.filter(({ position, inlined }) => {
      const isNew = !isSameLine(lines.get(inlined.at(-1)), position);
      lines.set(inlined.at(-1), position);
      return isNew;
    });
    // Of the lines that one function begins here, all but the last have no code to step through.
    return begun.filter(({ inlined }, index) => begun[index + 1]?.inlined.length !== inlined.length);
  }

  /** A function's first line begins after its prologue, where its variables can be read. */
  statementsAt(line: Decoded): Statement[] {
    let statements = this.#statements.get(line);
    if (statements) return statements;
    const found = this.source.routineAt(line.pc, line.romOffset);
    statements = found && found.offset < found.routine.prologue ? NONE : statementsAt(this.source, line);
    const around = found && found.offset === found.routine.prologue && statementOf(this.source, line);
    if (statements.length === 0 && around) statements = [around];
    statements = statements.filter(({ position }) => this.isShown(position));
    this.#statements.set(line, statements);
    return statements;
  }

  #leave(line: Decoded): void {
    // An interrupt can come straight after the return, and then the caller is not known until it ends.
    if (this.calls.calls.length > 0) return;
    this.calls.hasLeft = false;
    this.hasLeft = true;
    const { pc, romOffset } = line;
    this.beginIn(statementOf(this.source, { pc: pc - 1, romOffset: romOffset && romOffset - 1 }));
  }
}
