/** Keeps the machine's breakpoints in step with the editor's. Those that others set are left alone. */
import type { DebugProtocol } from "@vscode/debugprotocol";
import { messageOf } from "../../../worker/base/errors.ts";
import type { Hit, RemoteMachine } from "./remote-machine.ts";
import type { Sources } from "./sources.ts";

export type StopReason = "breakpoint" | `${"function" | "instruction" | "data"} breakpoint`;

/** Each is the arguments of `breakpoint` `add`. Watching both reads and writes takes two. */
type Additions = Record<string, unknown>[];

interface Wanted {
  id: number;
  reason: StopReason;
  additions: Additions;
  /** The editor's path, for a breakpoint on a line. */
  path?: string | undefined;
  /** The ids that the machine gave. */
  added: number[];
}

interface Added {
  id: number;
  source?: string;
  address?: string;
}

export class EditorBreakpoints {
  /** The editor sends all the breakpoints of one file, or of one kind, at a time. */
  readonly #groups = new Map<string, Wanted[]>();
  #lastId = 0;

  constructor(
    private readonly remote: RemoteMachine,
    private readonly sources: Sources,
  ) {}

  setLines({ source, breakpoints = [] }: DebugProtocol.SetBreakpointsArguments) {
    const additions = breakpoints.map(({ line, condition, logMessage }) => [
      {
        on: "pc",
        address: this.sources.addressOf(source, line),
        condition: condition || undefined,
        log: logMessage || undefined,
      },
    ]);
    const path = source.sourceReference ? undefined : source.path;
    return this.#set(`file ${this.sources.fileOf(source)}`, "breakpoint", additions, path);
  }

  setFunctions({ breakpoints }: DebugProtocol.SetFunctionBreakpointsArguments) {
    const additions = breakpoints.map(({ name, condition }) => [
      { on: "pc", address: name, condition: condition || undefined },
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

  /** The editor moves its breakpoints as the source is edited, so after a new build its lines are the right ones. */
  async setAgain(): Promise<DebugProtocol.Breakpoint[]> {
    await this.removeAll();
    const results = [];
    for (const wanted of this.#all) results.push(await this.#add(wanted));
    return results;
  }

  async removeAll(): Promise<void> {
    await this.#remove(this.#all.flatMap(({ added }) => added.splice(0)));
  }

  get #all(): Wanted[] {
    return [...this.#groups.values()].flat();
  }

  async #set(group: string, reason: StopReason, additions: Additions[], path?: string) {
    const before = this.#groups.get(group) ?? [];
    const wanted = additions.map(
      (each): Wanted => ({ id: ++this.#lastId, reason, additions: each, path, added: [] }),
    );
    this.#groups.set(group, wanted);
    // One that is added again keeps its id, so a running game is never without it.
    const breakpoints = [];
    for (const each of wanted) breakpoints.push(await this.#add(each));
    const kept = new Set(this.#all.flatMap(({ added }) => added));
    await this.#remove(before.flatMap(({ added }) => added).filter((id) => !kept.has(id)));
    return { breakpoints };
  }

  async #add(wanted: Wanted): Promise<DebugProtocol.Breakpoint> {
    const { id, path } = wanted;
    try {
      let added: Added | undefined;
      for (const addition of wanted.additions) {
        added = await this.remote.call<Added>("breakpoint", { op: "add", ...addition });
        wanted.added.push(added.id);
      }
      if (path && added?.source) this.sources.paths.set(added.source.replace(/:\d+$/, ""), path);
      return { id, verified: true, ...this.sources.locate(added?.source) };
    } catch (error) {
      return { id, verified: false, reason: "failed", message: messageOf(error) };
    }
  }

  async #remove(ids: number[]): Promise<void> {
    const { breakpoints } = await this.remote.call<{ breakpoints: Added[] }>("breakpoint", { op: "list" });
    // A person or an agent may have removed one already.
    for (const { id } of breakpoints)
      if (ids.includes(id)) await this.remote.call("breakpoint", { op: "remove", id });
  }
}
