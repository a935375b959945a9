import { decode, encode } from "@msgpack/msgpack";
import { signal } from "@preact/signals";
import type { ArcadeNews } from "../../worker/protocol/arcade.ts";
import type {
  Call,
  FileReply,
  FileRequest,
  Outcome,
  RelayMessage,
  TabMessage,
} from "../../worker/protocol/wire.ts";
import type { Caller } from "../room/slot.ts";

const RETRY_MS = 500;
/** With no relay at all, as on a static host, trying often would only cost battery. */
const SLOWEST_RETRY_MS = 2500;
const QUICK_RETRIES = 40;

/** `refused`: another browser holds the relay's room. */
export type LinkState = "offline" | "connected" | "refused";

export interface LinkHandlers {
  call(call: Call, caller: Caller): Promise<Outcome>;
  cancel(id: string): void;
  arcade(news: ArcadeNews): void;
  welcome(idleMs: number): void;
  sessionOpened(session: string, client: string): void;
  sessionEnded(session: string): Promise<void>;
}

/** The tab's socket to the relay. It reconnects by itself, and calls go on while it is down. */
export class RelayLink {
  readonly state = signal<LinkState>("offline");
  #socket: WebSocket | undefined;
  #retry: ReturnType<typeof setTimeout> | undefined;
  #failures = 0;
  #requests = 0;
  readonly #awaitedFiles = new Map<number, (reply: FileReply) => void>();

  constructor(
    private readonly url: URL,
    private readonly storage: string,
    private readonly handlers: LinkHandlers,
  ) {
    this.connect();
  }

  connect({ takeOver = false } = {}): void {
    this.close();
    const socket = new WebSocket(this.url);
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.send({ type: "hello", storage: this.storage, takeOver });
    let wasRefused = false;
    socket.onmessage = ({ data }) => {
      const message = decode(data) as RelayMessage;
      wasRefused = message.type === "refused";
      void this.#receive(message);
    };
    socket.onclose = () => {
      this.close();
      this.state.value = wasRefused ? "refused" : "offline";
      this.#retry = setTimeout(
        () => this.connect(),
        ++this.#failures > QUICK_RETRIES ? SLOWEST_RETRY_MS : RETRY_MS,
      );
    };
  }

  close(): void {
    clearTimeout(this.#retry);
    if (this.#socket) Object.assign(this.#socket, { onclose: null, onmessage: null }).close();
    this.#socket = undefined;
    for (const settle of this.#awaitedFiles.values())
      settle({ ok: false, status: 503, error: "The relay went away before the file was handled." });
    this.#awaitedFiles.clear();
  }

  async #receive(message: RelayMessage): Promise<void> {
    const { handlers } = this;
    switch (message.type) {
      case "welcome":
        this.#failures = 0;
        this.state.value = "connected";
        return handlers.welcome(message.idleMs);
      case "call": {
        const { id } = message.call;
        const caller: Caller = {
          file: (file) => this.#askForFile(id, file),
          progress: (progress) => this.send({ type: "progress", id, progress }),
        };
        this.send({ type: "result", id, outcome: await handlers.call(message.call, caller) });
        return;
      }
      case "arcade":
        return handlers.arcade(message.news);
      case "cancel":
        return handlers.cancel(message.id);
      case "sessionOpened":
        return handlers.sessionOpened(message.session, message.client);
      case "sessionEnded":
        await handlers
          .sessionEnded(message.session)
          .finally(() =>
            this.send({ type: "result", id: message.id, outcome: { ok: true, value: {}, images: [] } }),
          );
        return;
      case "fileReply":
        this.#awaitedFiles.get(message.request)?.(message.reply);
        this.#awaitedFiles.delete(message.request);
    }
  }

  #askForFile(id: string, file: FileRequest): Promise<FileReply> {
    const request = ++this.#requests;
    return new Promise((resolve) => {
      if (this.send({ type: "file", id, request, file })) this.#awaitedFiles.set(request, resolve);
      else
        resolve({ ok: false, status: 503, error: "The relay, which reads and writes files, has gone away." });
    });
  }

  send(message: TabMessage): boolean {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(encode(message, { ignoreUndefined: true }));
    return true;
  }
}
