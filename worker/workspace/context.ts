import type { Answer } from "../base/calls/declare.ts";
import type { BuilderAccess } from "../base/protocol/builder.ts";
import type { Progress } from "../base/protocol/wire.ts";
import type { CallContext } from "../engine/calls/context.ts";
import type { MachineStatus } from "../engine/machine/machine.ts";
import type { Run } from "../engine/storage/records.ts";
import type { BuildSymbols } from "../features/rebuilds/carry-events.ts";

export type Started = Pick<MachineStatus, "frame" | "replayCheck"> & { machine: string; notes: string[] };

export interface MachineSummary {
  machine: string;
  title: string;
  platform: string;
  game: string;
  run: string;
  sha1: string;
  frame: number;
  state: "running" | "paused" | "parked";
  owner: "you" | "the person" | "another session";
  /** Whether this session's calls go to it when they name no machine. */
  bound: boolean;
}

/** The workspace's machines, as one call of one session may use them. */
export interface SessionMachines {
  list(): MachineSummary[];
  /**
   * Boots a new run on the machine that the call names, the session's own, or a new one, and binds to it. A replay
   * takes the place of no game but another replay, unless the call names that machine.
   */
  start(run: Run, rom?: Uint8Array): Promise<Started>;
  /** Makes the next `start` or `revise` on the machine's core quicker. */
  prepare(machine: string): void;
  /** Runs an op on the machine that `start` has just booted, before the call commits. */
  callStarted(tool: string, op: string, args: Record<string, unknown>): Promise<Answer>;
  /**
   * Boots a new run in place of the addressed machine's, whoever owns it, and replays the journal to the same position.
   * The replay waits for `symbolsStored`, because writes and breakpoints must be found in the new build first.
   */
  revise(
    run: Run,
    rom: Uint8Array,
    options: { screenshot: boolean; timeBudget?: number },
    symbolsStored: Promise<BuildSymbols>,
  ): Promise<Answer & { machine: string; frame: number; notes: string[] }>;
  fork(name: string | undefined): Promise<{ machine: string; from: string; frame: number }>;
  /** Waits for the addressed machine's status to pass `test`, for `ms` at most. */
  until(test: (status: MachineStatus) => boolean, ms: number): Promise<{ machine: string; ended: boolean }>;
  unload(): Promise<{ machine: string; frame: number }>;
  /** Parks the machines of some runs until the call ends, so that it can change what their Workers have read. */
  suspend(isAffected: (run: Run) => boolean): Promise<void>;
  /** Stores a run under another game or title. Its machine must be suspended. */
  reassign(run: Run): void;
}

export interface WorkspaceContext extends CallContext {
  machines: SessionMachines;
  signal: AbortSignal;
  progress(progress: Progress): void;
  /** Makes another call as the same caller, which commits by itself. Only an op with `changes: false` may use this. */
  call(tool: string, args: Record<string, unknown>): Promise<Answer>;
  /** Runs the part of such an op that does change things, with the library and `machine` locked meanwhile. */
  change<Result extends Answer>(
    part: (context: WorkspaceContext) => Promise<Result>,
    machine: string | undefined,
  ): Promise<Result>;
  /** This is undefined if the caller may not build or watch. */
  builder: BuilderAccess | undefined;
  /** The id of the watch that made the call, if one did. */
  watch: string | undefined;
}
