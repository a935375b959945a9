/** Works out where each instruction leads, and what each routine does for its callers. */

import type { Mode } from "../../formats/instructions/instruction.ts";
import type { CodeReader, Path } from "./code-reader.ts";
import { holds, type Line } from "./cpus/semantics.ts";
import type { Access, State, Value, World } from "./cpus/state.ts";
import { Mark } from "./findings.ts";
import { runHelper, straightLines } from "./helpers.ts";
import { type ComputedJump, findTable, type Table } from "./tables.ts";

export interface Edge {
  kind: "call" | "jump" | "branch";
  address: number;
  /** It is undefined if the destination is in no known part of the file. */
  path: Path | undefined;
}

/** The path after a branch that is always taken, with the offset of the first instruction that makes it so. */
export interface Skipped {
  path: Path;
  since: number;
}

/** A branch is not always taken after all if something jumps between it and the instruction that seemed to settle it. */
export function isEnteredOtherwise({ path, since }: Skipped, isLabel: (offset: number) => boolean): boolean {
  for (let offset = since + 1; offset < path.romOffset; offset++) if (isLabel(offset)) return true;
  return false;
}

export interface Step {
  accesses: Access[];
  /** The windows that it may switch, or "any". */
  switched: number[] | "any";
  edges: Edge[];
  /** The path that runs on, which is the one that was given. */
  next?: Path | undefined;
  skipped?: Skipped;
  /** A jump or a call whose destination was computed. */
  computed?: ComputedJump & { kind: "call" | "jump"; isResolved: boolean };
  /** The state in which the routine returns. */
  exit?: State;
}

interface Summary {
  returns: boolean;
  /** The 65816's widths as it returns, with DB and D if it sets them. */
  mode: Mode | undefined;
  switched: Set<number> | "any";
}

/** An `inline` helper jumps through a table that follows the call. */
type HelperKind = "inline" | "other" | "none";

/** A flag in the ROM does not settle a branch, since such flags are there to be changed. */
const NO_MEMORY: World = { byteAt: () => undefined, note() {} };
const UNKNOWN: Summary = { returns: true, mode: undefined, switched: "any" };
/** A routine that is still being summarised, because it calls itself. */
const IN_PROGRESS: Summary = { returns: true, mode: undefined, switched: new Set() };
const [MOST_SURVEYED, DEEPEST_SURVEY] = [2000, 64];
/** How many instructions before a branch can make it one that is always taken. */
const CONDITION_TRAIL = 3;
/** A table that follows a call starts within this many bytes, after any padding. */
const INLINE_REACH = 4;

export class Steps {
  readonly #summaries = new Map<number, Summary>();
  readonly #helpers = new Map<number, HelperKind>();
  readonly #straight = new Map<number, ReturnType<typeof straightLines>>();
  #depth = 0;

  constructor(private readonly reader: CodeReader) {}

  take(path: Path, line: Line): Step {
    const { reader } = this;
    const flow = reader.flowOf(line, path.trail);
    if (flow === "next") {
      reader.run(path.state, line);
      const { accesses, switched } = reader;
      return { accesses, switched, edges: [], next: reader.advance(path, line) ? path : undefined };
    }
    if (flow === "halt" || flow === "invalid") return { accesses: [], switched: [], edges: [] };
    const condition = reader.cpu.conditionOf(line);
    const since = condition && holds(path.state, condition) ? this.#certainSince(path, line) : undefined;
    const state = condition || flow === "call" ? path.state.clone() : path.state;
    const isJump = flow === "return" && reader.cpu.returnsToPushed(state, path.trail.at(-1));
    const destination = reader.run(state, line);
    const step: Step = { accesses: reader.accesses, switched: reader.switched, edges: [] };
    if (condition?.flag) {
      state.flags[condition.flag] = condition.isSet;
      path.state.flags[condition.flag] = !condition.isSet;
    } else if (condition) path.state = state.clone();
    if (flow === "call") return this.#call(step, path, line, state, destination, condition !== undefined);
    const trail = reader.extend(path.trail, line);
    if (flow !== "return" || isJump) {
      const kind = condition && line.target !== undefined ? "branch" : "jump";
      if (destination !== undefined)
        step.edges.push({ kind, address: destination, path: reader.pathTo(destination, line, state, trail) });
      if (line.target === undefined)
        step.computed = { trail, state, kind: "jump", isResolved: destination !== undefined };
    }
    const entered = flow === "jump" && line.target !== undefined ? step.edges[0]?.path : undefined;
    const dispatcher = entered && this.#straightFrom(entered);
    if (dispatcher?.jumps) {
      const { lines } = dispatcher;
      step.computed = {
        trail: [...trail, ...lines],
        shared: lines.length + 1,
        state: state.clone(),
        kind: "jump",
        isResolved: false,
      };
    }
    // A jump to somewhere unknown is taken to return, since routines often end so.
    if (flow === "return" || !step.edges[0]?.path) step.exit = state;
    if (flow !== "return" && !step.edges[0]?.path && reader.banks.areSwitched) step.switched = "any";
    if (!condition || !reader.advance(path, line)) return step;
    if (since === undefined) step.next = path;
    else step.skipped = { path, since };
    return step;
  }

  /** It leaves out a routine that has a table of its own, since what leads there has no say in where it goes. */
  #straightFrom(entry: Path): ReturnType<typeof straightLines> {
    const { reader } = this;
    if (this.#straight.has(entry.romOffset)) return this.#straight.get(entry.romOffset);
    const straight = straightLines(reader, entry);
    const hasTable =
      straight?.jumps && findTable(reader, { trail: straight.lines, state: entry.state.blank() });
    this.#straight.set(entry.romOffset, hasTable ? undefined : straight);
    return hasTable ? undefined : straight;
  }

  /** Checks that the last few instructions settle a branch by themselves, and returns the offset of the first. */
  #certainSince({ trail, state }: Path, branch: Line): number | undefined {
    const { reader } = this;
    const condition = reader.cpu.conditionOf(branch) ?? {};
    let start = branch.romOffset;
    for (const [count, first] of trail.slice(-CONDITION_TRAIL).reverse().entries()) {
      const isReachedOtherwise =
        reader.findings.has(start, Mark.LABEL | Mark.ROUTINE) || branch.target === first.pc + first.length;
      if (first.romOffset + first.length !== start || isReachedOtherwise) return undefined;
      start = first.romOffset;
      const fresh = state.blank(NO_MEMORY);
      for (const line of trail.slice(-count - 1)) {
        const passed = reader.cpu.conditionOf(line);
        if (passed?.flag) fresh.flags[passed.flag] = !passed.isSet;
        else if (passed) fresh.forget();
        else reader.cpu.run(fresh, line);
      }
      if (holds(fresh, condition)) return start;
    }
    return undefined;
  }

  /** `state` is that after the call instruction, and `path.state` that before it. */
  #call(step: Step, path: Path, line: Line, state: State, destination: Value, isOptional: boolean): Step {
    const { reader } = this;
    const trail = reader.extend(path.trail, line);
    const entered = reader.pathTo(destination, line, state, trail);
    if (destination !== undefined) step.edges.push(this.#callEdge(destination, line, state));
    const isSystemCall = /^(svc|trap|brk|cop)/.test(line.mnemonic);
    if (line.target === undefined && !isSystemCall)
      step.computed = { trail, state, kind: "call", isResolved: destination !== undefined };
    const after = line.pc + line.length;
    const helper = entered && line.target !== undefined ? this.#helperKind(entered, line) : "none";
    const helped = entered && helper !== "none" ? this.#callHelper(step, entered, line, helper) : undefined;
    const summary = entered ? this.#summaryOf(entered) : UNKNOWN;
    if (!isOptional && (helped ? helped.address === undefined : !summary.returns)) return step;

    reader.cpu.afterCall(path.state);
    if (summary.mode) path.state.mode = { ...path.state.mode, ...summary.mode };
    const switched = isSystemCall ? [] : summary.switched;
    step.switched = switched === "any" ? switched : [...switched];
    const { banks } = path.state;
    // A routine in a switched window must leave its own bank there.
    const own = destination === undefined ? undefined : reader.banks.windowOf(destination);
    const isKept = (window: number) =>
      window === own || (step.switched !== "any" && !step.switched.includes(window));
    if (helped?.banks && !isOptional) path.state.banks = helped.banks;
    else if (banks.size > 0) path.state.banks = new Map([...banks].filter(([window]) => isKept(window)));
    const resumed = reader.pathTo(helped?.address ?? after, line, path.state);
    if (resumed && resumed.pc !== after) step.next = Object.assign(path, resumed);
    else if (reader.advance(path, line)) step.next = Object.assign(path, { trail: [] });
    // The entry of a table may be fetched by a small routine, as cc65's are.
    const leaf =
      entered && !isOptional && !helped && !reader.cpu.pointers ? this.#straightFrom(entered) : undefined;
    if (leaf && !leaf.jumps) path.trail = [...trail, ...leaf.lines];
    return step;
  }

  /** A routine knows nothing of its callers' registers, or its references would be those of the first caller. */
  #callEdge(address: number, from: Line, state: State): Edge {
    return { kind: "call", address, path: this.reader.pathTo(address, from, state.blank()) };
  }

  #helperKind(callee: Path, call: Line): HelperKind {
    const { reader } = this;
    const known = this.#helpers.get(callee.romOffset);
    if (known !== undefined) return known;
    const state = callee.state.blank();
    reader.run(state, call);
    const run = runHelper(reader, { ...callee, state, trail: [call] }, call);
    const table = run.jump && findTable(reader, run.jump);

    const returnsLater = run.resumption !== undefined && run.resumption.address !== call.pc + call.length;
    const isHelper = run.jump !== undefined || returnsLater || run.switchesBanks;
    // A routine with a table of its own is an ordinary one that starts with a switch.
    const kind = table ? (isInline(table, call) ? "inline" : "none") : isHelper ? "other" : "none";
    this.#helpers.set(callee.romOffset, kind);
    return kind;
  }

  /** Returns where the helper comes back to, which is nowhere after a table. Returns undefined if that is not known. */
  #callHelper(
    step: Step,
    callee: Path,
    call: Line,
    kind: HelperKind,
  ): { address: Value; banks?: State["banks"] } | undefined {
    const { reader } = this;
    const state = callee.state.clone();
    // An index that is a constant on this path would hide the rest of the table.
    if (kind === "inline") {
      const blank = state.blank();
      reader.run(blank, call);
      const { jump } = runHelper(reader, { ...callee, state: blank }, call);
      if (jump) step.computed = { ...jump, kind: "jump", isResolved: false };
      step.exit = state;
      return { address: undefined };
    }
    const { jump, resumption } = runHelper(reader, { ...callee, state }, call);
    if (!jump) return resumption && { address: resumption.address, banks: resumption.state.banks };
    const { trail, destination } = jump;
    step.computed = { ...jump, kind: "call", isResolved: destination !== undefined };
    if (destination !== undefined)
      step.edges.push(this.#callEdge(destination, trail.at(-1) as Line, jump.state));
    return resumption && { address: resumption.address };
  }

  #summaryOf(entry: Path): Summary {
    const { shortA, shortIndex, thumb } = entry.state.mode;
    const key =
      entry.romOffset * 9 +
      [shortA ?? thumb, shortIndex].reduce((sum, flag) => sum * 3 + Number(flag ?? 2), 0);
    const known = this.#summaries.get(key);
    if (known || this.#depth >= DEEPEST_SURVEY) return known ?? UNKNOWN;
    this.#summaries.set(key, IN_PROGRESS);
    this.#depth++;
    const mode = { ...entry.state.mode, dataBank: undefined, directPage: undefined };
    const summary = this.#summarise(this.reader.newPath(entry, mode));
    this.#depth--;
    this.#summaries.set(key, summary);
    return summary;
  }

  #summarise(entry: Path): Summary {
    const { reader } = this;
    const hasWidths = reader.findings.subject.modes === "widths";
    const summary: Summary = { returns: false, mode: undefined, switched: new Set() };
    const isWhole = this.survey(entry, MOST_SURVEYED, (_, step) => {
      if (!step || step.switched === "any") summary.switched = "any";
      else if (summary.switched !== "any") for (const window of step.switched) summary.switched.add(window);
      if (step?.exit && hasWidths && !summary.mode && !step.computed) {
        const { shortA, shortIndex, ...bases } = step.exit.mode;
        const set = Object.entries(bases).filter(([, value]) => value !== undefined);
        summary.mode = { shortA, shortIndex, ...Object.fromEntries(set) };
      }
      summary.returns ||= !step || step.exit !== undefined;
      // The rest of it matters only for the banks that it switches.
      const isEnough = summary.returns && (!hasWidths || summary.mode) && !reader.banks.areSwitched;
      return isEnough ? "stop" : undefined;
    });
    return isWhole ? summary : { ...summary, returns: true, switched: "any" };
  }

  /**
   * Visits the instructions of a routine, without entering the routines that it calls. `visit` gets no step for bytes
   * that cannot be read as code. It returns false if it was stopped, or if the routine has more than `most` lines.
   */
  survey(
    entry: Path,
    most: number,
    visit: (offset: number, step: Step | undefined) => "stop" | undefined,
    isEnd?: (offset: number) => boolean,
  ): boolean {
    const { reader } = this;
    const seen = new Set<number>();
    const pending = [entry];
    const labels = new Set<number>();
    const skipped = new Set<Skipped>();
    const nextPath = () => {
      for (const one of pending.length > 0 ? [] : skipped)
        if (isEnteredOtherwise(one, (offset) => labels.has(offset)) && skipped.delete(one))
          pending.push(one.path);
      return pending.pop();
    };
    for (let path = nextPath(); path; path = nextPath()) {
      for (let isStart = true; path && !seen.has(path.romOffset); ) {
        const offset: number = path.romOffset;
        if (seen.add(offset).size > most) return false;
        const isSound: boolean = !isStart || reader.isSoundBlock(path, path.state.mode);
        if (isSound && isEnd?.(offset)) break;
        const line: Line | undefined = isSound ? reader.next(path) : undefined;
        const step: Step | undefined = line && this.take(path, line);
        if (visit(offset, step)) return false;
        for (const edge of step?.edges ?? []) {
          if (edge.kind === "call" || !edge.path) continue;
          labels.add(edge.path.romOffset);
          pending.push(edge.path);
        }
        if (step?.skipped) skipped.add(step.skipped);
        isStart = line?.flow !== "next" || line.target !== undefined || line.mnemonic === "plp";
        path = step?.next;
      }
    }
    return true;
  }
}

function isInline({ start }: Table, call: Line): boolean {
  const distance = start - call.romOffset - call.length;
  return distance >= 0 && distance < INLINE_REACH;
}
