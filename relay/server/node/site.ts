import { fileURLToPath } from "node:url";
import { serveStatic } from "@hono/node-server/serve-static";
import type { MiddlewareHandler } from "hono";

const PAGES = ["/", "/index.html", "/livestream"];

/** Serves the built page. Behind a proxy, `Host` may name loopback even though the visitor is far away. */
export function site(dist: URL, { isBehindProxy = false } = {}): MiddlewareHandler {
  const files = serveStatic({
    root: fileURLToPath(new URL("web", dist)),
    rewriteRequestPath: (path) => (PAGES.includes(path) ? "/index.html" : path),
  });
  return async (c, next) => {
    const url = new URL(c.req.url);
    // Storage belongs to an origin, so each other name for loopback would be another, empty library.
    if (!isBehindProxy && PAGES.includes(c.req.path) && ["localhost", "[::1]"].includes(url.hostname)) {
      url.hostname = "127.0.0.1";
      return c.redirect(url);
    }
    c.header("Cache-Control", c.req.path.startsWith("/assets/") ? "max-age=31536000, immutable" : "no-cache");
    c.header("X-Frame-Options", "SAMEORIGIN");
    return files(c, next);
  };
}
