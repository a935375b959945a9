/** Steps through the source by lines, forwards and backwards. Interrupts are stepped over. */
import { CallError } from "../../../base/errors.ts";
import type { SourcePosition } from "../../../engine/symbols/source-map.ts";
import type { Decoded } from "../../../formats/instructions/instruction.ts";
import type { Call } from "../call-tracker.ts";
import { compare, type Debugger, type Moment, type Search } from "../debugger.ts";
import { follow, midCallTracker, stackSince } from "../following.ts";
import type { InlinedBody } from "../inlined-calls.ts";
import { isSameLine, type Statement, showLine, standingStatement, statementOf } from "../statements.ts";
import { type Level, LineTracker } from "./line-tracker.ts";

export type StepKind = "over" | "into" | "out";

interface Stop {
  moment: Moment;
  statement: Statement;
}

const C_SOURCE = /\.(c|h|cc|cpp|hpp)$/i;
/** Each search back replays this many times as many frames as the last. */
const GROWTH = 4;
/** The first search replays only this many instructions. */
const NEARBY = 500;
/** In frames. */
const LONGEST_INTERRUPT = 2;

/** If the text of some sources is loaded, the files that have none are taken to be libraries. */
function shownLines(
  { timeline }: Debugger,
  standing: Statement | undefined,
): (position: SourcePosition) => boolean {
  const sources = timeline.symbols.files.flatMap((file) => file.sources);
  const withText = new Set(sources.filter(({ text }) => text !== undefined).map(({ name }) => name));
  return ({ file }) => withText.size === 0 || withText.has(file) || file === standing?.position.file;
}

function start(debug: Debugger) {
  const { source } = debug.timeline.symbols;
  if (source.lines.length === 0)
    throw new CallError(
      'The symbols have no source lines. Load the debug file of a build with symbols op "load", or step by instructions.',
      409,
    );
  const line = debug.current();
  const standing = standingStatement(debug, line);
  const isShown = shownLines(debug, standing);
  const newTracker = () => new LineTracker(source, midCallTracker(debug), isShown);
  const sharing = newTracker().statementsAt(line);
  const index = sharing.findLastIndex(({ position }) => isSameLine(position, standing?.position));
  /** These are the other statements that begin at the machine's next instruction. */
  const [earlier, later] = index < 0 ? [[], []] : [sharing.slice(0, index), sharing.slice(index + 1)];
  return { source, line, standing, isShown, newTracker, earlier, later };
}

const isWithin = (bodies: InlinedBody[], { inlined }: Statement) =>
  inlined.every((body, at) => body === bodies[at]);

/** Makes the search for where a step forwards ends. */
export function lineSearch(debug: Debugger, kind: StepKind): () => Search<Stop> {
  const { source, line: first, standing, isShown, newTracker, later } = start(debug);
  const routineOf = (line: Decoded) => source.routineAt(line.pc, line.romOffset)?.routine;
  // A C function that ends by jumping to another has called it, whereas assembly goes on there.
  const caller = C_SOURCE.test(standing?.position.file ?? "") ? routineOf(first) : undefined;
  const { here } = debug;
  return () => {
    const lines = newTracker();
    lines.beginIn(standing);
    const choose = (line: Decoded, begun: Statement[]): Statement | undefined => {
      const { calls } = lines.calls;
      if (kind === "into") return calls.some(({ isInterrupt }) => isInterrupt) ? undefined : begun[0];
      if (calls.length > 0) return undefined;
      const bodies = lines.from?.inlined ?? [];
      if (kind === "out" && lines.hasLeft) {
        const around = begun[0] ?? statementOf(source, line);
        return around && isShown(around.position) ? around : undefined;
      }
      if (kind === "out" && bodies.length === 0) return undefined;
      if (begun.length === 0 || (caller && !lines.hasLeft && routineOf(line) !== caller)) return undefined;
      return begun.find((statement) => isWithin(kind === "out" ? bodies.slice(0, -1) : bodies, statement));
    };
    let stop: Stop | undefined;
    let statements: Statement[] | undefined = later;
    const watcher = follow(debug, lines.calls, [here], (line, _, instruction) => {
      const statement = stop ? undefined : choose(line, lines.see(line, statements));
      statements = undefined;
      if (statement) stop = { moment: { frame: debug.frame, instruction }, statement };
    });
    return { watcher, found: () => stop };
  };
}

/** Replays from a moment to here, and returns the latest line that a step back can end at. */
async function previousLine(
  debug: Debugger,
  kind: StepKind,
  from: Moment,
  { source, standing, newTracker, earlier }: ReturnType<typeof start>,
): Promise<Stop | undefined> {
  const { here } = debug;
  const lines = newTracker();
  const { calls } = lines.calls;
  const inLevel = new WeakMap<Level, Map<InlinedBody | undefined, Stop>>();
  /** An interrupt's lines are kept apart, because they do not count once it has ended. */
  const inInterrupt = new Map<Call | undefined, Stop>();
  const isShort = here.frame - from.frame < LONGEST_INTERRUPT && from.frame + from.instruction > 0;
  let isFirst = true;
  const watcher = follow(debug, lines.calls, [from, here], (line, _, instruction) => {
    if (isFirst && from.frame + from.instruction > 0) lines.beginIn(statementOf(source, line));
    isFirst = false;
    // What began before a short replay and has now returned may have been an interrupt.
    if (lines.calls.hasLeft && isShort) inInterrupt.delete(undefined);
    const isHere = instruction === here.instruction && debug.frame === here.frame;
    for (const statement of lines.see(line, isHere ? earlier : undefined)) {
      if (isHere && statement.inlined.length === standing?.inlined.length) continue;
      const stop = { moment: { frame: debug.frame, instruction }, statement };
      const level = lines.levelOf(calls.at(-1));
      inLevel.set(level, (inLevel.get(level) ?? new Map()).set(statement.inlined.at(-1), stop));
      inInterrupt.set(
        calls.findLast(({ isInterrupt }) => isInterrupt),
        stop,
      );
    }
  });
  await debug.replayToHere(watcher, from.frame);
  const open = [undefined, ...calls];
  const functions = open.flatMap((call, depth) => {
    const inner = calls[depth];
    const bodies = (inner ? statementOf(source, inner.from.line) : standing)?.inlined ?? [];
    return [undefined, ...bodies].map((body) => inLevel.get(lines.levelOf(call))?.get(body));
  });
  const stops =
    kind === "into"
      ? open.map((call) => inInterrupt.get(call))
      : functions.slice(0, kind === "out" ? -1 : undefined);
  return stops
    .filter((stop) => stop !== undefined)
    .sort((a, b) => compare(a.moment, b.moment))
    .at(-1);
}

/** Lists the moments from which to search, each further back than the last. */
function* searchStarts(debug: Debugger, maxFrames: number): Generator<Moment> {
  const { frame, instruction } = debug.here;
  const earliest = stackSince(debug, maxFrames);
  if (instruction > NEARBY) yield { frame, instruction: instruction - NEARBY };
  for (let frames = 0; frame - frames > earliest; frames = frames * GROWTH + 1)
    yield { frame: frame - frames, instruction: 0 };
  yield { frame: earliest, instruction: 0 };
}

/** Goes to the start of this line or, from there, to the start of the line before. Says whether there was one. */
export async function stepLineBack(debug: Debugger, kind: StepKind, maxFrames: number): Promise<boolean> {
  const begun = start(debug);
  for (const from of searchStarts(debug, maxFrames)) {
    const stop = await previousLine(debug, kind, from, begun);
    if (debug.stopped) break;
    if (!stop) continue;
    await (stop.moment.frame === debug.here.frame
      ? debug.standAt(stop.moment.instruction)
      : debug.goTo(stop.moment));
    showLine(debug, stop.statement.position);
    return true;
  }
  return false;
}
