import { type Doubt, HERE } from "../../../worker/base/protocol/sessions.ts";
import {
  type Call,
  type Outcome,
  PERSON_SESSION,
  type RelayMessage,
  type TabMessage,
} from "../../../worker/base/protocol/wire.ts";
import type { Room, Tab } from "../room.ts";
import { NoteStore } from "./note-store.ts";
import { SessionHistory } from "./session-history.ts";
import { type Assignment, type Sender, SessionlessClients } from "./sessionless.ts";

const MOVED =
  "Another browser has the relay now. This is the machine that you had in it, and not the one that you used last.";

interface PendingCall {
  sender: Sender | undefined;
  /** This is set once a tab has been sent the call. */
  sent?: { call: Call; storage: string; assignment: Assignment | undefined };
}

/**
 * Sits between a room and its tabs, and decides which session each call belongs to. It decides when the call is sent,
 * because only then is it known which browser gets it and what that browser remembers.
 */
export class ConsoleCalls {
  readonly clients: SessionlessClients;
  readonly history: SessionHistory;
  readonly #notes: NoteStore;
  readonly #pending = new Map<string, PendingCall>();
  /** The room sees each tab through a wrapper, which sets the session of each call that it is sent. */
  readonly #wrappedTabs = new WeakMap<Tab, Tab>();

  constructor(private readonly room: Room) {
    this.#notes = new NoteStore((notes) => room.tell({ type: "notes", notes }));
    this.clients = new SessionlessClients(this.#notes);
    this.history = new SessionHistory(this.#notes);
  }

  async call(call: Call, sender: Sender | undefined, hooks: Parameters<Room["call"]>[1]): Promise<Outcome> {
    // The person's calls are not tracked, because each browser has a person of its own.
    if (call.session === PERSON_SESSION || this.#pending.has(call.id)) return this.room.call(call, hooks);
    const pending: PendingCall = { sender };
    this.#pending.set(call.id, pending);
    const outcome = await this.room.call(call, hooks);
    this.#pending.delete(call.id);
    return pending.sent ? this.#learn(pending.sent, outcome) : outcome;
  }

  /** Gives the session that a call under way was assigned to. */
  sessionOf({ id, session }: Call): string {
    return this.#pending.get(id)?.sent?.call.session ?? session;
  }

  receive(tab: Tab, message: TabMessage): void {
    if (message.type === "hello") {
      // A browser that is refused the room gets the notes too, as it may have the room after a restart.
      const notes = this.#notes.exchange(message.notes ?? []);
      if (notes.length > 0) tab.send({ type: "notes", notes });
      this.clients.restore();
      const send = (sent: RelayMessage) =>
        tab.send(sent.type === "call" ? { ...sent, call: this.#address(sent.call, message.storage) } : sent);
      if (!this.#wrappedTabs.has(tab)) this.#wrappedTabs.set(tab, { ...tab, send });
    }
    this.room.receive(this.#wrapped(tab), message);
  }

  leave(tab: Tab): void {
    this.room.leave(this.#wrapped(tab));
  }

  isHeldBy(tab: Tab): boolean {
    return this.room.isHeldBy(this.#wrapped(tab));
  }

  #wrapped(tab: Tab): Tab {
    return this.#wrappedTabs.get(tab) ?? tab;
  }

  #address(asked: Call, storage: string): Call {
    const pending = this.#pending.get(asked.id);
    if (!pending) return asked;
    if (pending.sent) return { ...pending.sent.call, resend: asked.resend };
    const { history } = this;
    const { token, args } = asked;
    const assignment =
      pending.sender &&
      this.clients.assign(pending.sender, "console", {
        hasMachine: (session) =>
          history.hasAnyMachine({ session, token }) || history.isNewcomerTo(storage, { session, token }),
        isNamed: (session) => history.hasMachine({ session, token }, storage, args.machine),
      });
    const { session, candidates } = assignment ?? { session: asked.session, candidates: [] };
    let doubt: Doubt | undefined = candidates.length > 0 ? "unknownClient" : undefined;
    if ([session, ...candidates].some((session) => history.isNewcomerTo(storage, { session, token })))
      doubt = "otherBrowser";
    pending.sent = { call: { ...asked, session, doubt }, storage, assignment };
    return pending.sent.call;
  }

  #learn({ call, storage, assignment }: NonNullable<PendingCall["sent"]>, outcome: Outcome): Outcome {
    const { history } = this;
    const { tool, args, doubt } = call;
    const isNewcomer = doubt === "otherBrowser";
    const isChoice = String(args.machine).startsWith(HERE);
    const hasMoved = history.hasWorkedElsewhere(storage, call);
    if (!outcome.ok) {
      // A call that a tab took and never answered may have been applied there.
      const isUnanswered = outcome.status === 503;
      if (isUnanswered && !hasMoved) history.record(call, storage, { isNewcomer });
      assignment?.leave(isUnanswered || isChoice ? "maybe" : "no");
      return outcome;
    }
    const { machine: answered, notes } = outcome.value;
    const machine = isChoice && answered === undefined ? String(args.machine).slice(HERE.length) : answered;
    const took =
      typeof machine === "string" && (tool === "loadMedia" || machine !== args.machine) ? machine : undefined;
    const isBack = hasMoved && tool !== "loadMedia" && history.hasMachine(call, storage, machine);
    const isSpare = took === undefined && assignment !== undefined && assignment.candidates.length > 0;
    if (typeof machine === "string" && !isSpare)
      history.record(call, storage, { isNewcomer: isNewcomer && !isChoice, took });
    const isBound = tool === "loadMedia" || isChoice;
    assignment?.leave(isBound ? "yes" : took === undefined ? "no" : "maybe");
    if (!isBack) return outcome;
    return {
      ...outcome,
      value: { ...outcome.value, notes: [MOVED, ...(Array.isArray(notes) ? notes : [])] },
    };
  }
}
