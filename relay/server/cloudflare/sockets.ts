/** Adapts Cloudflare's WebSockets to Hono's routes. Hono's own helper never reports that a socket has opened. */
import type { Context } from "hono";
import { defineWebSocketHelper, WSContext, type WSEvents, type WSReadyState } from "hono/ws";

export interface ServerSocket extends WebSocket {
  accept(): void;
  /** An attachment stays with its socket while the Durable Object hibernates. */
  serializeAttachment(value: unknown): void;
  deserializeAttachment(): unknown;
}

declare const WebSocketPair: new () => [WebSocket, ServerSocket];

/** Tells `events` that a socket is open, and of its closing from either end. */
export function openSocket(server: ServerSocket, events: WSEvents): WSContext {
  const socket = new WSContext({
    close(code = 1000, reason = "") {
      if (server.readyState !== WebSocket.CLOSED) server.close(code, reason);
      events.onClose?.(new CloseEvent("close"), socket);
    },
    send: (data) => server.readyState === WebSocket.OPEN && server.send(data),
    get readyState() {
      return server.readyState as WSReadyState;
    },
  });
  events.onOpen?.(new Event("open"), socket);
  return socket;
}

export function upgradeWith(accept: (server: ServerSocket, events: WSEvents, c: Context) => void) {
  return defineWebSocketHelper((c, events) => {
    if (c.req.header("Upgrade")?.toLowerCase() !== "websocket") return undefined;
    const { 0: client, 1: server } = new WebSocketPair();
    accept(server, events, c);
    return new Response(null, { status: 101, webSocket: client } as ResponseInit);
  });
}
