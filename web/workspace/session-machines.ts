import { effect } from "@preact/signals";
import type { Answer } from "../../worker/base/calls/declare.ts";
import { answerOf } from "../../worker/base/calls/outcome.ts";
import { CallError } from "../../worker/base/errors.ts";
import { limits } from "../../worker/base/limits.ts";
import { PERSON_SESSION } from "../../worker/base/protocol/wire.ts";
import type { MachineStatus } from "../../worker/engine/machine/machine.ts";
import { type Actor, describeMaker, requireOwn } from "../../worker/engine/storage/actor.ts";
import { copyRun, deleteRun } from "../../worker/engine/storage/copy-and-delete.ts";
import { Batch } from "../../worker/engine/storage/database.ts";
import { heads, machines, marks, type Run, runs } from "../../worker/engine/storage/records.ts";
import type { BuildSymbols } from "../../worker/features/rebuilds/carry-events.ts";
import type { MachineSummary, SessionMachines, Started } from "../../worker/workspace/context.ts";
import { MachineHandle } from "./machine-handle.ts";
import type { MachineRegistry } from "./machine-registry.ts";
import type { WorkerPool } from "./worker-pool.ts";

/** What one call of one session may do to the workspace's machines. */
export class CallMachines implements SessionMachines {
  /** The machines that this call booted, which must be ended if it does not commit. */
  readonly #booted: MachineHandle[] = [];
  readonly #undoing: (() => Promise<unknown>)[] = [];

  constructor(
    private readonly workspace: {
      registry: MachineRegistry;
      pool: WorkerPool;
      afterCallsOn(machine: string): Promise<void>;
    },
    private readonly batch: Batch,
    private readonly actor: Actor,
    private readonly name: string | undefined,
    private readonly signal: AbortSignal,
    private readonly callOn: (
      handle: MachineHandle,
      tool: string,
      op: string,
      args: Record<string, unknown>,
      session?: string,
    ) => Promise<Answer>,
  ) {}

  private get session(): string {
    return this.actor.session;
  }

  list(): MachineSummary[] {
    const { registry } = this.workspace;
    const bound = registry.addressed(this.session, undefined);
    return registry.handles.value.map((handle) => {
      const { title, platform, game, sha1 } = handle.run;
      const { frame, running } = handle.status.value;
      const { owner } = handle.record;
      return {
        machine: handle.name,
        title,
        platform,
        game,
        run: handle.run.id,
        sha1,
        frame,
        state: running ? "running" : handle.worker.value ? "paused" : "parked",
        owner: describeMaker(owner, this.session),
        bound: handle === bound,
      };
    });
  }

  async start(run: Run, rom?: Uint8Array): Promise<Started> {
    const { registry } = this.workspace;
    const addressed = registry.addressed(this.session, this.name);
    const replaced = addressed && this.#mayReplace(addressed, run) ? addressed : undefined;
    if (addressed && !replaced && this.name !== undefined) {
      throw new CallError(
        `Machine ${this.name} is not this session's, so it is left as it is. Give a new name in "machine", or none.`,
        409,
      );
    }
    const handle = this.#newHandle(replaced?.name ?? this.name, run, 0);
    this.#booted.push(handle);
    const booting = handle.boot(rom);
    // A paused machine loses nothing by parking meanwhile, even if the new one fails to boot.
    if (replaced && !replaced.isRunning) void replaced.park();
    const notes = await booting;
    await replaced?.park();
    runs.put(this.batch, [run.id], run);
    registry.bind(this.batch, this.session, handle.name);
    const { frame, replayCheck } = handle.status.value;
    return { machine: handle.name, frame, replayCheck, notes };
  }

  prepare(machine: string): void {
    const handle = this.workspace.registry.named(machine);
    if (handle) this.workspace.pool.prepare(handle.run.core);
  }

  callStarted(tool: string, op: string, args: Record<string, unknown>): Promise<Answer> {
    return this.callOn(this.#booted.at(-1) as MachineHandle, tool, op, args);
  }

  async revise(
    fresh: Run,
    rom: Uint8Array,
    options: { screenshot: boolean; timeBudget?: number },
    symbolsStored: Promise<BuildSymbols>,
  ) {
    const old = this.workspace.registry.require(this.session, this.name);
    const wasRunning = old.isRunning;
    if (wasRunning) {
      old.status.value = (await old.use((service) => service.close())).status;
      this.#undoing.push(async () => (old.status.value = await old.use((service) => service.resume())));
    }
    this.#undoing.push(() => Batch.of((batch) => deleteRun(batch, fresh.id)));
    const { carryOver } = await import("../../worker/workspace/building/carry-over.ts");
    const { run, position, notes, hasBreakpoints } = await carryOver(old.run, fresh, async (writes) => {
      const symbols = await symbolsStored;
      return old.use((service) => service.carryWrites(writes, symbols));
    });
    const mayBeAtHit = hasBreakpoints && (position.instruction || old.status.peek().hit);
    const stoodAt = mayBeAtHit ? await old.use((service) => service.countHit()) : undefined;
    const handle = this.#newHandle(old.name, run, 0, old.record.owner);
    this.#booted.push(handle);
    const booting = handle.boot(rom);
    if (!wasRunning) void old.park();
    await booting;
    await symbolsStored;
    // The seek runs as the person, so that no agent is recorded as having seen the new position.
    const target = { ...position, instruction: undefined, ...options };
    const sought = await this.callOn(handle, "timeline", "seek", target, PERSON_SESSION);
    const { screenHash, stopped, caveats, images } = sought;
    if (stopped)
      notes.push(`The replay stopped short of frame ${position.frame}. timeline op "seek" goes on with it.`);
    else if (stoodAt) {
      const { outcome, status } = await handle.use((service) => service.returnToHit(stoodAt));
      notes.push(String(answerOf(outcome).note));
      handle.status.value = status;
    } else if (position.instruction)
      notes.push(
        `The machine stood inside frame ${position.frame}. It now stands at the start of that frame.`,
      );
    const { frame, hit } = handle.status.value;
    const listed = hasBreakpoints && (await this.callOn(handle, "breakpoint", "list", {}, PERSON_SESSION));
    if (listed) notes.push(...((listed.notes as string[] | undefined) ?? []));
    await old.park();
    runs.put(this.batch, [run.id], run);
    // The marks have moved to the new run, and would otherwise keep every old run from being trimmed.
    marks.delete(this.batch, old.run.id);
    heads.update(this.batch, [old.run.id], (head) => head && { ...head, carriedTo: run.id });
    handle.driver.value = old.driver.value;
    if (wasRunning && !stopped) handle.status.value = await handle.use((service) => service.resume());
    return { machine: handle.name, frame, hit, screenHash, stopped, caveats, images, notes };
  }

  async fork(name: string | undefined) {
    const { registry } = this.workspace;
    const original = registry.require(this.session, this.name);
    if (registry.named(name))
      throw new CallError(`There is already a machine ${name}. Give another "name".`, 409);
    // A running machine would be copied at a later frame than the answer gives.
    const wasRunning = original.isRunning;
    if (wasRunning) original.status.value = (await original.use((service) => service.close())).status;
    const { frame } = original.status.value;
    const run = await copyRun(this.batch, original.run, { by: this.session });
    if (wasRunning) original.status.value = await original.use((service) => service.resume());
    return { machine: this.#newHandle(name, run, frame).name, from: original.name, frame };
  }

  async unload() {
    const { registry } = this.workspace;
    const handle = registry.require(this.session, this.name);
    requireOwn(this.actor, handle.record.owner, `Machine ${handle.name}`);
    if (this.name === undefined && handle.record.owner !== this.session) {
      throw new CallError(
        `Machine ${handle.name} is the person's. To unload it all the same, name it in "machine".`,
        409,
      );
    }
    await handle.park();
    registry.remove(this.batch, handle, this.session);
    return { machine: handle.name, frame: handle.status.value.frame };
  }

  async suspend(isAffected: (run: Run) => boolean): Promise<void> {
    for (const handle of this.workspace.registry.handles.value.filter(({ run }) => isAffected(run))) {
      const release = await handle.suspend();
      this.batch.onCommit(release);
      this.#undoing.push(async () => release());
    }
  }

  reassign(run: Run): void {
    const { handles } = this.workspace.registry;
    runs.put(this.batch, [run.id], run);
    const handle = handles.value.find((other) => other.run.id === run.id);
    if (!handle) return;
    const record = { ...handle.record, game: run.game };
    machines.update(this.batch, [handle.name], (stored) => stored && { ...stored, game: run.game });
    this.batch.onCommit(() => {
      [handle.record, handle.run] = [record, run];
      handles.value = [...handles.value];
    });
  }

  async until(test: (status: MachineStatus) => boolean, ms: number) {
    const { registry } = this.workspace;
    const handle = registry.require(this.session, this.name);
    const deadline = performance.now() + ms;
    // A call that was sent just before this one may start the very thing to wait for.
    await this.workspace.afterCallsOn(handle.name);
    let stopWatching = () => {};
    let timer: ReturnType<typeof setTimeout> | undefined;
    const ended = await new Promise<boolean>((resolve) => {
      if (this.signal.aborted) resolve(false);
      this.signal.addEventListener("abort", () => resolve(false));
      timer = setTimeout(resolve, deadline - performance.now(), false);
      stopWatching = effect(
        () => void ((test(handle.status.value) || registry.named(handle.name) !== handle) && resolve(true)),
      );
    });
    clearTimeout(timer);
    stopWatching();
    return { machine: handle.name, ended };
  }

  async abandon(): Promise<void> {
    await Promise.all(this.#booted.map((handle) => handle.park()));
    for (const undo of this.#undoing) await undo().catch(() => {});
  }

  /** A session replaces only its own machine, and must name it if another session has joined it. */
  #mayReplace({ name, record, run }: MachineHandle, next: Run): boolean {
    if (record.owner !== this.session) return false;
    if (this.name === undefined && next.isReplay && !run.isReplay) return false;
    const joined = [...this.workspace.registry.bindings.value].some(
      ([session, machine]) => machine === name && session !== this.session,
    );
    return this.name !== undefined || !joined;
  }

  #newHandle(name: string | undefined, run: Run, frame: number, owner = this.session): MachineHandle {
    const { registry, pool } = this.workspace;
    if (!registry.named(name) && registry.handles.value.length >= limits.machines) {
      throw new CallError(
        `The tab has ${limits.machines} machines, which is the most. End some with host op "unload".`,
        409,
      );
    }
    const record = {
      name: name ?? registry.newName(this.batch),
      game: run.game,
      run: run.id,
      owner,
    };
    const handle = new MachineHandle(pool, record, run, { frame });
    registry.put(this.batch, handle);
    return handle;
  }
}
