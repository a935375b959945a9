import type { Context } from "hono";

const LOOPBACK_ADDRESS = /^(::1$|(::ffff:)?127\.)/;
const PROXY_HEADERS = [
  "Forwarded",
  "X-Forwarded-For",
  "X-Forwarded-Host",
  "X-Forwarded-Proto",
  "X-Real-IP",
  "CF-Connecting-IP",
  "Via",
];

export type PeerAddress = (c: Context) => string | undefined;

/** From this machine, and not by way of a proxy on it. */
export function isDirect(c: Context, peerAddress: PeerAddress): boolean {
  return LOOPBACK_ADDRESS.test(peerAddress(c) ?? "") && !PROXY_HEADERS.some((name) => c.req.header(name));
}

/** For limits alone. Only a proxy on this machine is believed, and only about the hop that it saw. */
export function clientAddress(c: Context, peerAddress: PeerAddress): string {
  const peer = peerAddress(c) ?? "";
  return (LOOPBACK_ADDRESS.test(peer) && c.req.header("X-Forwarded-For")?.split(",").at(-1)?.trim()) || peer;
}
