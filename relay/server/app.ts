import { Hono, type MiddlewareHandler } from "hono";
import type { UpgradeWebSocket } from "hono/ws";
import { CallError, quote } from "../../worker/base/errors.ts";
import { limits } from "../../worker/base/limits.ts";
import { TAB_SOCKET_PATH } from "../../worker/base/protocol/wire.ts";
import { ARCADE_SOCKET_PATH, arcadeSocket } from "../rooms/arcade-socket.ts";
import type { Dispatcher } from "../rooms/calls/dispatcher.ts";
import type { CallLog } from "../rooms/calls/log.ts";
import type { RoomDirectory } from "../rooms/shared/room-directory.ts";
import { tabSocket } from "../rooms/tab-socket.ts";
import { version } from "../rooms/version.ts";
import type { RelayEnv } from "./http/env.ts";
import { explainError, limitBody } from "./http/errors.ts";
import { confirmReachable } from "./http/reachability.ts";
import { toolEndpoint } from "./http/tool-endpoint.ts";
import { mcpEndpoint } from "./mcp/endpoint.ts";
import { ClientRoots, type RootFolders } from "./mcp/roots.ts";
import { referencePages } from "./pages/index.ts";
import { sharingRoutes } from "./sharing-routes.ts";
import { guard, type TrustOptions } from "./trust/guard.ts";

const DEFAULT_LOG_LIMIT = 100;

export interface AppOptions {
  dispatcher: Dispatcher;
  log: CallLog;
  trust: TrustOptions;
  rooms: RoomDirectory;
  rootFolders?: RootFolders;
  upgradeWebSocket: UpgradeWebSocket;
  /** Serves the built page. */
  site: MiddlewareHandler;
}

export function createApp({
  dispatcher,
  log,
  trust,
  rooms,
  rootFolders,
  upgradeWebSocket,
  site,
}: AppOptions): Hono<RelayEnv> {
  return new Hono<RelayEnv>({ strict: false })
    .onError(explainError)
    .notFound((c) =>
      c.json({ error: `There is nothing at ${quote(c.req.path)}. /documentation lists what there is.` }, 404),
    )
    .use(guard(trust))
    .route("/", sharingRoutes({ rooms, upgradeWebSocket, peerAddress: trust.peerAddress }))
    .use(limitBody(limits.bodyBytes), (c, next) => {
      c.set("dispatcher", dispatcher);
      return next();
    })
    .route("/mcp", mcpEndpoint(new ClientRoots(rootFolders)))
    .route("/tool", toolEndpoint())
    .route("/", referencePages())
    .get(
      TAB_SOCKET_PATH,
      upgradeWebSocket((c) => tabSocket(dispatcher.consoles, !c.var.isForeignPage)),
      confirmReachable,
    )
    .get(
      ARCADE_SOCKET_PATH,
      upgradeWebSocket(() => arcadeSocket(dispatcher.room)),
    )
    .get("/healthz", (c) =>
      c.json({ ok: true, version, sessions: dispatcher.sessions, tabs: Number(dispatcher.room.hasTab) }),
    )
    .get("/token", (c) => c.json({ token: c.var.neededToken }, 200, { "Cache-Control": "no-store" }))
    .get("/log", (c) => {
      const limit = c.req.query("limit") ?? String(DEFAULT_LOG_LIMIT);
      if (!/^\d+$/.test(limit)) throw new CallError(`"limit" is ${quote(limit)}. Give a whole number.`);
      const records = log.latest(Number(limit));
      return c.json({ count: records.length, verbose: log.verbose, records });
    })
    .get("*", site);
}
