import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";

const LOOPBACK_ADDRESS = /^(::1$|(::ffff:)?127\.)/;
const PROXY_HEADERS = [
  "Forwarded",
  "X-Forwarded-For",
  "X-Forwarded-Host",
  "X-Forwarded-Proto",
  "X-Forwarded-Port",
  "X-Forwarded-Server",
  "True-Client-IP",
  "X-Real-IP",
  "CF-Connecting-IP",
  "Via",
];

export type PeerAddress = (c: Context) => string | undefined;

/**
 * nginx adds no header unless it is told to. By default it speaks HTTP/1.0, which no browser or MCP client does, and its
 * usual recipe for WebSockets says "Connection: upgrade" in requests that ask for no upgrade.
 */
function looksProxied(c: Context): boolean {
  return (
    PROXY_HEADERS.some((name) => c.req.header(name)) ||
    (c.env as Partial<HttpBindings> | undefined)?.incoming?.httpVersion === "1.0" ||
    (c.req.header("Connection")?.toLowerCase() === "upgrade" && !c.req.header("Upgrade"))
  );
}

/** Whether a request came from this machine, and not through a proxy on it. */
export function isDirect(c: Context, peerAddress: PeerAddress): boolean {
  return LOOPBACK_ADDRESS.test(peerAddress(c) ?? "") && !looksProxied(c);
}

/**
 * Gives an address to count limits by, and never to trust. Only a local proxy is believed, and only about its own hop.
 */
export function clientAddress(c: Context, peerAddress: PeerAddress): string {
  const peer = peerAddress(c) ?? "";
  return (LOOPBACK_ADDRESS.test(peer) && c.req.header("X-Forwarded-For")?.split(",").at(-1)?.trim()) || peer;
}
