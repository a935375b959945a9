import { type Doubt, HERE } from "../../../worker/base/protocol/sessions.ts";
import {
  type Call,
  type Outcome,
  PERSON_SESSION,
  type RelayMessage,
  type TabMessage,
} from "../../../worker/base/protocol/wire.ts";
import type { Tab, TabRoom } from "../room.ts";
import { Notes } from "./notes.ts";
import { type Seat, type Sender, SessionlessClients } from "./sessionless.ts";
import { Whereabouts } from "./whereabouts.ts";

const MOVED =
  "Another browser has the relay now. This is the machine that you had in it, and not the one that you used last.";

interface Passage {
  sender: Sender | undefined;
  /** Once a tab has been sent the call. */
  sent?: { call: Call; storage: string; seat: Seat | undefined };
}

/**
 * Stands between a room and its tabs, and settles whose each call is. That waits until the call is sent, as only then
 * is it known which browser gets it, and what that browser remembers.
 */
export class ConsoleCalls {
  readonly clients: SessionlessClients;
  readonly whereabouts: Whereabouts;
  readonly #notes: Notes;
  readonly #passages = new Map<string, Passage>();
  /** Each tab, as the room sees it. */
  readonly #fronts = new WeakMap<Tab, Tab>();

  constructor(private readonly room: TabRoom) {
    this.#notes = new Notes((notes) => room.tell({ type: "notes", notes }));
    this.clients = new SessionlessClients(this.#notes);
    this.whereabouts = new Whereabouts(this.#notes);
  }

  async call(
    call: Call,
    sender: Sender | undefined,
    hooks: Parameters<TabRoom["call"]>[1],
  ): Promise<Outcome> {
    // The person of one browser is not the person of another.
    if (call.session === PERSON_SESSION || this.#passages.has(call.id)) return this.room.call(call, hooks);
    const passage: Passage = { sender };
    this.#passages.set(call.id, passage);
    const outcome = await this.room.call(call, hooks);
    this.#passages.delete(call.id);
    return passage.sent ? this.#learn(passage.sent, outcome) : outcome;
  }

  /** The session in which a call that is under way runs. */
  sessionOf({ id, session }: Call): string {
    return this.#passages.get(id)?.sent?.call.session ?? session;
  }

  receive(tab: Tab, message: TabMessage): void {
    if (message.type === "hello") {
      // A browser that is refused the room gets the notes too, as it may have the room after a restart.
      const notes = this.#notes.exchange(message.notes ?? []);
      if (notes.length > 0) tab.send({ type: "notes", notes });
      this.clients.restore();
      const send = (sent: RelayMessage) =>
        tab.send(sent.type === "call" ? { ...sent, call: this.#address(sent.call, message.storage) } : sent);
      if (!this.#fronts.has(tab)) this.#fronts.set(tab, { ...tab, send });
    }
    this.room.receive(this.#frontOf(tab), message);
  }

  leave(tab: Tab): void {
    this.room.leave(this.#frontOf(tab));
  }

  isHeldBy(tab: Tab): boolean {
    return this.room.isHeldBy(this.#frontOf(tab));
  }

  #frontOf(tab: Tab): Tab {
    return this.#fronts.get(tab) ?? tab;
  }

  #address(asked: Call, storage: string): Call {
    const passage = this.#passages.get(asked.id);
    if (!passage) return asked;
    if (passage.sent) return { ...passage.sent.call, resend: asked.resend };
    const { whereabouts } = this;
    const { token, args } = asked;
    const seat =
      passage.sender &&
      this.clients.seat(passage.sender, "console", {
        hasMachine: (session) =>
          whereabouts.hasAnyMachine({ session, token }) ||
          whereabouts.isNewcomerTo(storage, { session, token }),
        isNamed: (session) => whereabouts.hasMachine({ session, token }, storage, args.machine),
      });
    const { session, rivals } = seat ?? { session: asked.session, rivals: [] };
    let doubt: Doubt | undefined = rivals.length > 0 ? "unknownClient" : undefined;
    if ([session, ...rivals].some((session) => whereabouts.isNewcomerTo(storage, { session, token })))
      doubt = "otherBrowser";
    passage.sent = { call: { ...asked, session, doubt }, storage, seat };
    return passage.sent.call;
  }

  #learn({ call, storage, seat }: NonNullable<Passage["sent"]>, outcome: Outcome): Outcome {
    const { whereabouts } = this;
    const { tool, args, doubt } = call;
    const isNewcomer = doubt === "otherBrowser";
    const isChoice = String(args.machine).startsWith(HERE);
    const hasMoved = whereabouts.hasWorkedElsewhere(storage, call);
    if (!outcome.ok) {
      // A call that a tab took and never answered may have been applied there.
      const isUnanswered = outcome.status === 503;
      if (isUnanswered && !hasMoved) whereabouts.record(call, storage, { isNewcomer });
      seat?.leave(isUnanswered || isChoice ? "maybe" : "no");
      return outcome;
    }
    const { machine: answered, notes } = outcome.value;
    const machine = isChoice && answered === undefined ? String(args.machine).slice(HERE.length) : answered;
    const took =
      typeof machine === "string" && (tool === "loadMedia" || machine !== args.machine) ? machine : undefined;
    const isBack = hasMoved && tool !== "loadMedia" && whereabouts.hasMachine(call, storage, machine);
    const isSpare = took === undefined && seat !== undefined && seat.rivals.length > 0;
    if (typeof machine === "string" && !isSpare)
      whereabouts.record(call, storage, { isNewcomer: isNewcomer && !isChoice, took });
    const isBound = tool === "loadMedia" || isChoice;
    seat?.leave(isBound ? "yes" : took === undefined ? "no" : "maybe");
    if (!isBack) return outcome;
    return {
      ...outcome,
      value: { ...outcome.value, notes: [MOVED, ...(Array.isArray(notes) ? notes : [])] },
    };
  }
}
