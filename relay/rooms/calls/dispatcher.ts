import { nanoid } from "nanoid";
import { keepNewest } from "../../../worker/base/bounded-map.ts";
import type { FileAccess } from "../../../worker/base/calls/files.ts";
import { failure } from "../../../worker/base/calls/outcome.ts";
import { unknownName } from "../../../worker/base/errors.ts";
import type { Catalog } from "../../../worker/base/protocol/catalog.ts";
import type { Outcome } from "../../../worker/base/protocol/wire.ts";
import type { Caller, CallHooks } from "../call.ts";
import type { Privileges, Room } from "../room.ts";
import { ConsoleCalls } from "../sessions/console-calls.ts";
import { MameCalls } from "../sessions/mame-calls.ts";
import type { CallRequest } from "../sessions/request.ts";
import type { CallLog } from "./log.ts";
import { UsedKeys } from "./used-keys.ts";

const MAX_SESSIONS = 10_000;

interface Subprocess {
  has(tool: string): boolean;
  call(request: CallRequest, hooks: CallHooks): Promise<Outcome>;
  endSession(session: string): Promise<void>;
}

export interface DispatcherOptions {
  catalog: Catalog;
  room: Room;
  log?: CallLog | undefined;
  idleMs: number;
  /** The tools that run in the relay. A shared room has none. */
  subprocess?: Subprocess | undefined;
  /** The owner's files, with relative paths resolved in a directory. */
  filesIn?(directory: string | undefined): FileAccess;
  /** Compilers and watches, for the owner. A shared room has none. */
  builderFor?(caller: Caller): NonNullable<Privileges["builder"]>;
}

/** Scopes an idempotency key to its caller, so that two callers can use the same key. */
function idOf({ key, caller, sender }: CallRequest): string | undefined {
  return key === undefined ? undefined : `${caller.token ?? ""}${sender?.group.key ?? caller.session} ${key}`;
}

/** Takes a call, however it arrived, to where its tool runs. */
export class Dispatcher {
  readonly catalog: Catalog;
  readonly room: Room;
  /** Tabs connect here, and not to the room itself. */
  readonly consoles: ConsoleCalls;
  readonly #mame: MameCalls;
  readonly #keys = new UsedKeys();
  /** When each session last called, the least recent first. Only `/healthz` depends on it. */
  readonly #lastSeen = new Map<string, number>();

  constructor(private readonly options: DispatcherOptions) {
    this.catalog = options.catalog;
    this.room = options.room;
    this.consoles = new ConsoleCalls(this.room);
    this.#mame = new MameCalls(this.consoles.clients);
  }

  get sessions(): number {
    return [...this.#lastSeen.values()].filter((at) => Date.now() - at < this.options.idleMs).length;
  }

  /** Routes a call. A failure is returned as the outcome, so this never rejects. */
  async call(request: CallRequest, hooks: CallHooks): Promise<Outcome> {
    const started = performance.now();
    this.#see(request.caller.session);
    const runsHere = this.options.subprocess?.has(request.tool) ?? false;
    const outcome = await this.#keys
      .guard(idOf(request), request, () => this.#route(request, hooks), runsHere)
      .catch(failure);
    this.options.log?.add(request, outcome, performance.now() - started);
    return outcome;
  }

  settled(): Promise<unknown> {
    return this.room.settled();
  }

  openSession({ session, token }: Caller, client: string): void {
    this.#see(session);
    this.room.openSession(session, client, token);
    this.consoles.history.open({ session, token });
  }

  async endSession({ session, token }: Caller): Promise<void> {
    this.#lastSeen.delete(session);
    await Promise.all([this.room.endSession(session, token), this.options.subprocess?.endSession(session)]);
  }

  async #route(request: CallRequest, hooks: CallHooks): Promise<Outcome> {
    const { tool, args, caller, sender, key, watch } = request;
    const { subprocess, builderFor } = this.options;
    const { tools } = this.catalog;
    if (caller.role === "owner" && subprocess?.has(tool)) {
      const run = (assigned: CallRequest) => subprocess.call(assigned, hooks);
      const described = tools.find(({ name }) => name === tool);
      const isLive = described?.category === "live";
      // A one-shot tool that is given no system takes that of the caller's live MAME.
      const mayInherit = "system" in (described?.inputSchema.properties ?? {}) && !args.system;
      return sender && (isLive || mayInherit) ? this.#mame.call(request, sender, run, isLive) : run(request);
    }
    if (!tools.some(({ name }) => name === tool))
      throw unknownName(
        "tool",
        tool,
        tools.map(({ name }) => name),
        404,
      );
    const { session, role, directory, token } = caller;
    const call = {
      id: idOf(request) ?? nanoid(),
      resend: key !== undefined,
      tool,
      args,
      session,
      role,
      token,
      watch,
    };
    return this.consoles.call(call, sender, {
      ...hooks,
      files: role === "owner" ? this.options.filesIn?.(directory) : undefined,
      builder:
        role === "owner" && builderFor
          ? (asked, signal) =>
              builderFor({ ...caller, session: this.consoles.sessionOf(call) })(asked, signal)
          : undefined,
    });
  }

  #see(session: string): void {
    this.#lastSeen.delete(session);
    this.#lastSeen.set(session, Date.now());
    keepNewest(this.#lastSeen, MAX_SESSIONS);
  }
}
