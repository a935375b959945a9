import type { Context, MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { timingSafeEqual } from "hono/utils/buffer";
import { CallError, quote } from "../../../worker/base/errors.ts";
import { ROOM_ID, TOKEN } from "../../../worker/base/protocol/guests.ts";
import { TAB_SOCKET_PATH } from "../../../worker/base/protocol/wire.ts";
import type { RelayEnv } from "../http/env.ts";
import { isDirect, type PeerAddress } from "./peer.ts";

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;
/** The routes that a guest needs: the page's files, and all of a room's routes except its tab's socket. */
const OPEN_TO_GUESTS = new RegExp(
  `^/(assets/[\\w.-]+|icon[\\w.-]*|manifest\\.webmanifest|r/${ROOM_ID}/(guest|${TOKEN}/.*))?$`,
);
const TAB_SOCKETS = new RegExp(`^(/r/${ROOM_ID})?${TAB_SOCKET_PATH}$`);
/** The longest that browsers keep a cookie. */
const COOKIE_SECONDS = 400 * 24 * 3600;

export interface TrustOptions {
  token: string;
  allowedOrigins: string[];
  peerAddress: PeerAddress;
  /** The address of a proxy or tunnel in front. Its requests can look local, so the owner then needs the token. */
  publicUrl?: URL | undefined;
}

async function hasToken(c: Context, token: string): Promise<boolean> {
  // Cookies ignore the port, and each relay on a host has a token of its own.
  const cookie = `romtab-token-${new URL(c.req.url).port}`;
  const inQuery = c.req.query("token");
  const given =
    /^Bearer (.+)$/i.exec(c.req.header("Authorization") ?? "")?.[1] ?? inQuery ?? getCookie(c, cookie);
  if (given === undefined || !(await timingSafeEqual(given, token))) return false;
  // The token is kept in a cookie, because a page cannot put a header on its own files or its socket.
  if (inQuery !== undefined)
    setCookie(c, cookie, token, { httpOnly: true, sameSite: "Strict", maxAge: COOKIE_SECONDS });
  return true;
}

function isOwnOrigin(origin: string, host: string): boolean {
  if (!URL.canParse(origin)) return false;
  const other = new URL(origin).host;
  const [own, theirs] = [host, other].map((name) => LOOPBACK_HOST.exec(name));
  return other === host || (!!own && !!theirs && own[2] === theirs[2]);
}

/**
 * The owner is a caller with the token or, unless the relay is published, one on loopback with a loopback Host. Others
 * get only what links need, and another site's page gets nothing.
 */
export function guard({
  token,
  allowedOrigins,
  peerAddress,
  publicUrl,
}: TrustOptions): MiddlewareHandler<RelayEnv> {
  return async (c, next) => {
    const host = c.req.header("Host") ?? new URL(c.req.url).host;
    const origin = c.req.header("Origin");
    const isForeignPage = origin !== undefined && !isOwnOrigin(origin, host) && origin !== publicUrl?.origin;
    if (isForeignPage && !(allowedOrigins.includes(origin) && TAB_SOCKETS.test(c.req.path))) {
      throw new CallError(
        `A page on ${quote(origin)} may not call this relay. To let it be the tab, start romtab with --allow-origin.`,
        403,
      );
    }
    const isLocal = !publicUrl && isDirect(c, peerAddress);
    const isLocalOwner = isLocal && LOOPBACK_HOST.test(host);
    const isOwner = isLocalOwner || (await hasToken(c, token));
    // A local request for a name that is not loopback's is what DNS rebinding looks like.
    if (!isOwner && isLocal)
      throw new CallError(
        `The Host ${quote(host)} is not this relay's. Use 127.0.0.1, or send the token.`,
        403,
      );
    if (!isOwner && !OPEN_TO_GUESTS.test(c.req.path)) {
      throw new CallError(
        publicUrl
          ? 'This relay is published, so even its own machine must send the token that it printed: "Authorization: Bearer <token>", or ?token=<token>.'
          : 'From another machine or through a proxy, send the relay\'s token: "Authorization: Bearer <token>". Behind a proxy, start romtab with --public-url.',
        401,
      );
    }
    c.set("role", isOwner ? "owner" : "agent");
    c.set("isForeignPage", isForeignPage);
    c.set("neededToken", isOwner && !isLocalOwner ? token : undefined);
    await next();
  };
}
