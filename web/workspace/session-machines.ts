import { effect } from "@preact/signals";
import type { Answer } from "../../worker/base/calls/declare.ts";
import { CallError } from "../../worker/base/errors.ts";
import { limits } from "../../worker/base/limits.ts";
import { PERSON_SESSION } from "../../worker/base/protocol/wire.ts";
import type { MachineStatus } from "../../worker/engine/machine/machine.ts";
import { type Actor, describeMaker, requireOwn } from "../../worker/engine/storage/actor.ts";
import { Batch } from "../../worker/engine/storage/database.ts";
import { heads, machines, marks, type Run, runs } from "../../worker/engine/storage/records.ts";
import { copyRun, deleteRun } from "../../worker/engine/storage/upkeep.ts";
import type { MachineSummary, SessionMachines } from "../../worker/workspace/context.ts";
import { Slot } from "./machine-handle.ts";
import type { Roster } from "./machine-registry.ts";
import type { Pool } from "./worker-pool.ts";

/** What one call of one session may do to the room's machines. */
export class CallMachines implements SessionMachines {
  /** Booted by this call, and to be ended if it does not commit. */
  readonly #booted: Slot[] = [];
  readonly #undoing: (() => Promise<unknown>)[] = [];

  constructor(
    private readonly room: { roster: Roster; pool: Pool; afterCallsOn(machine: string): Promise<void> },
    private readonly batch: Batch,
    private readonly actor: Actor,
    private readonly name: string | undefined,
    private readonly signal: AbortSignal,
    private readonly callOn: (
      slot: Slot,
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
    const { roster } = this.room;
    const bound = roster.addressed(this.session, undefined);
    return roster.slots.value.map((slot) => {
      const { title, platform, game, sha1 } = slot.run;
      const { frame, running } = slot.status.value;
      const { owner } = slot.record;
      return {
        machine: slot.name,
        title,
        platform,
        game,
        run: slot.run.id,
        sha1,
        frame,
        state: running ? "running" : slot.worker.value ? "paused" : "parked",
        owner: describeMaker(owner, this.session),
        bound: slot === bound,
      };
    });
  }

  async start(run: Run, rom?: Uint8Array): Promise<{ machine: string; frame: number; notes: string[] }> {
    const { roster } = this.room;
    const addressed = roster.addressed(this.session, this.name);
    const replaced = addressed && this.#mayReplace(addressed, run) ? addressed : undefined;
    if (addressed && !replaced && this.name !== undefined) {
      throw new CallError(
        `Machine ${this.name} is not this session's, so it is left as it is. Give a new name in "machine", or none.`,
        409,
      );
    }
    const slot = this.#newSlot(replaced?.name ?? this.name, run, 0);
    this.#booted.push(slot);
    const booting = slot.boot(rom);
    // A paused machine loses nothing by parking meanwhile, even if the new one fails to boot.
    if (replaced && !replaced.isRunning) void replaced.park();
    const notes = await booting;
    await replaced?.park();
    runs.put(this.batch, [run.id], run);
    roster.bind(this.batch, this.session, slot.name);
    return { machine: slot.name, frame: slot.status.value.frame, notes };
  }

  prepare(machine: string): void {
    const slot = this.room.roster.named(machine);
    if (slot) this.room.pool.prepare(slot.run.core);
  }

  callStarted(tool: string, op: string, args: Record<string, unknown>): Promise<Answer> {
    return this.callOn(this.#booted.at(-1) as Slot, tool, op, args);
  }

  async revise(
    fresh: Run,
    rom: Uint8Array,
    options: { screenshot: boolean; timeBudget?: number | undefined },
  ): ReturnType<SessionMachines["revise"]> {
    const old = this.room.roster.require(this.session, this.name);
    const wasRunning = old.isRunning;
    if (wasRunning) {
      old.status.value = (await old.use((service) => service.close())).status;
      this.#undoing.push(async () => (old.status.value = await old.use((service) => service.resume())));
    }
    this.#undoing.push(() => Batch.of((batch) => deleteRun(batch, fresh.id)));
    const { carryOver } = await import("../../worker/workspace/building/carry-over.ts");
    const { run, position, notes } = await carryOver(old.run, fresh);
    const slot = this.#newSlot(old.name, run, 0, old.record.owner);
    this.#booted.push(slot);
    const booting = slot.boot(rom);
    if (!wasRunning) void old.park();
    await booting;
    // As the person, so that no agent is taken to have seen what it has not.
    const target = { ...position, instruction: undefined, ...options };
    const { screenHash, stopped, caveats, images } = await this.callOn(
      slot,
      "timeline",
      "seek",
      target,
      PERSON_SESSION,
    );
    const { frame } = slot.status.value;
    if (stopped)
      notes.push(`The replay stopped short of frame ${position.frame}. timeline op "seek" goes on with it.`);
    await old.park();
    runs.put(this.batch, [run.id], run);
    // They have moved to the new run, and would keep every old one from being trimmed.
    marks.delete(this.batch, old.run.id);
    heads.update(this.batch, [old.run.id], (head) => head && { ...head, carriedTo: run.id });
    slot.driver.value = old.driver.value;
    if (wasRunning && !stopped) slot.status.value = await slot.use((service) => service.resume());
    return { machine: slot.name, frame, screenHash, stopped, caveats, images, notes };
  }

  async fork(name: string | undefined): Promise<{ machine: string; from: string; frame: number }> {
    const { roster } = this.room;
    const original = roster.require(this.session, this.name);
    if (roster.named(name))
      throw new CallError(`There is already a machine ${name}. Give another "name".`, 409);
    // A running machine would be copied at a later frame than the answer gives.
    const wasRunning = original.isRunning;
    if (wasRunning) original.status.value = (await original.use((service) => service.close())).status;
    const { frame } = original.status.value;
    const run = await copyRun(this.batch, original.run, { by: this.session });
    if (wasRunning) original.status.value = await original.use((service) => service.resume());
    return { machine: this.#newSlot(name, run, frame).name, from: original.name, frame };
  }

  async unload(): Promise<{ machine: string; frame: number }> {
    const { roster } = this.room;
    const slot = roster.require(this.session, this.name);
    requireOwn(this.actor, slot.record.owner, `Machine ${slot.name}`);
    if (this.name === undefined && slot.record.owner !== this.session) {
      throw new CallError(
        `Machine ${slot.name} is the person's. To unload it all the same, name it in "machine".`,
        409,
      );
    }
    await slot.park();
    roster.remove(this.batch, slot, this.session);
    return { machine: slot.name, frame: slot.status.value.frame };
  }

  async suspend(isAffected: (run: Run) => boolean): Promise<void> {
    for (const slot of this.room.roster.slots.value.filter(({ run }) => isAffected(run))) {
      const release = await slot.suspend();
      this.batch.onCommit(release);
      this.#undoing.push(async () => release());
    }
  }

  reassign(run: Run): void {
    const { slots } = this.room.roster;
    runs.put(this.batch, [run.id], run);
    const slot = slots.value.find((other) => other.run.id === run.id);
    if (!slot) return;
    const record = { ...slot.record, game: run.game };
    machines.put(this.batch, [slot.name], record);
    this.batch.onCommit(() => {
      [slot.record, slot.run] = [record, run];
      slots.value = [...slots.value];
    });
  }

  async until(
    test: (status: MachineStatus) => boolean,
    ms: number,
  ): Promise<{ machine: string; ended: boolean }> {
    const { roster } = this.room;
    const slot = roster.require(this.session, this.name);
    const deadline = performance.now() + ms;
    // A call sent just before this one may be what there is to wait for.
    await this.room.afterCallsOn(slot.name);
    let stopWatching = () => {};
    let timer: ReturnType<typeof setTimeout> | undefined;
    const ended = await new Promise<boolean>((resolve) => {
      if (this.signal.aborted) resolve(false);
      this.signal.addEventListener("abort", () => resolve(false));
      timer = setTimeout(resolve, deadline - performance.now(), false);
      stopWatching = effect(
        () => void ((test(slot.status.value) || roster.named(slot.name) !== slot) && resolve(true)),
      );
    });
    clearTimeout(timer);
    stopWatching();
    return { machine: slot.name, ended };
  }

  async abandon(): Promise<void> {
    await Promise.all(this.#booted.map((slot) => slot.park()));
    for (const undo of this.#undoing) await undo().catch(() => {});
  }

  /** The person's game stays while an agent is playing it. */
  #mayReplace({ name, record, run }: Slot, next: Run): boolean {
    if (record.owner !== this.session) return false;
    if (this.name === undefined && next.isReplay && !run.isReplay) return false;
    const joined = [...this.room.roster.bindings.value].some(
      ([session, machine]) => machine === name && session !== this.session,
    );
    return this.name !== undefined || !joined;
  }

  #newSlot(name: string | undefined, run: Run, frame: number, owner = this.session): Slot {
    const { roster, pool } = this.room;
    if (!roster.named(name) && roster.slots.value.length >= limits.machines) {
      throw new CallError(
        `The tab has ${limits.machines} machines, which is the most. End some with host op "unload".`,
        409,
      );
    }
    const record = {
      name: name ?? roster.newName(this.batch),
      game: run.game,
      run: run.id,
      owner,
    };
    const slot = new Slot(pool, record, run, { frame });
    roster.put(this.batch, slot);
    return slot;
  }
}
