/** The two places where a console tool's op can run, and what it is given in each. */
import * as z from "zod";
import { type Answer, type Handler, type Op, opArguments, type Shape, type Tool } from "../calls/declare.ts";
import type { Files } from "../calls/files.ts";
import type { Actor } from "../library/actor.ts";
import type { Hire } from "../machine/jobs.ts";
import type { Machine, MachineStatus } from "../machine/machine.ts";
import type { CallControl } from "../machine/stepper.ts";
import type { OnScreen } from "../play/display.ts";
import type { Progress } from "../protocol/wire.ts";
import type { WorkshopAccess } from "../protocol/workshop.ts";
import type { Batch } from "../storage/database.ts";
import type { Run } from "../storage/records.ts";
import type { Timeline } from "../timeline/timeline.ts";

interface CallContext extends Actor {
  /** Commits with the call's result, or not at all. */
  batch: Batch;
  files: Files;
  /** A Worker for a job, until the call ends. */
  hire: Hire;
  /** The address of the page. */
  site: string;
}

export interface MachineContext extends CallContext {
  machine: Machine;
  timeline: Timeline;
  control: CallControl;
  /** For an op that `pins`: what the person who called it had on their screen. */
  seen?: OnScreen | undefined;
}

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

/** The room's machines, as one call of one session may use them. */
export interface SessionMachines {
  list(): MachineSummary[];
  /**
   * Boots a new run on the machine that the call names, the session's own, or a new one, and binds to it. A replay
   * takes the place of no game but another replay, unless the call names that machine.
   */
  start(run: Run, rom?: Uint8Array): Promise<{ machine: string; frame: number; notes: string[] }>;
  /** Makes the next `start` or `revise` on the machine's core quicker. */
  prepare(machine: string): void;
  /** Runs an op on the machine that `start` has just booted, before the call commits. */
  callStarted(tool: string, op: string, args: Record<string, unknown>): Promise<Answer>;
  /** Boots a new run in place of the addressed machine's, whoever's that is, and replays its journal to where it stood. */
  revise(
    run: Run,
    rom: Uint8Array,
    options: { screenshot: boolean; timeBudget?: number | undefined },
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

export interface RoomContext extends CallContext {
  machines: SessionMachines;
  signal: AbortSignal;
  progress(progress: Progress): void;
  /** Another call as the same caller, with a commit of its own. Only for an op that itself changes nothing. */
  call(tool: string, args: Record<string, unknown>): Promise<Answer>;
  /** For such an op too: a part of it that `changes` things, and so holds the library and `machine` while it runs. */
  change<Result extends Answer>(
    part: (context: RoomContext) => Promise<Result>,
    machine: string | undefined,
  ): Promise<Result>;
  /** Only where the caller may build or watch. */
  workshop: WorkshopAccess | undefined;
  /** The watch that made the call. */
  watch: string | undefined;
}

export type ConsoleOp = { role: "agent" | "owner" } & (
  | /** One that `blocks` its Worker can be interrupted only by ending that. One that `pins` is given `seen`. */
  (Op<MachineContext> & { on: "machine"; blocks?: true; pins?: true })
  | (Op<RoomContext> & { on: "room"; changes: boolean })
);

export type ConsoleTool = Tool<ConsoleOp>;

export const machineName = z
  .string()
  .regex(/^[\w.-]{1,40}$/, "A machine's name is up to 40 letters, digits, dots, dashes or underscores");

const everyOp = { machine: machineName.optional() };

/** Runs in the machine's Worker, after the calls before it. */
export function machineOp<S extends Shape>(
  shape: S,
  run: Handler<MachineContext, S>,
  traits: { blocks?: true; pins?: true } = {},
): ConsoleOp {
  return { ...traits, on: "machine", role: "agent", args: opArguments({ ...shape, ...everyOp }), run };
}

/** Runs in the tab. One that `changes` the library or the set of machines waits for others that do. */
export function roomOp<S extends Shape>(
  { changes, role = "agent" }: { changes: boolean; role?: ConsoleOp["role"] },
  shape: S,
  run: Handler<RoomContext, S>,
): ConsoleOp {
  return { on: "room", role, changes, args: opArguments({ ...shape, ...everyOp }), run };
}
