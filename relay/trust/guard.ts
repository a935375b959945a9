import type { Context, MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { timingSafeEqual } from "hono/utils/buffer";
import { CallError, quote } from "../../worker/calls/errors.ts";
import { TAB_SOCKET_PATH } from "../../worker/protocol/wire.ts";
import type { RelayEnv } from "../env.ts";

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;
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
const TOKEN_COOKIE = "romtab-token";

export interface TrustOptions {
  token: string;
  allowedOrigins: string[];
  peerAddress(c: Context): string | undefined;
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

/** Lets only the owner through: loopback with a loopback Host, or the token; and never another site's page. */
export function ownerOnly({ token, allowedOrigins, peerAddress }: TrustOptions): MiddlewareHandler<RelayEnv> {
  return async (c, next) => {
    const host = c.req.header("Host") ?? new URL(c.req.url).host;
    const origin = c.req.header("Origin");
    const isForeignPage = origin !== undefined && !isOwnOrigin(origin, host);
    if (isForeignPage && !(allowedOrigins.includes(origin) && c.req.path === TAB_SOCKET_PATH)) {
      throw new CallError(
        `A page on ${quote(origin)} may not call this relay. To let it be the tab, start romtab with --allow-origin.`,
        403,
      );
    }
    const isDirect =
      LOOPBACK_ADDRESS.test(peerAddress(c) ?? "") && !PROXY_HEADERS.some((name) => c.req.header(name));
    if (!(isDirect && LOOPBACK_HOST.test(host)) && !(await hasToken(c, token))) {
      // A name that is not loopback's, on loopback, is how DNS rebinding looks.
      if (isDirect)
        throw new CallError(
          `The Host ${quote(host)} is not this relay's. Use 127.0.0.1, or send the token.`,
          403,
        );
      throw new CallError(
        'From another machine or through a proxy, send the relay\'s token: "Authorization: Bearer <token>".',
        401,
      );
    }
    c.set("role", "owner");
    c.set("isForeignPage", isForeignPage);
    await next();
  };
}
