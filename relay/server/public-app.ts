import { Hono, type MiddlewareHandler } from "hono";
import { CallError } from "../../worker/base/errors.ts";
import { NO_DEFAULT_ROOM, TAB_SOCKET_PATH } from "../../worker/base/protocol/wire.ts";
import { version } from "../rooms/version.ts";
import type { RelayEnv } from "./http/env.ts";
import { explainError } from "./http/errors.ts";
import { confirmReachable } from "./http/reachability.ts";
import { type SharingOptions, sharingRoutes } from "./sharing-routes.ts";

/** Cores and QuickJS need WASM to be compiled, and pictures and clips need blobs. */
const POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const secureHeaders: MiddlewareHandler = async (c, next) => {
  await next();
  if (c.req.header("Upgrade")) return;
  c.header("Content-Security-Policy", POLICY);
  c.header("Referrer-Policy", "no-referrer");
  c.header("X-Content-Type-Options", "nosniff");
};

/**
 * A relay for strangers, on Node or on Cloudflare. It has no owner, so no address or header gains anything, and any
 * page may bring a room to it.
 */
export function createPublicApp(options: SharingOptions & { site: MiddlewareHandler }): Hono<RelayEnv> {
  return new Hono<RelayEnv>({ strict: false })
    .onError(explainError)
    .notFound((c) =>
      explainError(
        new CallError(
          "This is a hosted relay, and there is nothing here. Open its page, and use Share to get an agent's URL.",
          404,
        ),
        c,
      ),
    )
    .use(secureHeaders)
    .route("/", sharingRoutes(options))
    .get(
      TAB_SOCKET_PATH,
      options.upgradeWebSocket(() => ({ onOpen: (_, socket) => socket.close(NO_DEFAULT_ROOM) })),
      confirmReachable,
    )
    .get("/healthz", (c) => c.json({ ok: true, version, public: true }))
    .get("*", options.site);
}
