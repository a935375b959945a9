import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { UpgradeWebSocket } from "hono/ws";
import { CallError, messageOf, quote } from "../worker/calls/errors.ts";
import { limits, megabytes } from "../worker/protocol/limits.ts";
import { TAB_SOCKET_PATH } from "../worker/protocol/wire.ts";
import type { Dispatcher } from "./calls/dispatcher.ts";
import { toolEndpoint } from "./calls/http.ts";
import type { CallLog } from "./calls/log.ts";
import type { RelayEnv } from "./env.ts";
import { jsonRpcError, mcpEndpoint } from "./mcp/endpoint.ts";
import { referencePages } from "./pages/index.ts";
import { ARCADE_SOCKET_PATH, arcadeSocket } from "./rooms/arcade-socket.ts";
import { tabSocket } from "./rooms/tab-socket.ts";
import { ownerOnly, type TrustOptions } from "./trust/guard.ts";
import { version } from "./version.ts";

const DEFAULT_LOG_LIMIT = 100;

export interface AppOptions {
  dispatcher: Dispatcher;
  log: CallLog;
  trust: TrustOptions;
  upgradeWebSocket: UpgradeWebSocket;
  /** Serves the built page. */
  site: MiddlewareHandler;
}

function explain(error: Error, c: Context): Response {
  const status = error instanceof CallError ? error.status : 500;
  return /\/mcp\/?$/.test(c.req.path)
    ? jsonRpcError(c, status, messageOf(error))
    : c.json({ error: messageOf(error) }, status);
}

const limitBody = bodyLimit({
  maxSize: limits.bodyBytes,
  onError() {
    throw new CallError(
      `A request can be ${megabytes(limits.bodyBytes)} at most. Give a large file by "path".`,
      413,
    );
  },
});

export function createApp({ dispatcher, log, trust, upgradeWebSocket, site }: AppOptions): Hono<RelayEnv> {
  return new Hono<RelayEnv>({ strict: false })
    .onError(explain)
    .notFound((c) =>
      c.json({ error: `There is nothing at ${quote(c.req.path)}. /documentation lists what there is.` }, 404),
    )
    .use(ownerOnly(trust), limitBody, (c, next) => {
      c.set("dispatcher", dispatcher);
      return next();
    })
    .route("/mcp", mcpEndpoint())
    .route("/tool", toolEndpoint())
    .route("/", referencePages())
    .get(
      TAB_SOCKET_PATH,
      upgradeWebSocket((c) => tabSocket(dispatcher.room, !c.var.isForeignPage)),
    )
    .get(
      ARCADE_SOCKET_PATH,
      upgradeWebSocket(() => arcadeSocket(dispatcher.room)),
    )
    .get("/healthz", (c) =>
      c.json({ ok: true, version, sessions: dispatcher.sessions, tabs: Number(dispatcher.room.hasTab) }),
    )
    .get("/log", (c) => {
      const limit = c.req.query("limit") ?? String(DEFAULT_LOG_LIMIT);
      if (!/^\d+$/.test(limit)) throw new CallError(`"limit" is ${quote(limit)}. Give a whole number.`);
      const records = log.latest(Number(limit));
      return c.json({ count: records.length, verbose: log.verbose, records });
    })
    .get("*", site);
}
