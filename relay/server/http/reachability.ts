import type { Handler } from "hono";

/** Answers a plain request to a socket's address, which tells a page that it is worth opening the socket again. */
export const confirmReachable: Handler = (c) =>
  c.body(null, 204, { "Access-Control-Allow-Origin": "*", "Cache-Control": "no-store" });
