import { signal } from "@preact/signals";
import { nanoid } from "nanoid";
import { keepNewest } from "../../../worker/base/bounded-map.ts";
import {
  ANONYMOUS_SESSION,
  type Call,
  type Outcome,
  PERSON_SESSION,
} from "../../../worker/base/protocol/wire.ts";
import { describeCall, describeOutcome, type FeedEntry } from "./entry.ts";

const KEPT = 200;
/** An agent can make hundreds of calls a second, and must not wait for the page to draw each. */
const PUBLISH_MS = 150;
/** An editor makes these calls many times a second, so a session has one entry for each, which is kept up to date. */
const POLLS = ["host status", "watch messages"];
const CLIENTS = "romtab.clients";

type News = { entries: FeedEntry[] } | "hello";

/** The latest calls, shared with the other tabs of this browser. */
export class Feed {
  /** The entries are ordered oldest first. */
  readonly entries = signal<FeedEntry[]>([]);
  readonly #unpublished = new Map<string, FeedEntry>();
  readonly #channel = new BroadcastChannel("romtab.feed");
  /** Clients' names are stored, because a client gives its name only once and the page may reload afterwards. */
  readonly #clients = new Map<string, string>(JSON.parse(localStorage.getItem(CLIENTS) ?? "[]"));
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor() {
    this.#channel.onmessage = ({ data }: MessageEvent<News>) => {
      if (data === "hello") this.#channel.postMessage({ entries: this.entries.value });
      else this.merge(data.entries);
    };
    this.#channel.postMessage("hello");
  }

  nameOf(session: string): string {
    if (session === PERSON_SESSION) return "You";
    if (session === ANONYMOUS_SESSION) return "HTTP caller";
    const client = this.#clients.get(session);
    return client === undefined ? session.slice(0, 16) : `${client} ${session.slice(0, 4)}`;
  }

  async follow(
    call: Pick<Call, "id" | "session" | "tool" | "args">,
    pending: Promise<Outcome>,
  ): Promise<Outcome> {
    const started = performance.now();
    const described = describeCall(call);
    const id = POLLS.includes(described.title) ? `${call.session} ${described.title}` : call.id;
    const entry = { ...this.#common(call.session), id, kind: "call", ...described } as const;
    this.#add(entry);
    const outcome = await pending;
    this.#add({ ...entry, ended: describeOutcome(outcome, performance.now() - started) });
    return outcome;
  }

  sessionOpened(session: string, client: string): void {
    this.#clients.set(session, client);
    localStorage.setItem(CLIENTS, JSON.stringify([...this.#clients].slice(-KEPT)));
    this.#add({ ...this.#common(session), kind: "connected" });
  }

  sessionEnded(session: string): void {
    this.#add({ ...this.#common(session), kind: "disconnected" });
  }

  merge(entries: FeedEntry[]): void {
    const byId = new Map([...this.entries.peek(), ...entries].map((entry) => [entry.id, entry]));
    this.entries.value = [...byId.values()].slice(-KEPT);
  }

  #common(session: string) {
    return { id: nanoid(), at: Date.now(), session, who: this.nameOf(session) };
  }

  #add(entry: FeedEntry): void {
    this.#unpublished.set(entry.id, entry);
    keepNewest(this.#unpublished, KEPT);
    this.#timer ??= setTimeout(() => {
      const entries = [...this.#unpublished.values()];
      this.#unpublished.clear();
      this.#timer = undefined;
      this.merge(entries);
      this.#channel.postMessage({ entries });
    }, PUBLISH_MS);
  }
}
