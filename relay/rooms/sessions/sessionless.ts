import { nanoid } from "nanoid";
import * as z from "zod";
import { keepNewest } from "../../../worker/base/bounded-map.ts";
import {
  advance,
  type Counter,
  count,
  LOST_IN_RESTART,
  levelWith,
  type MachineKind,
  mayBeEarly,
  type Numbered,
  pin,
} from "./counters.ts";
import type { NoteStore } from "./note-store.ts";
import { newSessionId } from "./session-history.ts";

/** How long a request waits for earlier requests that it may have overtaken. */
const OVERTAKEN_MS = 200;
/** The TypeScript SDK retries after 250 ms, and ten times at most. */
const RETRY_MS = 2000;
const MAX_ROUNDS = 8;
const MAX_GROUPS = 500;
const MAX_EARLY = 5000;

const storedCounters = z.array(
  z.object({
    last: z.number(),
    slack: z.number(),
    heardAt: z.number(),
    sessions: z.array(z.string()).min(1),
    former: z.array(z.string()),
  }),
);

/** Clients whose requests look the same except for their numbers. */
interface ClientGroup {
  key: string;
  /** The prefix of their sessions' ids, which the page shows. */
  label: string;
  counters: Counter[];
  waiting: { request: ClientRequest; resolve(sender: Sender): void; isOverdue: boolean }[];
  /** The call that was sent back to be retried, and has not come again yet. */
  retry?: { state: string; counter: Counter; round: number } | undefined;
  /** A session that has no machine, for calls whose client is not known. */
  spare: Partial<Record<MachineKind, string>>;
}

export interface ClientRequest extends Numbered {
  /** For a tool call, this says whether it names a machine. */
  call?: "named" | "unnamed" | undefined;
  /** The request's `requestState`. */
  state?: string | undefined;
}

/** One request of a client that has no session, and the counter that took it. */
export interface Sender extends ClientRequest {
  /** If this is set, the call must not run, and is sent back with this as its `requestState`. */
  retryWith?: string;
  group: ClientGroup;
  counter: Counter;
  turn: number;
}

export interface Assignment {
  session: string;
  /** If the client could not be identified, these are the sessions that it may have. The call runs in none of them. */
  candidates: string[];
  /** Call this once the call has ended, with whether it bound the session to a machine. */
  leave(tookMachine: "yes" | "no" | "maybe"): void;
}

/**
 * The newer MCP revision has no sessions, so two clients of one program differ only in their JSON-RPC request numbers.
 * This follows each client's numbers with a `Counter`, and so gives each a session of its own.
 */
export class SessionlessClients {
  readonly #groups = new Map<string, ClientGroup>();
  /** The requests that came before a tab had brought the counters that an earlier relay stored. They are counted again when one does. */
  #beforeRestore: Sender[] | undefined = [];
  /** Each call under way has an assignment here, because it may be about to give its session a machine. */
  readonly #assignments = new Set<Assignment>();

  constructor(private readonly notes: NoteStore) {}

  /**
   * Every request must pass through here, and not only tool calls. `key` is a digest of all that identifies its client.
   */
  identify(key: string, name: string, request: ClientRequest): Promise<Sender> {
    const group = this.#group(key, name);
    return new Promise((resolve) => {
      const { retry } = group;
      if (retry && retry.state === request.state) {
        group.retry = undefined;
        const counter = advance(retry.counter, request.number);
        resolve(this.#admit({ ...request, group, counter, turn: ++counter.turn }, retry.round));
      } else {
        const waiter = { request, resolve, isOverdue: false };
        group.waiting.push(waiter);
        group.waiting.sort((a, b) => (a.request.number ?? -1) - (b.request.number ?? -1));
        this.#countWaiting(group);
        if (group.waiting.includes(waiter)) this.#after(OVERTAKEN_MS, group, () => (waiter.isOverdue = true));
      }
      this.#countWaiting(group);
    });
  }

  /** Call this once a tab has brought the notes of an earlier relay. */
  restore(): void {
    const early = this.#beforeRestore;
    this.#beforeRestore = undefined;
    if (!early) return;
    for (const group of this.#groups.values()) {
      const counters = this.#stored(group.key);
      if (counters.length > 0)
        this.#recount(
          group,
          counters,
          early.filter((sender) => sender.group === group),
        );
      this.#store(group);
    }
  }

  /** Chooses the session in which a call runs. `isNamed` says whether the call names a session's machine. */
  assign(
    sender: Sender,
    kind: MachineKind,
    { hasMachine, isNamed }: Record<"hasMachine" | "isNamed", (session: string) => boolean>,
  ): Assignment {
    const { group, counter } = sender;
    const possible = counter.sessions[kind];
    const isLatest = () => counter.turn === sender.turn;
    const known =
      [...possible, ...counter.former].find(isNamed) ?? (possible.length === 1 ? possible[0] : undefined);
    if (known !== undefined)
      return this.#begin(known, [], (tookMachine) => {
        if (tookMachine === "yes" && isLatest()) pin(counter, kind, known);
        this.#store(group);
      });

    const session = group.spare[kind] ?? `${group.label}${nanoid()}`;
    group.spare[kind] = undefined;
    const isBusy = (other: string) =>
      [...this.#assignments].some((assignment) => assignment.session === other);
    const isAmbiguous = possible.some((other) => hasMachine(other) || isBusy(other));
    if (!isAmbiguous && isLatest()) {
      counter.sessions[kind] = [session];
      this.#store(group);
      return this.#begin(session, []);
    }
    for (const { sessions } of isLatest() ? [counter] : group.counters)
      if (sessions[kind].some((other) => possible.includes(other)))
        sessions[kind] = [...sessions[kind], session];
    return this.#begin(session, possible, (tookMachine) => {
      // Whichever client it was, it now has this machine.
      if (tookMachine === "yes" && isLatest()) pin(counter, kind, session);
      if (tookMachine === "no") {
        for (const { sessions } of group.counters)
          sessions[kind] = sessions[kind].filter((other) => other !== session);
        group.spare[kind] = session;
      }
      this.#store(group);
    });
  }

  #begin(session: string, candidates: string[], leave?: Assignment["leave"]): Assignment {
    const assignment: Assignment = {
      session,
      candidates,
      leave: (tookMachine) => {
        this.#assignments.delete(assignment);
        leave?.(tookMachine);
      },
    };
    this.#assignments.add(assignment);
    return assignment;
  }

  #group(key: string, name: string): ClientGroup {
    const group = this.#groups.get(key) ?? {
      key,
      label: `${name.replace(/[^\w-]/g, "").slice(0, 11) || "agent"}-`,
      counters: this.#stored(key),
      waiting: [],
      spare: {},
    };
    this.#groups.delete(key);
    this.#groups.set(key, group);
    keepNewest(this.#groups, MAX_GROUPS);
    return group;
  }

  /** Counts requests in the order of their numbers. It stops while a retry is awaited, as that will move a counter. */
  #countWaiting(group: ClientGroup): void {
    const { waiting } = group;
    for (let next = waiting[0]; next && !group.retry; next = waiting[0]) {
      const { request, resolve } = next;
      if (mayBeEarly(group.counters, request) && !waiting.some(({ isOverdue }) => isOverdue)) return;
      waiting.shift();
      resolve(this.#admit({ ...request, group, ...this.#take(group, request) }, 0));
    }
  }

  #after(ms: number, group: ClientGroup, change: () => void): void {
    setTimeout(() => {
      change();
      this.#countWaiting(group);
    }, ms);
  }

  /** A call that leaves its client at the same number as another is sent back, because the retry moves it one ahead. */
  #admit(sender: Sender, round: number): Sender {
    const { group, counter, call, number } = sender;
    if (this.#beforeRestore && this.#beforeRestore.length < MAX_EARLY) this.#beforeRestore.push(sender);
    this.#store(group);
    const isDistinct = (other: Counter) =>
      JSON.stringify(other.sessions) !== JSON.stringify(counter.sessions);
    const level = levelWith(group.counters, counter).filter(
      (other) => call === "unnamed" || isDistinct(other),
    );
    if (!call || number !== counter.last || level.length === 0 || round === MAX_ROUNDS) return sender;
    const retry = { state: nanoid(), counter, round: round + 1 };
    group.retry = retry;
    this.#after(RETRY_MS, group, () => {
      if (group.retry === retry) group.retry = undefined;
    });
    return Object.assign(sender, { retryWith: retry.state });
  }

  #take({ counters, label }: ClientGroup, request: Numbered): Pick<Sender, "counter" | "turn"> {
    // A new client whose request number is already high began under an earlier relay, so it may have machines already.
    const isUnderWay = !request.isFirst && (request.number ?? 0) > Math.min(1, counters.length);
    const counter = count(counters, request, () =>
      isUnderWay ? newSessionId(label) : `${label}${nanoid()}`,
    );
    return { counter, turn: counter.turn };
  }

  #recount(group: ClientGroup, counters: Counter[], early: Sender[]): void {
    group.counters = counters;
    group.retry = undefined;
    // MAME needs no tab, so these clients may have launched one already.
    const launched = new Map<Counter, string[]>();
    for (const sender of early) {
      const { mame } = sender.counter.sessions;
      Object.assign(sender, this.#take(group, sender));
      launched.set(sender.counter, [...new Set([...(launched.get(sender.counter) ?? []), ...mame])]);
    }
    for (const [{ sessions }, mame] of launched) sessions.mame = mame;
  }

  #stored(key: string): Counter[] {
    return (this.notes.get(`clients ${key}`, storedCounters) ?? []).map(
      ({ last, slack, heardAt, sessions, former }) => ({
        last,
        heardAt,
        former,
        slack: Math.max(slack, LOST_IN_RESTART),
        skipped: [],
        turn: 0,
        // No MAME outlives its relay, so the stored client gets a new session for MAME.
        sessions: { console: sessions, mame: [`agent-${nanoid()}`] },
      }),
    );
  }

  #store({ key, counters }: ClientGroup): void {
    if (this.#beforeRestore) return;
    this.notes.set(
      `clients ${key}`,
      counters.map(({ last, slack, heardAt, sessions, former }) => ({
        last,
        slack,
        heardAt,
        former,
        sessions: sessions.console,
      })),
    );
  }
}
