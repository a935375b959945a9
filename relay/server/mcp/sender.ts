import { CLIENT_INFO_META_KEY } from "@modelcontextprotocol/server";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import type { Context } from "hono";
import * as z from "zod";
import type { Sender } from "../../rooms/sessions/sessionless.ts";
import type { RelayEnv } from "../http/env.ts";
import { DIRECTORY_HEADER, SESSION_HEADER } from "../http/identity.ts";

const request = z.object({
  id: z.union([z.string(), z.number()]),
  method: z.string(),
  params: z.object({
    requestState: z.string().optional(),
    arguments: z.looseObject({}).optional(),
    _meta: z.object({
      [CLIENT_INFO_META_KEY]: z.looseObject({ name: z.string() }).optional(),
    }),
  }),
});

/**
 * Identifies which client of revision 2026-07-28 sent a request. One that sends a session's id needs no identifying.
 */
export async function senderOf(c: Context<RelayEnv>, body: unknown): Promise<Sender | undefined> {
  const { data } = request.safeParse(body);
  if (!data || c.req.header(SESSION_HEADER)) return undefined;
  const client = data.params._meta[CLIENT_INFO_META_KEY];
  const traits = [c.var.token, client, c.req.header("User-Agent"), c.req.header(DIRECTORY_HEADER)];
  const key = bytesToHex(sha256(utf8ToBytes(JSON.stringify(traits))).subarray(0, 12));
  const number = /^\d{1,15}$/.test(String(data.id)) ? Number(data.id) : undefined;
  // The TypeScript SDK gives its first request a text id, and others may give it the first of their numbers.
  const isFirst = data.method === "server/discover" && (number ?? 0) <= 1;
  const naming = data.params.arguments?.machine ? "named" : "unnamed";
  const call = data.method === "tools/call" ? naming : undefined;
  const state = data.params.requestState;
  return c.var.dispatcher.consoles.clients.identify(key, client?.name ?? "", {
    number,
    isFirst,
    call,
    state,
  });
}
