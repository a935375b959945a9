import { nanoid } from "nanoid";
import { unknownName } from "../../worker/calls/errors.ts";
import type { FileAccess } from "../../worker/calls/files.ts";
import { failure } from "../../worker/calls/outcome.ts";
import type { Catalog } from "../../worker/protocol/catalog.ts";
import type { Outcome, Progress } from "../../worker/protocol/wire.ts";
import type { Privileges, TabRoom } from "../rooms/tab-room.ts";
import type { Caller } from "./identity.ts";
import type { CallLog } from "./log.ts";

const MAX_SESSIONS = 10_000;

export interface CallRequest {
  tool: string;
  args: Record<string, unknown>;
  caller: Caller;
  /** The caller's own id for the call, if it may send it again. */
  key?: string | undefined;
  /** The watch that makes the call. */
  watch?: string | undefined;
}

export interface CallHooks {
  signal?: AbortSignal;
  progress?: ((progress: Progress) => void) | undefined;
}

export interface Subprocess {
  has(tool: string): boolean;
  call(request: CallRequest, hooks: CallHooks): Promise<Outcome>;
  endSession(session: string): Promise<void>;
}

export interface DispatcherOptions {
  catalog: Catalog;
  room: TabRoom;
  log?: CallLog | undefined;
  idleMs: number;
  /** The tools that run in the relay. A shared room has none. */
  subprocess?: Subprocess | undefined;
  /** The owner's files, with relative paths resolved in a directory. */
  filesIn?(directory: string | undefined): FileAccess;
  /** Compilers and watches, for the owner. A shared room has none. */
  workshopFor?(caller: Caller): Privileges["workshop"];
}

/** Takes a call, however it arrived, to where its tool runs. */
export class Dispatcher {
  readonly catalog: Catalog;
  readonly room: TabRoom;
  /** When each session last called, the least recent first. Only `/healthz` depends on it. */
  readonly #lastSeen = new Map<string, number>();

  constructor(private readonly options: DispatcherOptions) {
    this.catalog = options.catalog;
    this.room = options.room;
  }

  get sessions(): number {
    return [...this.#lastSeen.values()].filter((at) => Date.now() - at < this.options.idleMs).length;
  }

  /** Never rejects. */
  async call(request: CallRequest, hooks: CallHooks): Promise<Outcome> {
    const started = performance.now();
    this.#see(request.caller.session);
    const outcome = await this.#route(request, hooks).catch(failure);
    this.options.log?.add(request, outcome, performance.now() - started);
    return outcome;
  }

  settled(): Promise<unknown> {
    return this.room.settled();
  }

  openSession({ session, token }: Caller, client: string): void {
    this.#see(session);
    this.room.openSession(session, client, token);
  }

  async endSession({ session, token }: Caller): Promise<void> {
    this.#lastSeen.delete(session);
    await Promise.all([this.room.endSession(session, token), this.options.subprocess?.endSession(session)]);
  }

  async #route(request: CallRequest, hooks: CallHooks): Promise<Outcome> {
    const { tool, args, caller, key, watch } = request;
    const { subprocess } = this.options;
    if (caller.role === "owner" && subprocess?.has(tool)) return subprocess.call(request, hooks);
    const { tools } = this.catalog;
    if (!tools.some(({ name }) => name === tool))
      throw unknownName(
        "tool",
        tool,
        tools.map(({ name }) => name),
        404,
      );
    const { session, role, directory, token } = caller;
    const call = {
      id: key === undefined ? nanoid() : `${token ?? ""}${session} ${key}`,
      resend: key !== undefined,
      tool,
      args,
      session,
      role,
      token,
      watch,
    };
    return this.room.call(call, {
      ...hooks,
      files: role === "owner" ? this.options.filesIn?.(directory) : undefined,
      workshop: role === "owner" ? this.options.workshopFor?.(caller) : undefined,
    });
  }

  #see(session: string): void {
    this.#lastSeen.delete(session);
    this.#lastSeen.set(session, Date.now());
    if (this.#lastSeen.size > MAX_SESSIONS)
      this.#lastSeen.delete(this.#lastSeen.keys().next().value as string);
  }
}
