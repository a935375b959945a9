/** The stack in the terms of the source: a frame for each function, inlined ones too, with its variables. */
import type { TypedVariable } from "../../../base/expressions/c-types.ts";
import type { Stopped } from "../../../cores/instrumentation/description.ts";
import type { KnownRoutine, SourcePosition } from "../../../engine/symbols/source-map.ts";
import type { Block } from "../../../formats/debug-info/routine.ts";
import type { CodePlace } from "../code.ts";
import type { Debugger } from "../debugger.ts";
import type { Activation } from "../frames/frame-reader.ts";
import { type InlinedBody, isInlined } from "../inlined-calls.ts";
import { blocksAt, callOf, type Statement, standingStatement, statementOf } from "../statements.ts";
import { described, type OpenRoutine } from "./open-routines.ts";
import { frameRegisters, readerOf } from "./readers.ts";

export interface Local extends TypedVariable {
  name: string;
  isArgument: boolean;
}

export interface StackFrame {
  open: OpenRoutine;
  name: string | undefined;
  position: SourcePosition | undefined;
  isInlined: boolean;
  /** This is undefined where the symbols do not describe the routine. */
  locals: Local[] | undefined;
}

export type FindLocal = (name: string) => TypedVariable | undefined;

/** Lists the variables that one function can name at an offset. `body` is that function's, if it was inlined. */
function localsIn(
  { code }: Debugger,
  { routine, offset }: { routine: KnownRoutine; offset: number },
  body: InlinedBody | undefined,
  activation: () => Activation,
): Local[] {
  const blocks: Block<unknown>[] = blocksAt(body ?? routine.body, offset);
  const end = blocks.findIndex((block, index) => index > 0 && isInlined(block));
  const variables = blocks.slice(0, end < 0 ? undefined : end).flatMap((block) => block.variables);
  // A variable of an inner block hides one of the same name further out.
  const visible = new Map(variables.map((variable) => [variable.name, variable]));
  return [...visible.values()].map((variable) => ({
    name: variable.name,
    isArgument: variable.isArgument ?? false,
    type: { table: routine.types, id: variable.type },
    locate: () =>
      readerOf(routine, code)?.locate(variable, activation()) ?? {
        kind: "missing",
        why: "its place is not known",
      },
  }));
}

function framesOf(debug: Debugger, open: OpenRoutine): StackFrame[] {
  const { symbols } = debug.timeline;
  const { at, entry = at } = open;
  const statement = open.state === "running" ? standingStatement(debug, at) : statementOf(symbols.source, at);
  const found = described(debug, open);
  if (!found) {
    const name = symbols.nearest(entry.pc, entry.romOffset)?.replace(/(?<=.)[@+].*$/, "");
    return [{ open, name, position: statement?.position, isInlined: false, locals: undefined }];
  }
  const bodies = statement?.inlined ?? [];
  const frames = [undefined, ...bodies].map((body, index) => {
    const inner = bodies[index];
    return {
      open,
      name: body?.inlined.name ?? found.routine.name,
      position: inner ? callOf(inner, found.routine) : statement?.position,
      isInlined: body !== undefined,
      locals: localsIn(debug, found, body, () => ({ ...found.activation, view: statement?.view })),
    };
  });
  return frames.reverse();
}

/** The innermost frame is first. */
export function stackFrames(debug: Debugger, stack: OpenRoutine[]): StackFrame[] {
  return stack.flatMap((open) => framesOf(debug, open));
}

export function finderOf(locals: Local[] = []): FindLocal {
  return (name) => locals.find((local) => local.name === name);
}

/** Gives the locals of one place in the code to a watcher, which must evaluate them only while the CPU is there. */
export function localsAt(
  debug: Debugger,
  place: CodePlace,
  cpu: () => Stopped,
  statement: Statement | undefined = statementOf(debug.timeline.symbols.source, place),
): FindLocal {
  const { symbols, emulator } = debug.timeline;
  const found = symbols.source.routineAt(place.pc, place.romOffset);
  return finderOf(
    found &&
      localsIn(debug, found, statement?.inlined.at(-1), () => ({
        offset: found.offset,
        view: statement?.view,
        isCalling: false,
        registers: frameRegisters(debug, cpu()),
        memory: emulator.debug.quickBus,
      })),
  );
}
