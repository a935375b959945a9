import type { Context } from "hono";
import type { UpgradeWebSocket } from "hono/ws";
import type { Catalog } from "../../../worker/base/protocol/catalog.ts";
import { RoomDirectory } from "../../rooms/shared/room-directory.ts";
import { createPublicApp } from "../public-app.ts";

/** The build replaces this name with the catalog. */
declare const CATALOG: Catalog;

interface Fetcher {
  fetch(request: Request): Promise<Response>;
}

/** The bindings of `wrangler.json`. */
export interface Env {
  ASSETS: Fetcher;
  ROOMS: { idFromName(name: string): unknown; get(id: unknown): Fetcher };
}

export const peerAddress = (c: Context) => c.req.header("CF-Connecting-IP");

export function createApp(origin: string, upgradeWebSocket: UpgradeWebSocket) {
  const rooms = new RoomDirectory({ catalog: CATALOG, urls: () => [origin] });
  const app = createPublicApp({
    rooms,
    upgradeWebSocket,
    peerAddress,
    async site(c, next) {
      const response = await (c.env as Env).ASSETS.fetch(c.req.raw);
      return response.status === 404 ? next() : new Response(response.body, response);
    },
  });
  return { app, rooms };
}
