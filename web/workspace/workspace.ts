import { signal as state } from "@preact/signals";
import { nanoid } from "nanoid";
import type { ParsedCall, ResultOf } from "../../worker/base/calls/declare.ts";
import { Files } from "../../worker/base/calls/files.ts";
import { answerOf, failure, success } from "../../worker/base/calls/outcome.ts";
import { CallError } from "../../worker/base/errors.ts";
import { type Call, type Outcome, PERSON_SESSION } from "../../worker/base/protocol/wire.ts";
import { KeyedQueue, Queue } from "../../worker/base/queue.ts";
import { cancelled } from "../../worker/engine/emulator/stepper.ts";
import { JobWorkers } from "../../worker/engine/machine/jobs.ts";
import { WorkerLost } from "../../worker/engine/machine/watched-worker.ts";
import type { OnScreen } from "../../worker/engine/play/display.ts";
import { Batch } from "../../worker/engine/storage/database.ts";
import { heads, receipts } from "../../worker/engine/storage/records.ts";
import { type Overflow, trimLibrary } from "../../worker/engine/storage/trim.ts";
import type { ConsoleOp } from "../../worker/tools/ops.ts";
import type { WorkspaceContext } from "../../worker/workspace/context.ts";
import { migrateLibrary } from "../../worker/workspace/library/migrate.ts";
import { endWatchesOf } from "../../worker/workspace/projects.ts";
import type { Caller, MachineHandle } from "./machine-handle.ts";
import { MachineRegistry } from "./machine-registry.ts";
import { ReceiptPruner } from "./receipts.ts";
import { CallMachines } from "./session-machines.ts";
import { JOB_HOLDER, WorkerPool, type WorkerPoolOptions } from "./worker-pool.ts";

interface QueuedCall extends ParsedCall<ConsoleOp> {
  call: Call;
  caller: Caller;
  machine: string | undefined;
  arrivedAt: number;
  signal: AbortSignal;
  /** Hashes the call that came in, which its parts share. Only a receipt needs that, and arguments can be large. */
  fingerprint(): string;
  seen?: Promise<OnScreen | undefined> | undefined;
}

/** One tab's machines and library, and the one way in for calls, whether an agent's or the page's own. */
export class Workspace {
  /** Counts changes to the library, so that its views know when to read it again. */
  readonly changes = state(0);
  readonly #inFlight = new Map<string, { call: Call; outcome: Promise<Outcome>; abort: AbortController }>();
  /** Each session's latest call that changes the set of machines. The session's later calls wait for it. */
  readonly #gates = new Map<string, Promise<unknown>>();
  readonly #machineQueues = new KeyedQueue();
  readonly #libraryQueue = new Queue();
  readonly #pruner = new ReceiptPruner();

  #tools: Promise<typeof import("../../worker/tools/checked-call.ts")> | undefined;

  static async open(options: WorkerPoolOptions & { site: string }): Promise<Workspace> {
    await migrateLibrary();
    const pool = new WorkerPool(options);
    return new Workspace(pool, await MachineRegistry.open(pool), options.site);
  }

  private constructor(
    readonly pool: WorkerPool,
    readonly registry: MachineRegistry,
    private readonly site: string,
  ) {}

  /** Runs a call. A failure is returned as the outcome, so this never rejects. */
  call(call: Call, caller: Caller): Promise<Outcome> {
    const known = this.#inFlight.get(call.id);
    if (known) return this.#repeat(call, known).catch(failure);
    const abort = new AbortController();
    const outcome = this.#admit(call, caller, abort.signal)
      .catch(failure)
      .finally(() => this.#inFlight.delete(call.id));
    this.#inFlight.set(call.id, { call, outcome, abort });
    return outcome;
  }

  cancel(id: string): void {
    this.#inFlight.get(id)?.abort.abort();
  }

  /** Ends the machines that a session loaded, and lets go of its buttons on others. Their runs stay in the library. */
  async endSession(session: string): Promise<void> {
    await this.#gates.get(session);
    await endWatchesOf(session);
    const { registry } = this;
    for (const { name } of registry.handles.value.filter(({ record }) => record.owner === session)) {
      await this.#exclusively(name, async () => {
        const handle = registry.named(name);
        if (handle?.record.owner !== session) return;
        await handle.park();
        await Batch.of((batch) => registry.remove(batch, handle));
      });
    }
    await Batch.of((batch) => registry.unbind(batch, session));
    await this.releaseButtonsOf((other) => other === session);
  }

  /** Releases the buttons that those sessions hold, once their calls have ended. */
  async releaseButtonsOf(hasEnded: (session: string) => boolean): Promise<void> {
    const calls = [...this.#inFlight.values()].filter(({ call }) => hasEnded(call.session));
    await Promise.all(calls.map(({ outcome }) => outcome));
    // A machine that cannot wake says why at its next call.
    await Promise.allSettled(this.registry.handles.peek().map((handle) => handle.releaseButtonsOf(hasEnded)));
  }

  /** Resolves after the calls that are now queued on the machine. */
  afterCallsOn(machine: string): Promise<void> {
    return this.#machineQueues.run(machine, () => {});
  }

  /** Keeps journals within their share of storage, and lets go of what has been in the bin for long enough. */
  trim(budget: number): Promise<Overflow | undefined> {
    return this.#libraryQueue.run(() => trimLibrary(budget));
  }

  async close(): Promise<void> {
    for (const { abort } of this.#inFlight.values()) abort.abort();
    await Promise.all(this.registry.handles.value.map((handle) => handle.park()));
    this.pool.close();
  }

  /** Every call waits on the same promise, so they keep their order. */
  #loadTools(): Promise<typeof import("../../worker/tools/checked-call.ts")> {
    this.#tools ??= import("../../worker/tools/checked-call.ts");
    return this.#tools;
  }

  async #repeat(call: Call, first: { call: Call; outcome: Promise<Outcome> }): Promise<Outcome> {
    const { fingerprintOf, requireSameCall } = await this.#loadTools();
    requireSameCall(fingerprintOf(first.call), fingerprintOf(call));
    return first.outcome;
  }

  async #admit(call: Call, caller: Caller, signal: AbortSignal, partOf?: QueuedCall): Promise<Outcome> {
    const { checkCall, fingerprintOf } = await this.#loadTools();
    const parsed = checkCall(call);
    const { op, opName, args } = parsed;
    if (op.role === "owner" && call.role !== "owner") {
      throw new CallError(
        `${call.tool} op "${opName}" is for the tab's owner, and cannot be called through a link.`,
        403,
      );
    }
    const machine = args.machine as string | undefined;
    let fingerprint: string | undefined;
    const queued = {
      ...parsed,
      call,
      caller,
      signal,
      machine,
      arrivedAt: performance.now(),
      fingerprint: partOf?.fingerprint ?? (() => (fingerprint ??= fingerprintOf(call))),
      seen: "pins" in op ? this.#seenBy(call, caller, machine) : undefined,
    };
    const outcome = Promise.resolve(this.#gates.get(call.session)).then(() => this.#dispatch(queued));
    if (op.on === "workspace" && op.changes) {
      const gate: Promise<unknown> = outcome
        .catch(() => {})
        .then(() => this.#gates.get(call.session) === gate && this.#gates.delete(call.session));
      this.#gates.set(call.session, gate);
    }
    return outcome;
  }

  /**
   * Asks what is on the screen at once, because the call may have to wait while an agent's call moves the machine on.
   */
  async #seenBy({ session }: Call, { seen }: Caller, machine?: string): Promise<OnScreen | undefined> {
    const handle = this.registry.addressed(session, machine);
    if (session !== PERSON_SESSION || !handle?.agentCalls.peek()) return seen;
    return handle.use((service) => service.onScreen()).catch(() => undefined);
  }

  #dispatch(queued: QueuedCall): Promise<Outcome> {
    const { op, call, machine, signal } = queued;
    const name = this.registry.addressed(call.session, machine)?.name ?? machine;
    const run = async () => {
      const stored = call.resend ? await receipts.get(call.id) : undefined;
      if (stored) return (await this.#loadTools()).storedOutcome(stored, queued.fingerprint());
      if (signal.aborted) throw cancelled();
      return op.on === "workspace"
        ? this.#runHere(queued, op)
        : this.#runOnMachine(queued, this.registry.require(call.session, name));
    };
    if (op.on === "machine") return this.#machineQueues.run(name ?? "", run);
    return op.changes ? this.#exclusively(name, run) : run();
  }

  /** Waits for the machine before the library, so that a long call on the machine does not block the library. */
  #exclusively<Result>(machine: string | undefined, task: () => Promise<Result>): Promise<Result> {
    return this.#machineQueues.run(machine ?? "", () => this.#libraryQueue.run(task));
  }

  async #runHere(queued: QueuedCall, op: ConsoleOp & { on: "workspace" }): Promise<Outcome> {
    const { call, caller, args, machine, signal } = queued;
    const batch = new Batch();
    const machines = new CallMachines(
      this,
      batch,
      call,
      machine,
      signal,
      async (handle, tool, opName, args, session = call.session) =>
        answerOf(
          await this.#runOnMachine(
            { ...queued, call: { ...call, id: nanoid(), tool, session }, opName, args, machine: handle.name },
            handle,
          ),
        ),
    );
    const { session } = call;
    const jobWorkers = new JobWorkers(() => this.pool.acquire(JOB_HOLDER));
    const progress = caller.progress ?? (() => {});
    // Nested calls derive their ids from this call's, so that a resend finds their stored results too.
    let nestedCalls = 0;
    const nested = async (tool: string, args: Record<string, unknown>) =>
      answerOf(
        await this.#admit({ ...call, id: `${call.id} ${++nestedCalls}`, tool, args }, caller, signal, queued),
      );
    const change: WorkspaceContext["change"] = async (run, machine) => {
      const part = { ...call, id: `${call.id} ${++nestedCalls}` };
      const changing = { ...op, changes: true, run };
      const outcome = await this.#dispatch({ ...queued, call: part, machine, op: changing });
      return answerOf(outcome) as ResultOf<typeof run>;
    };
    try {
      const playing = op.changes ? this.registry.addressed(call.session, machine) : undefined;
      // A running machine commits first, because this call may start another machine from its battery save.
      if (playing?.isRunning) await playing.use((service) => service.commit());
      const outcome = success(
        await op.run(
          {
            batch,
            files: new Files(caller.file, { tool: call.tool, op: queued.opName, args }),
            machines,
            session,
            role: call.role,
            call: nested,
            change,
            builder: caller.builder,
            watch: call.watch,
            startJob: jobWorkers.startJob,
            site: this.site,
            signal,
            progress,
          },
          args,
        ),
      );
      if (signal.aborted) throw cancelled();
      if (!batch.isEmpty && call.session !== PERSON_SESSION) {
        receipts.put(batch, [call.id], { outcome, at: Date.now(), fingerprint: queued.fingerprint() });
        batch.onCommit(() => this.#pruner.count());
      }
      await batch.commit();
      if (!batch.isEmpty) this.changes.value++;
      return outcome;
    } catch (error) {
      await machines.abandon();
      throw error;
    } finally {
      jobWorkers.endAll();
    }
  }

  async #runOnMachine(
    { call, caller, op, opName, args, machine, arrivedAt, signal, fingerprint, seen }: QueuedCall,
    handle: MachineHandle,
  ): Promise<Outcome> {
    const { id, tool, session, role } = call;
    if (machine === undefined && !this.registry.boundTo(session))
      await Batch.of((batch) => this.registry.bind(batch, session, handle.name));
    signal.addEventListener("abort", () => handle.cancel(id));
    try {
      const settled = await handle.call(
        {
          id,
          session,
          role,
          tool,
          op: opName,
          args,
          waitedMs: performance.now() - arrivedAt,
          symbolsRevision: this.changes.peek(),
          site: this.site,
          fingerprint: session === PERSON_SESSION ? undefined : fingerprint(),
          seen: seen && (await seen),
        },
        caller,
        "blocks" in op,
      );
      if (settled.changed && session !== PERSON_SESSION) this.#pruner.count();
      if (settled.changed && tool === "symbols") this.changes.value++;
      return settled.outcome;
    } catch (error) {
      if (!(error instanceof WorkerLost)) throw error;
      // The Worker may have committed the call and then been lost before it could answer.
      const stored = await receipts.get(id);
      if (stored) return stored.outcome;
      const frame = (await heads.get(handle.run.id))?.position.frame ?? 0;
      handle.status.value = { ...handle.status.value, frame, running: false };
      throw new CallError(
        `${error.message} None of this call was applied: the machine is back at frame ${frame}, its last good one.`,
        500,
      );
    }
  }
}
