/** The public relay on Cloudflare Workers. Each room is a Durable Object that runs the same app, and stores nothing. */
import { defineWebSocketHelper, WSContext, type WSReadyState } from "hono/ws";
import type { Catalog } from "../../worker/protocol/catalog.ts";
import { ROOM_ID } from "../../worker/protocol/guests.ts";
import { createPublicApp } from "../sharing/public-app.ts";
import { RoomDirectory } from "../sharing/room-directory.ts";

/** The build puts it here. */
declare const CATALOG: Catalog;
declare const WebSocketPair: new () => [WebSocket, WebSocket & { accept(): void }];

interface Fetcher {
  fetch(request: Request): Promise<Response>;
}

interface Env {
  ASSETS: Fetcher;
  ROOMS: { idFromName(name: string): unknown; get(id: unknown): Fetcher };
}

const ROOM_PATH = new RegExp(`^/r/(${ROOM_ID})/`);

/** Hono's own helper for Workers never says that a socket has opened. */
const upgradeWebSocket = defineWebSocketHelper((c, events) => {
  if (c.req.header("Upgrade")?.toLowerCase() !== "websocket") return undefined;
  const { 0: client, 1: server } = new WebSocketPair();
  const close = (code = 1000, reason = "") => {
    if (server.readyState !== WebSocket.CLOSED) server.close(code, reason);
    events.onClose?.(new CloseEvent("close"), socket);
  };
  const socket = new WSContext({
    close,
    send: (data) => server.readyState === WebSocket.OPEN && server.send(data),
    get readyState() {
      return server.readyState as WSReadyState;
    },
  });
  server.binaryType = "arraybuffer";
  server.accept();
  server.addEventListener("message", (event) => events.onMessage?.(event, socket));
  for (const ending of ["close", "error"]) server.addEventListener(ending, () => close());
  events.onOpen?.(new Event("open"), socket);
  return new Response(null, { status: 101, webSocket: client } as ResponseInit);
});

function createApp(origin: string) {
  return createPublicApp({
    rooms: new RoomDirectory({ catalog: CATALOG, urls: () => [origin] }),
    upgradeWebSocket,
    peerAddress: (c) => c.req.header("CF-Connecting-IP"),
    async site(c, next) {
      const response = await (c.env as Env).ASSETS.fetch(c.req.raw);
      return response.status === 404 ? next() : new Response(response.body, response);
    },
  });
}

export class Room {
  #app: ReturnType<typeof createApp> | undefined;

  constructor(
    _: unknown,
    private readonly env: Env,
  ) {}

  fetch(request: Request): Response | Promise<Response> {
    this.#app ??= createApp(new URL(request.url).origin);
    return this.#app.fetch(request, this.env);
  }
}

let front: Room | undefined;

export default {
  fetch(request: Request, env: Env): Response | Promise<Response> {
    const id = ROOM_PATH.exec(new URL(request.url).pathname)?.[1];
    front ??= new Room(undefined, env);
    return (id === undefined ? front : env.ROOMS.get(env.ROOMS.idFromName(id))).fetch(request);
  },
};
