import { decode, encode } from "@msgpack/msgpack";
import type { WSContext, WSEvents } from "hono/ws";
import { KEEP_ALIVE, type RelayMessage, TAB_SOCKET_PATH } from "../../../worker/base/protocol/wire.ts";
import { guestSocket, roomTabSocket } from "../../rooms/shared/room-sockets.ts";
import { clientAddress } from "../trust/peer.ts";
import { createApp, type Env, peerAddress } from "./app.ts";
import { openSocket, type ServerSocket, upgradeWith } from "./sockets.ts";

declare const WebSocketRequestResponsePair: new (request: string, response: string) => unknown;

interface DurableObjectState {
  acceptWebSocket(socket: ServerSocket): void;
  getWebSockets(): ServerSocket[];
  setWebSocketAutoResponse(pair: unknown): void;
}

/** All that is known of a socket after hibernation. */
interface Attachment {
  origin: string;
  room: string;
  address: string;
  isTab: boolean;
  /** A guest's first message, which holds its token. */
  join?: ArrayBuffer;
}

/** A real `join` is far smaller than this, and an attachment may not exceed 2 KB. */
const MAX_JOIN_BYTES = 1024;

const attachmentOf = (server: ServerSocket) => server.deserializeAttachment() as Attachment;

/**
 * One shared room, as a Durable Object. After ten quiet seconds Cloudflare drops it from memory and stops charging for
 * it, but keeps its sockets open. Waking is then like a restart of the relay that nobody notices: the tab is asked to say
 * hello again, and each guest's `join` is repeated for it.
 */
export class RoomObject {
  #relay: ReturnType<typeof createApp> | undefined;
  readonly #open = new WeakMap<ServerSocket, { events: WSEvents; socket: WSContext }>();
  /** The tab that has been asked to say hello again, and has not yet. */
  #awaited: { tab: ServerSocket; stopWaiting(): void } | undefined;
  readonly #awake: Promise<void>;

  constructor(
    private readonly state: DurableObjectState,
    private readonly env: Env,
  ) {
    state.setWebSocketAutoResponse(new WebSocketRequestResponsePair(KEEP_ALIVE, KEEP_ALIVE));
    this.#awake = this.#wake(state.getWebSockets());
  }

  fetch(request: Request): Response | Promise<Response> {
    return this.#relayAt(new URL(request.url).origin).app.fetch(request, this.env);
  }

  async webSocketMessage(server: ServerSocket, data: ArrayBuffer | string): Promise<void> {
    if (server !== this.#awaited?.tab) await this.#awake;
    // Anything that the tab sent before its hello is dropped, because the guests are about to join afresh.
    else if ((decode(data as ArrayBuffer) as { type?: string }).type === "hello") this.#awaited.stopWaiting();
    else return;
    const attachment = attachmentOf(server);
    if (!attachment.isTab && !attachment.join && (data as ArrayBuffer).byteLength <= MAX_JOIN_BYTES)
      server.serializeAttachment({ ...attachment, join: data });
    this.#deliver(server, data);
  }

  async webSocketClose(server: ServerSocket): Promise<void> {
    if (server !== this.#awaited?.tab) await this.#awake;
    this.#open.get(server)?.socket.close();
  }

  webSocketError(server: ServerSocket): Promise<void> {
    return this.webSocketClose(server);
  }

  async #wake(sockets: ServerSocket[]): Promise<void> {
    const open = sockets.filter(({ readyState }) => readyState === WebSocket.OPEN);
    const tab = open.find((server) => attachmentOf(server).isTab);
    if (tab) {
      await new Promise<void>((stopWaiting) => {
        this.#awaited = { tab, stopWaiting };
        this.#reopen(tab, stopWaiting);
        tab.send(encode({ type: "sayHello" } satisfies RelayMessage));
      });
      this.#awaited = undefined;
    }
    for (const server of open.filter((other) => other !== tab)) {
      this.#reopen(server);
      const { join } = attachmentOf(server);
      if (join) this.#deliver(server, join);
    }
  }

  #reopen(server: ServerSocket, onClose?: () => void): void {
    const { origin, room, address, isTab } = attachmentOf(server);
    const { rooms } = this.#relayAt(origin);
    const events = (isTab ? roomTabSocket : guestSocket)(() => rooms.connect(room, address));
    this.#listen(server, {
      ...events,
      onClose(event, socket) {
        events.onClose?.(event, socket);
        onClose?.();
      },
    });
  }

  #listen(server: ServerSocket, events: WSEvents): void {
    this.#open.set(server, { events, socket: openSocket(server, events) });
  }

  #deliver(server: ServerSocket, data: ArrayBuffer | string): void {
    const open = this.#open.get(server);
    open?.events.onMessage?.(new MessageEvent("message", { data }), open.socket);
  }

  #relayAt(origin: string): ReturnType<typeof createApp> {
    this.#relay ??= createApp(
      origin,
      upgradeWith((server, events, c) => {
        this.state.acceptWebSocket(server);
        server.serializeAttachment({
          origin,
          room: c.req.param("room") as string,
          address: clientAddress(c, peerAddress),
          isTab: c.req.path.endsWith(TAB_SOCKET_PATH),
        } satisfies Attachment);
        this.#listen(server, events);
      }),
    );
    return this.#relay;
  }
}
