/** Keeps the machine's breakpoints in step with the editor's. Those that others set are left alone. */
import type { DebugProtocol } from "@vscode/debugprotocol";
import { CallError, messageOf } from "../../../worker/base/errors.ts";
import { splitFileAndLine } from "../../../worker/base/protocol/code-location.ts";
import type { Hit, RemoteMachine } from "./remote-machine.ts";
import { linesOnDisk, type Sources, sameLineIn } from "./sources.ts";

export type StopReason = "breakpoint" | `${"function" | "instruction" | "data"} breakpoint`;

/** Each is the arguments of `breakpoint` `add`. Watching both reads and writes takes two. */
type Additions = Record<string, unknown>[];

/** The file may have been edited since the build, or be edited before the next, so its text is kept with the number. */
interface EditorLine {
  file: string;
  path: string | undefined;
  number: number;
  text: string[] | undefined;
}

interface Wanted {
  id: number;
  reason: StopReason;
  additions: Additions;
  line?: EditorLine | undefined;
  /** The ids that the machine gave. */
  added: number[];
}

interface Added {
  id: number;
  source?: string;
}

export class EditorBreakpoints {
  /** The editor sends all the breakpoints of one file, or of one kind, at a time. */
  readonly #groups = new Map<string, Wanted[]>();
  #lastId = 0;

  constructor(
    private readonly remote: RemoteMachine,
    private readonly sources: Sources,
  ) {}

  async setLines({ source, breakpoints = [] }: DebugProtocol.SetBreakpointsArguments) {
    const { sources } = this;
    const [file, path] = [sources.fileOf(source), source.sourceReference ? undefined : source.path];
    const text = await linesOnDisk(path);
    const additions = breakpoints.map(({ condition, logMessage }) => [
      { condition: condition || undefined, log: logMessage || undefined },
    ]);
    const lines = breakpoints.map(({ line }) => ({ file, path, text, number: line + 1 - sources.firstLine }));
    return this.#set(`file ${file}`, "breakpoint", additions, lines);
  }

  setFunctions({ breakpoints }: DebugProtocol.SetFunctionBreakpointsArguments) {
    const additions = breakpoints.map(({ name, condition }) => [
      { address: name, condition: condition || undefined },
    ]);
    return this.#set("functions", "function breakpoint", additions);
  }

  setInstructions({ breakpoints }: DebugProtocol.SetInstructionBreakpointsArguments) {
    const additions = breakpoints.map(({ instructionReference, offset = 0, condition }) => [
      { on: "pc", address: Number(instructionReference) + offset, condition: condition || undefined },
    ]);
    return this.#set("instructions", "instruction breakpoint", additions);
  }

  setData({ breakpoints }: DebugProtocol.SetDataBreakpointsArguments) {
    const additions = breakpoints.map(({ dataId, accessType = "write", condition }) => {
      const { address, length } = JSON.parse(dataId);
      const directions = accessType === "readWrite" ? ["read", "write"] : [accessType];
      return directions.map((on) => ({ on, address, length, condition: condition || undefined }));
    });
    return this.#set("data", "data breakpoint", additions);
  }

  /** Says which of the editor's breakpoints a hit stands for. */
  explain({ breakpoint, also = [] }: Hit): { reason: StopReason; hitBreakpointIds: number[] } {
    const hit = this.#all.filter(({ added }) => [breakpoint, ...also].some((id) => added.includes(id)));
    return { reason: hit[0]?.reason ?? "breakpoint", hitBreakpointIds: hit.map((wanted) => wanted.id) };
  }

  /** A new build may have the lines and names that the last one lacked. */
  setAgain(): Promise<DebugProtocol.Breakpoint[]> {
    return this.#replace(
      this.#all.flatMap(({ added }) => added.splice(0)),
      this.#all,
    );
  }

  async removeAll(): Promise<void> {
    await this.#remove(this.#all.flatMap(({ added }) => added.splice(0)));
  }

  get #all(): Wanted[] {
    return [...this.#groups.values()].flat();
  }

  async #set(group: string, reason: StopReason, additions: Additions[], lines: EditorLine[] = []) {
    const before = this.#groups.get(group)?.flatMap(({ added }) => added) ?? [];
    const wanted = additions.map(
      (each, at): Wanted => ({ id: ++this.#lastId, reason, additions: each, line: lines[at], added: [] }),
    );
    this.#groups.set(group, wanted);
    return { breakpoints: await this.#replace(before, wanted) };
  }

  /** One that is added again keeps its id, so a running game is never without it. */
  async #replace(before: number[], wanted: Wanted[]): Promise<DebugProtocol.Breakpoint[]> {
    const results: DebugProtocol.Breakpoint[] = [];
    for (const each of wanted) {
      const result = await (each.line
        ? this.#addAtLine(each, each.line)
        : this.#add(each).then((source) => this.sources.locate(source))
      )
        .then((place) => ({ verified: true, ...place }))
        .catch((error) => ({ verified: false, reason: "failed" as const, message: messageOf(error) }));
      results.push({ id: each.id, ...result });
    }
    const kept = new Set(this.#all.flatMap(({ added }) => added));
    await this.#remove(before.filter((id) => !kept.has(id)));
    return results;
  }

  /** Returns the line at which the machine stops. */
  async #add(wanted: Wanted, more = {}): Promise<string | undefined> {
    let added: Added | undefined;
    for (const addition of wanted.additions) {
      added = await this.remote.call<Added>("breakpoint", { op: "add", ...addition, ...more });
      wanted.added.push(added.id);
    }
    return added?.source;
  }

  async #addAtLine(wanted: Wanted, { file, path, number, text }: EditorLine) {
    const { sources } = this;
    const built = await sources.builtLines(file).catch(() => undefined);
    const inBuild = sameLineIn(built, text, number);
    if (inBuild === undefined) throw new CallError("The game was built without this line. Build it again.");
    const stop = splitFileAndLine(await this.#add(wanted, { address: `${file}:${inBuild}` }));
    if (!stop) return undefined;
    if (path) sources.paths.set(stop.file, path);
    return sources.locate(`${stop.file}:${sameLineIn(await linesOnDisk(path), built, stop.line) ?? number}`);
  }

  async #remove(ids: number[]): Promise<void> {
    const { breakpoints } = await this.remote.call<{ breakpoints: Added[] }>("breakpoint", { op: "list" });
    // A person or an agent may have removed one already.
    for (const { id } of breakpoints)
      if (ids.includes(id)) await this.remote.call("breakpoint", { op: "remove", id });
  }
}
