/**
 * Carries out the small routines that do something other than return to their caller: those that jump through a table
 * or a register, take arguments from after the call, or switch banks.
 */

import type { CodeReader, Path } from "./code-reader.ts";
import { holds, type Line } from "./cpus/semantics.ts";
import type { State, Value } from "./cpus/state.ts";
import type { ComputedJump } from "./tables.ts";

interface HelperRun {
  /** The first jump that it made to somewhere that was computed. */
  jump?: ComputedJump & { destination: Value };
  /** Where it came back to, and in what state. */
  resumption?: { address: number; state: State };
  readsArguments: boolean;
  switchesBanks: boolean;
}

/** A helper is short, unless it loops over a string that follows the call. */
const [MOST_STEPS, MOST_STEPS_OVER_ARGUMENTS] = [48, 4000];
const LONGEST_ARGUMENTS = 0x100;
const LONGEST_STRAIGHT = 12;

/** Returns a routine's lines if it is short and runs straight to a return or a computed jump, apart from carries. */
export function straightLines(
  reader: CodeReader,
  entry: Path,
): { lines: Line[]; jumps: boolean } | undefined {
  const path = reader.newPath(entry, entry.state.mode);
  const lines: Line[] = [];
  for (let line = reader.next(path); line && lines.length < LONGEST_STRAIGHT; line = reader.next(path)) {
    const flow = reader.flowOf(line, lines);
    const condition = reader.cpu.conditionOf(line);
    if (line.target === undefined && !condition && (flow === "jump" || flow === "return")) {
      const jumps = flow === "jump" || reader.cpu.returnsToPushed(path.state, lines.at(-1));
      return { lines: [...lines, line], jumps };
    }
    if (flow === "next") reader.run(path.state, line);
    else if (flow !== "branch" || condition?.flag !== "c") return undefined;
    lines.push(line);
    if (!reader.advance(path, line)) return undefined;
  }
  return undefined;
}

/** `callee` has the state after the call. A branch whose condition is unknown is not taken. */
export function runHelper(reader: CodeReader, callee: Path, call: Line): HelperRun {
  const { cpu } = reader;
  const after = call.pc + call.length;
  const end = Math.min(after + LONGEST_ARGUMENTS, callee.pc >= after ? callee.pc : Number.POSITIVE_INFINITY);
  const isArgument = (address: Value) => address !== undefined && address >= after && address < end;
  const run: HelperRun = { readsArguments: false, switchesBanks: false };
  const returns: number[] = [];
  let path: Path | undefined = callee;
  let isSure = true;
  for (let step = 0; path && step < (run.readsArguments ? MOST_STEPS_OVER_ARGUMENTS : MOST_STEPS); step++) {
    const { state, trail }: Path = path;
    const line = reader.next(path);
    if (!line || line.flow === "invalid" || line.flow === "halt") break;
    const flow = reader.flowOf(line, trail);
    const condition = cpu.conditionOf(line);
    const isTaken = !condition || holds(state, condition);
    if (isTaken === undefined && line.target !== undefined && line.target <= line.pc) isSure = false;
    const isSystemCall =
      flow === "call" && line.target === undefined && /^(svc|trap|brk|cop)/.test(line.mnemonic);
    let destination = isTaken ? reader.run(state, line) : undefined;
    run.switchesBanks ||= reader.switched.length > 0;
    run.readsArguments ||= reader.accesses.some(({ kind, address }) => kind === "read" && address === after);
    if (isSystemCall) cpu.afterCall(state);
    if (flow === "next" || !isTaken || isSystemCall) {
      if (!reader.advance(path, line)) break;
      continue;
    }
    if (flow === "call") returns.push(line.pc + line.length);
    // A jump to just after the call is not a return while the call's own address still waits to be used.
    const isPastArguments = () => isArgument(destination) && cpu.leave(state.clone()) !== after;
    const isBack = () =>
      returns.length > 0 ? destination === returns.at(-1) : destination === after || isPastArguments();
    if (line.target === undefined && !isBack()) {
      if (run.jump) break;
      run.jump = { trail: reader.extend(trail, line), shared: step + 2, state: state.clone(), destination };
      // What it jumped to is taken to return, as any routine does.
      destination = cpu.leave(state);
      const { stack } = state;
      cpu.afterCall(state);
      state.stack = stack;
      if (!isBack()) break;
    }
    if (line.target === undefined && returns.pop() === undefined) {
      // After a loop of unknown length, the place that it came back to is only the first that it could.
      if (isSure || destination === after) run.resumption = { address: destination as number, state };
      break;
    }
    path = reader.pathTo(destination, line, state, reader.extend(trail, line));
  }
  return run;
}
