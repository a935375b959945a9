import { signal } from "@preact/signals";
import { CallError, unknownName } from "../../worker/calls/errors.ts";
import { PERSON_SESSION } from "../../worker/protocol/wire.ts";
import type { Batch } from "../../worker/storage/database.ts";
import { bindings, heads, machines, playtests, runs, settings } from "../../worker/storage/records.ts";
import type { Pool } from "./pool.ts";
import { Slot } from "./slot.ts";

const MACHINES_MADE = "machinesMade";
const MAX_LISTED = 12;

/** The machines of a room, and which one each session is bound to. A change shows once its batch commits. */
export class Roster {
  readonly slots = signal<Slot[]>([]);
  readonly bindings = signal(new Map<string, string>());
  #made = 0;

  static async open(pool: Pool): Promise<Roster> {
    const roster = new Roster();
    const slots = (await machines.values()).map(async (record) => {
      const [run, head, playtest] = await Promise.all([
        runs.get(record.run),
        heads.get(record.run),
        playtests.get(record.run),
      ]);
      return run
        ? [
            new Slot(pool, record, run, {
              frame: head?.position.frame ?? 0,
              prompt: playtest?.end ? undefined : playtest?.prompt,
            }),
          ]
        : [];
    });
    roster.slots.value = (await Promise.all(slots)).flat().sort((a, b) => a.run.startedAt - b.run.startedAt);
    roster.bindings.value = new Map(
      (await bindings.entries()).map(([[session], { machine }]) => [session, machine]),
    );
    roster.#made = Number((await settings.get(MACHINES_MADE))?.value ?? 0);
    return roster;
  }

  named(name: string | undefined): Slot | undefined {
    return this.slots.value.find((slot) => slot.name === name);
  }

  boundTo(session: string): Slot | undefined {
    return this.named(this.bindings.value.get(session));
  }

  /** Where a session's call goes. With no machine of its own it joins the person's, and never another session's. */
  addressed(session: string, name: string | undefined): Slot | undefined {
    if (name !== undefined) return this.named(name);
    const persons = this.boundTo(PERSON_SESSION);
    return this.boundTo(session) ?? (persons?.record.owner === PERSON_SESSION ? persons : undefined);
  }

  require(session: string, name: string | undefined): Slot {
    const slot = this.addressed(session, name);
    if (slot) return slot;
    const all = this.slots.value;
    if (name !== undefined)
      throw unknownName(
        "machine",
        name,
        all.map((known) => known.name),
        404,
      );
    const listed = all.slice(-MAX_LISTED).map((known) => `${known.name} (${known.run.title.slice(0, 40)})`);
    const others = all.length > 0 ? `, or give "machine" to use one of: ${listed.join(", ")}` : "";
    throw new CallError(`No ROM loaded. Call loadMedia${others}.`, 409);
  }

  /** Never one that was used before, so that a stale name cannot reach someone else's game. */
  newName(batch: Batch): string {
    do this.#made++;
    while (this.named(`m${this.#made}`));
    settings.put(batch, [MACHINES_MADE], { value: this.#made });
    return `m${this.#made}`;
  }

  /** In place of the machine of that name, if there is one. */
  put(batch: Batch, slot: Slot): void {
    machines.put(batch, [slot.name], slot.record);
    batch.onCommit(() => {
      const replaced = this.named(slot.name);
      const all = this.slots.value;
      this.slots.value = replaced ? all.map((other) => (other === replaced ? slot : other)) : [...all, slot];
    });
  }

  remove(batch: Batch, slot: Slot): void {
    machines.delete(batch, slot.name);
    for (const [session, name] of this.bindings.value) if (name === slot.name) this.unbind(batch, session);
    batch.onCommit(() => {
      this.slots.value = this.slots.value.filter((other) => other !== slot);
    });
  }

  bind(batch: Batch, session: string, machine: string): void {
    bindings.put(batch, [session], { machine });
    batch.onCommit(() => {
      this.bindings.value = new Map(this.bindings.value).set(session, machine);
    });
  }

  unbind(batch: Batch, session: string): void {
    bindings.delete(batch, session);
    batch.onCommit(() => {
      this.bindings.value = new Map([...this.bindings.value].filter(([other]) => other !== session));
    });
  }
}
