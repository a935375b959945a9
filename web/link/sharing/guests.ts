import { signal } from "@preact/signals";
import { nanoid } from "nanoid";
import type { GuestReply, GuestRequest } from "../../../worker/base/protocol/guests.ts";
import { controlsOf } from "../../../worker/platforms/contract/controls.ts";
import type { MachineHandle } from "../../workspace/machine-handle.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Feed } from "../feed/feed.ts";
import type { Grant, Grants } from "./grants.ts";
import { ShownFrames } from "./shown-frames.ts";

/** A player's buttons are released after this much silence. Its page repeats them more often while they are held. */
const RELEASE_MS = 2500;
const NOTE_APART_MS = 1000;
const REVOKED = {
  type: "dismissed",
  reason: "This link has expired or been revoked. Ask its owner for a new one.",
  final: true,
} as const;

export interface Guest {
  id: number;
  name: string;
  grant: Grant;
  notedAt: number;
  /** What the guest holds on each port. */
  holds: Map<number, { machine: MachineHandle; timer: ReturnType<typeof setTimeout> }>;
}

function release({ id, holds }: Guest, port: number): void {
  const hold = holds.get(port);
  holds.delete(port);
  clearTimeout(hold?.timer);
  hold?.machine.tell((service) => service.setButtons(port, [], `guest ${id}`));
}

/** The viewers and players who are connected. The tab, and not the relay, decides what each may do. */
export class Guests {
  readonly all = signal<Guest[]>([]);
  /** The machine that they see and play: the one on the owner's stage. */
  machine: MachineHandle | undefined;
  readonly shown = new ShownFrames();

  constructor(
    private readonly grants: Grants,
    private readonly reply: (guest: number, reply: GuestReply) => void,
    private readonly workspace: Workspace,
    private readonly feed: Feed,
  ) {}

  /** Handles a guest's request. An undefined request means that the guest has left. */
  receive(id: number, request: GuestRequest | undefined): void {
    const guest = this.all.value.find((other) => other.id === id);
    if (request?.type === "join") this.#join(id, request);
    else if (!guest) return;
    else if (!request) this.#drop(guest);
    else if (request.type === "buttons") void this.#press(guest, request);
    else void this.#pin(guest, request);
  }

  dismissAllBut(grants: string[]): void {
    for (const guest of this.all.value.filter(({ grant }) => !grants.includes(grant.id))) {
      this.reply(guest.id, REVOKED);
      this.#drop(guest);
    }
  }

  clear(): void {
    for (const guest of this.all.peek()) this.#drop(guest);
  }

  #join(id: number, { token, name }: GuestRequest & { type: "join" }): void {
    const grant = this.grants.find(token);
    const isGuests = grant && grant.role !== "agent";
    if (isGuests)
      this.all.value = [
        ...this.all.value.filter((other) => other.id !== id),
        { id, name: name.trim() || `Guest ${id}`, grant, notedAt: 0, holds: new Map() },
      ];
    this.reply(id, isGuests ? { type: "admitted", ports: grant.ports } : REVOKED);
  }

  async #press(guest: Guest, { port, buttons }: GuestRequest & { type: "buttons" }): Promise<void> {
    // Importing the platforms here keeps them out of the page's first load.
    const { platformById } = await import("../../../worker/platforms/index.ts");
    const machine = this.all.value.includes(guest) ? this.machine : undefined;
    const platform = machine && platformById(machine.run.platform);
    if (!machine || !platform?.ports[port] || !guest.grant.ports.includes(port)) return;
    const known = buttons.filter((button) => Object.hasOwn(controlsOf(platform, port), button));
    if (guest.holds.get(port)?.machine !== machine) release(guest, port);
    clearTimeout(guest.holds.get(port)?.timer);
    guest.holds.set(port, { machine, timer: setTimeout(() => release(guest, port), RELEASE_MS) });
    machine.tell((service) => service.setButtons(port, known, `guest ${guest.id}`));
  }

  async #pin(guest: Guest, { text, serial }: GuestRequest & { type: "note" }): Promise<void> {
    const say = (text: string) => this.reply(guest.id, { type: "said", text });
    const { machine } = this;
    if (!machine) return say("There is no game to pin that to.");
    if (Date.now() - guest.notedAt < NOTE_APART_MS)
      return say("One note a second, please. That one was not pinned.");
    guest.notedAt = Date.now();
    const shown = this.shown.find(serial);
    const seen = shown?.machine === machine ? shown.seen : undefined;
    const args = { op: "mark", machine: machine.name, note: `${guest.name}: ${text}`.slice(0, 2000) };
    const call = {
      id: nanoid(),
      resend: false,
      tool: "timeline",
      args,
      session: `guest ${guest.name}`,
      role: "agent",
    } as const;
    const outcome = await this.feed.follow(
      call,
      this.workspace.call(call, { file: () => Promise.reject(new Error("A note needs no file.")), seen }),
    );
    say(outcome.ok ? `Pinned to frame ${outcome.value.frame}.` : "The note could not be pinned.");
  }

  #drop(guest: Guest): void {
    for (const port of [...guest.holds.keys()]) release(guest, port);
    this.all.value = this.all.peek().filter((other) => other !== guest);
  }
}
