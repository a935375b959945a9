import type { Context, MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { timingSafeEqual } from "hono/utils/buffer";
import { CallError, quote } from "../../worker/calls/errors.ts";
import { ROOM_ID, TOKEN } from "../../worker/protocol/guests.ts";
import { TAB_SOCKET_PATH } from "../../worker/protocol/wire.ts";
import type { RelayEnv } from "../env.ts";
import { isDirect, type PeerAddress } from "./peer.ts";

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;
/** All that a guest needs: the page's files, and a room's routes but for that of its tab. */
const OPEN_TO_GUESTS = new RegExp(
  `^/(assets/[\\w.-]+|icon[\\w.-]*|manifest\\.webmanifest|r/${ROOM_ID}/(guest|${TOKEN}/.*))?$`,
);
const TAB_SOCKETS = new RegExp(`^(/r/${ROOM_ID})?${TAB_SOCKET_PATH}$`);
const TOKEN_COOKIE = "romtab-token";

export interface TrustOptions {
  token: string;
  allowedOrigins: string[];
  peerAddress: PeerAddress;
  /** Of a proxy or tunnel in front. */
  publicUrl?: URL | undefined;
}

async function hasToken(c: Context, token: string): Promise<boolean> {
  const inQuery = c.req.query("token");
  const given =
    /^Bearer (.+)$/i.exec(c.req.header("Authorization") ?? "")?.[1] ?? inQuery ?? getCookie(c, TOKEN_COOKIE);
  if (given === undefined || !(await timingSafeEqual(given, token))) return false;
  // A page cannot put a header on its own files or its socket.
  if (inQuery !== undefined) setCookie(c, TOKEN_COOKIE, token, { httpOnly: true, sameSite: "Strict" });
  return true;
}

function isOwnOrigin(origin: string, host: string): boolean {
  if (!URL.canParse(origin)) return false;
  const other = new URL(origin).host;
  const [own, theirs] = [host, other].map((name) => LOOPBACK_HOST.exec(name));
  return other === host || (!!own && !!theirs && own[2] === theirs[2]);
}

/**
 * The owner is loopback with a loopback Host, or the token. Others get only what links need, and another site's page
 * gets nothing.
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
    const isLocal = isDirect(c, peerAddress) && host !== publicUrl?.host;
    const isOwner = (isLocal && LOOPBACK_HOST.test(host)) || (await hasToken(c, token));
    // A name that is not loopback's, on loopback, is how DNS rebinding looks.
    if (!isOwner && isLocal)
      throw new CallError(
        `The Host ${quote(host)} is not this relay's. Use 127.0.0.1, or send the token.`,
        403,
      );
    if (!isOwner && !OPEN_TO_GUESTS.test(c.req.path)) {
      throw new CallError(
        'From another machine or through a proxy, send the relay\'s token: "Authorization: Bearer <token>".',
        401,
      );
    }
    c.set("role", isOwner ? "owner" : "agent");
    c.set("isForeignPage", isForeignPage);
    await next();
  };
}
