import { signal } from "@preact/signals";
import { CallError, unknownName } from "../../worker/base/errors.ts";
import { type Doubt, HERE } from "../../worker/base/protocol/sessions.ts";
import { PERSON_SESSION } from "../../worker/base/protocol/wire.ts";
import { type Batch, Table } from "../../worker/engine/storage/database.ts";
import { bindings, heads, machines, playtests, runs, settings } from "../../worker/engine/storage/records.ts";
import { MachineHandle } from "./machine-handle.ts";
import type { WorkerPool } from "./worker-pool.ts";

const MACHINES_MADE = "machinesMade";
const MAX_LISTED = 12;

/** Records each session whose machine someone else unloaded, until that session has another. */
const lostMachines = new Table<[session: string], { machine: string }>("lostMachine");

/** The workspace's machines, and which one each session is bound to. A change shows once its batch commits. */
export class MachineRegistry {
  readonly handles = signal<MachineHandle[]>([]);
  readonly bindings = signal(new Map<string, string>());
  #made = 0;
  #lost = new Map<string, string>();
  readonly #doubts = new Map<string, Doubt>();

  static async open(pool: WorkerPool): Promise<MachineRegistry> {
    const registry = new MachineRegistry();
    const handles = (await machines.values()).map(async (record) => {
      const [run, head, playtest] = await Promise.all([
        runs.get(record.run),
        heads.get(record.run),
        playtests.get(record.run),
      ]);
      const status = {
        frame: head?.position.frame ?? 0,
        prompt: playtest?.end ? undefined : playtest?.prompt,
      };
      return run ? [new MachineHandle(pool, record, run, status)] : [];
    });
    registry.handles.value = (await Promise.all(handles))
      .flat()
      .sort((a, b) => a.run.startedAt - b.run.startedAt);
    registry.bindings.value = new Map(
      (await bindings.entries()).map(([[session], { machine }]) => [session, machine]),
    );
    registry.#lost = new Map(
      (await lostMachines.entries()).map(([[session], { machine }]) => [session, machine]),
    );
    registry.#made = Number((await settings.get(MACHINES_MADE))?.value ?? 0);
    return registry;
  }

  named(name: string | undefined): MachineHandle | undefined {
    return this.handles.value.find((handle) => handle.name === name);
  }

  boundTo(session: string): MachineHandle | undefined {
    return this.named(this.bindings.value.get(session));
  }

  setDoubt(session: string, doubt: Doubt | undefined): void {
    if (doubt) this.#doubts.set(session, doubt);
    else this.#doubts.delete(session);
  }

  /**
   * Finds the machine that a session's call goes to. A session with none of its own joins the person's, and never
   * another session's. A session in doubt reaches only its own, and throws if it gives a name that it may take for
   * another machine.
   */
  addressed(session: string, name: string | undefined): MachineHandle | undefined {
    const doubt = this.#doubts.get(session);
    const handle = name === undefined ? this.boundTo(session) : this.named(name);
    if (handle?.record.owner === session) return handle;
    if (name !== undefined) {
      if (handle && (doubt === "otherBrowser" || this.#lost.get(session) === name))
        throw this.#noMachine(session);
      return handle;
    }
    if (doubt || this.#lost.has(session)) return undefined;
    const persons = this.boundTo(PERSON_SESSION);
    return handle ?? (persons?.record.owner === PERSON_SESSION ? persons : undefined);
  }

  require(session: string, name: string | undefined): MachineHandle {
    const handle = this.addressed(session, name);
    if (handle) return handle;
    const names = this.handles.value.map((known) => known.name);
    const isExplained = this.#doubts.get(session) === "otherBrowser" || this.#lost.get(session) === name;
    if (name !== undefined && !isExplained) throw unknownName("machine", name, names, 404);
    throw this.#noMachine(session);
  }

  /** Never reuses a name, so that a stale name cannot reach someone else's game. */
  newName(batch: Batch): string {
    do this.#made++;
    while (this.named(`m${this.#made}`));
    settings.put(batch, [MACHINES_MADE], { value: this.#made });
    return `m${this.#made}`;
  }

  /** Adds a machine, and replaces any machine of the same name. */
  put(batch: Batch, handle: MachineHandle): void {
    // The machine's Worker keeps a count in the record, which must outlast the run.
    machines.update(batch, [handle.name], (stored) => ({
      ...handle.record,
      lastBreakpointId: stored?.lastBreakpointId,
    }));
    batch.onCommit(() => {
      const replaced = this.named(handle.name);
      const all = this.handles.value;
      this.handles.value = replaced
        ? all.map((other) => (other === replaced ? handle : other))
        : [...all, handle];
    });
  }

  /** `by` is the session that asked. Sessions that had joined the person's game will join the person's next one. */
  remove(batch: Batch, handle: MachineHandle, by = handle.record.owner): void {
    machines.delete(batch, handle.name);
    for (const [session, name] of this.bindings.value) {
      if (name !== handle.name) continue;
      this.unbind(batch, session);
      if ([session, handle.record.owner].includes(PERSON_SESSION) || session === by) continue;
      lostMachines.put(batch, [session], { machine: name });
      batch.onCommit(() => this.#lost.set(session, name));
    }
    batch.onCommit(() => {
      this.handles.value = this.handles.value.filter((other) => other !== handle);
    });
  }

  bind(batch: Batch, session: string, machine: string): void {
    bindings.put(batch, [session], { machine });
    this.#forgetLoss(batch, session);
    batch.onCommit(() => {
      this.bindings.value = new Map(this.bindings.value).set(session, machine);
    });
  }

  unbind(batch: Batch, session: string): void {
    bindings.delete(batch, session);
    this.#forgetLoss(batch, session);
    batch.onCommit(() => {
      this.bindings.value = new Map([...this.bindings.value].filter(([other]) => other !== session));
    });
  }

  #forgetLoss(batch: Batch, session: string): void {
    if (!this.#lost.has(session)) return;
    lostMachines.delete(batch, session);
    batch.onCommit(() => this.#lost.delete(session));
  }

  #noMachine(session: string): CallError {
    const [doubt, lost] = [this.#doubts.get(session), this.#lost.get(session)];
    const choices = (prefix: string) =>
      this.handles.value
        .slice(-MAX_LISTED)
        .map(({ name, run }) => `${prefix}${name} (${run.title.slice(0, 40)})`)
        .join(", ");
    const wayOn = (prefix: string) =>
      `Call loadMedia${this.handles.value.length > 0 ? `, or give "machine" to use one of: ${choices(prefix)}` : ""}.`;
    const refusal = (text: string) => new CallError(text, 409);
    if (doubt === "otherBrowser")
      return refusal(
        `No ROM loaded for this call: another browser took over the relay, and it has machines of its own. What you used before is in the other browser, and goes on when someone presses "Take over" there. To work in this one: ${wayOn(HERE)}`,
      );
    if (doubt === "unknownClient" && this.handles.value.length > 0)
      return refusal(
        `Several clients look alike to this relay, so it cannot tell which machine is yours. In each call, give "machine" as loadMedia gave it. The machines are: ${choices("")}.`,
      );
    if (lost !== undefined)
      return refusal(
        `No ROM loaded: someone else unloaded your machine ${lost}. Its game and states are still in the library. ${wayOn(HERE)}`,
      );
    return refusal(`No ROM loaded. ${wayOn("")}`);
  }
}
