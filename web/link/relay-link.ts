import { decode, encode } from "@msgpack/msgpack";
import { signal } from "@preact/signals";
import { failure, success } from "../../worker/base/calls/outcome.ts";
import type { ArcadeNews } from "../../worker/base/protocol/arcade.ts";
import type { BuilderReply } from "../../worker/base/protocol/builder.ts";
import type { GuestRequest } from "../../worker/base/protocol/guests.ts";
import type {
  Call,
  FileReply,
  LoadedRoms,
  Outcome,
  RelayMessage,
  TabMessage,
} from "../../worker/base/protocol/wire.ts";
import { KEEP_ALIVE, NO_DEFAULT_ROOM } from "../../worker/base/protocol/wire.ts";
import type { Caller } from "../workspace/machine-handle.ts";
import { RelayNotes } from "./relay-notes.ts";
import { isLoopback, keepAlive, untilRelayAnswers, whyBlocked } from "./sockets.ts";

/** With more than this waiting to be sent, further pictures and sound would only arrive late. */
const BEHIND_BYTES = 256 * 1024;

/**
 * `refused` means that another browser holds the relay's room, `hosted` that the relay has only shared rooms, and
 * `blocked` that this browser does not let the page reach the relay.
 */
export type LinkState = "offline" | "connected" | "refused" | "hosted" | "blocked";

type Reply = FileReply | BuilderReply | Outcome;

export interface LinkHandlers {
  call(call: Call, caller: Caller): Promise<Outcome>;
  cancel(id: string): void;
  /** Only the owner's relay gets this, because a shared room's host must not learn paths. */
  loadedRoms?(): Promise<LoadedRoms>;
  vouch?(token: string): Outcome;
  guest?(guest: number, request: GuestRequest | undefined): void;
  lost?(): void;
  arcade?(news: ArcadeNews): void;
  welcome?(idleMs: number): void;
  sessionOpened(session: string, client: string, token?: string): void;
  sessionEnded(session: string, token?: string): Promise<void>;
}

/** The tab's socket to the relay. It reconnects by itself, and calls go on while it is down. */
export class RelayLink {
  readonly state = signal<LinkState>("offline");
  /** Where other machines can reach the relay. */
  readonly urls = signal<string[]>([]);
  /** Whether the relay was started with `--build`. */
  readonly builds = signal(false);
  /** What the relay last said as it closed the socket, or why the browser blocks it. */
  readonly refusal = signal("");
  #socket: WebSocket | undefined;
  #retry: AbortController | undefined;
  #isWaiting = false;
  readonly #notes: RelayNotes;
  #requests = 0;
  readonly #awaited = new Map<number, (reply: Reply) => void>();

  constructor(
    private readonly url: URL,
    private readonly identity: { storage: string; secret?: string },
    private readonly handlers: LinkHandlers,
  ) {
    this.#notes = new RelayNotes(url);
    this.connect();
  }

  get isBehind(): boolean {
    return (this.#socket?.bufferedAmount ?? 0) > BEHIND_BYTES;
  }

  connect({ takeOver = false } = {}): void {
    this.close();
    const blocked = whyBlocked(this.url);
    // Opening a blocked socket would throw. Loopback is tried anyway, because a later Safari may allow it.
    if (blocked && !isLoopback(this.url)) {
      this.#show("blocked", blocked);
      return;
    }
    const socket = new WebSocket(this.url);
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    if (this.identity.secret) keepAlive(socket);
    let [wasOpen, wasRefused] = [false, false];
    socket.onopen = () => {
      wasOpen = true;
      this.#sayHello(takeOver);
    };
    socket.onmessage = ({ data }) => {
      if (data === KEEP_ALIVE) return;
      const message = decode(data) as RelayMessage;
      wasRefused = message.type === "refused";
      void this.#receive(message);
    };
    socket.onclose = ({ code, reason }) => {
      this.close();
      if (code === NO_DEFAULT_ROOM) this.#show("hosted", reason);
      else {
        if (blocked && !wasOpen) this.#show("blocked", blocked);
        else this.#show(wasRefused ? "refused" : "offline", reason);
        void this.#reconnect();
      }
    };
  }

  #sayHello(takeOver: boolean): void {
    this.send({
      type: "hello",
      ...this.identity,
      takeOver,
      isWaiting: this.#isWaiting,
      notes: this.#notes.all,
    });
  }

  #show(state: LinkState, refusal: string): void {
    this.refusal.value = refusal;
    this.state.value = state;
  }

  async #reconnect(): Promise<void> {
    this.#retry = new AbortController();
    const { signal } = this.#retry;
    await untilRelayAnswers(this.url, signal);
    if (!signal.aborted) this.connect();
  }

  close(): void {
    this.#retry?.abort();
    if (this.#socket) Object.assign(this.#socket, { onclose: null, onmessage: null }).close();
    this.#socket = undefined;
    this.handlers.lost?.();
    for (const settle of this.#awaited.values())
      settle({ ok: false, status: 503, error: "The relay went away before it had answered." });
    this.#awaited.clear();
  }

  async #receive(message: RelayMessage): Promise<void> {
    const { handlers } = this;
    switch (message.type) {
      case "notes":
        return this.#notes.add(message.notes);
      case "refused":
        this.#isWaiting = true;
        return;
      case "sayHello":
        handlers.lost?.();
        return this.#sayHello(false);
      case "welcome":
        this.#isWaiting = false;
        this.urls.value = message.urls;
        this.builds.value = message.builds;
        this.state.value = "connected";
        return handlers.welcome?.(message.idleMs);
      case "call": {
        const { id } = message.call;
        const caller: Caller = {
          file: (file) => this.#ask({ type: "file", id, request: ++this.#requests, file }),
          builder: (asked) => this.#ask({ type: "workshop", id, request: ++this.#requests, asked }),
          progress: (progress) => this.send({ type: "progress", id, progress }),
        };
        return this.#answer(id, await handlers.call(message.call, caller));
      }
      case "arcade":
        return handlers.arcade?.(message.news);
      case "vouch":
        if (handlers.vouch) this.#answer(message.id, handlers.vouch(message.token));
        return;
      case "listRoms":
        if (handlers.loadedRoms) this.#answer(message.id, await handlers.loadedRoms().then(success, failure));
        return;
      case "guest":
        return handlers.guest?.(message.guest, message.request);
      case "cancel":
        return handlers.cancel(message.id);
      case "sessionOpened":
        return handlers.sessionOpened(message.session, message.client, message.token);
      case "sessionEnded":
        return handlers
          .sessionEnded(message.session, message.token)
          .finally(() => this.#answer(message.id, success({})));
      case "fileReply":
      case "workshopReply":
      case "buildReply":
        this.#awaited.get(message.request)?.(message.reply);
        this.#awaited.delete(message.request);
    }
  }

  #answer(id: string, outcome: Outcome): void {
    this.send({ type: "result", id, outcome });
  }

  /** Asks the relay to call `build`, because only calls that come from the relay can reach files and compilers. */
  callBuild(session: string, args: Record<string, unknown>): Promise<Outcome> {
    return this.#ask({ type: "build", request: ++this.#requests, session, args });
  }

  #ask<Expected extends Reply>(message: TabMessage & { request: number }): Promise<Expected> {
    return new Promise<Reply>((resolve) => {
      if (this.send(message)) this.#awaited.set(message.request, resolve);
      else
        resolve({ ok: false, status: 503, error: "The relay, which reads and writes files, has gone away." });
    }) as Promise<Expected>;
  }

  send(message: TabMessage): boolean {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(encode(message, { ignoreUndefined: true }));
    return true;
  }
}
