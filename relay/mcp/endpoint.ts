import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { CancelledNotificationSchema, ErrorCode } from "@modelcontextprotocol/sdk/types.js";
import { createMcpHandler, isLegacyRequest } from "@modelcontextprotocol/server";
import { type Context, Hono } from "hono";
import { messageOf } from "../../worker/calls/errors.ts";
import { narrowCatalog } from "../calls/categories.ts";
import { jsonRpcError } from "../calls/errors.ts";
import { CALL_ID_META, identify, SESSION_HEADER } from "../calls/identity.ts";
import { withMameNames } from "../calls/sessions/mame-calls.ts";
import { newSessionId } from "../calls/sessions/whereabouts.ts";
import type { RelayEnv } from "../env.ts";
import { createModernServer } from "./modern-server.ts";
import { senderOf } from "./sender.ts";
import { createMcpServer, type ToolCaller, toToolResult } from "./server.ts";

/** As far as this file looks into a message. The SDK checks the rest. */
type Message = {
  method?: unknown;
  params?: { _meta?: { progressToken?: unknown }; clientInfo?: { name?: unknown } };
} | null;

/** Streamable HTTP with a stateless transport for each request, so that any session id works after a restart. */
export function mcpEndpoint(): Hono<RelayEnv> {
  /** A cancellation arrives in a request of its own, at another server than the call's. */
  const running = new Map<string, AbortController>();

  async function answer(c: Context<RelayEnv>, parsedBody: Message | Message[]): Promise<Response> {
    const { dispatcher } = c.var;
    const caller = identify(c);
    const catalog = narrowCatalog(dispatcher.catalog, c.req.query("tools"));
    const isModern = !(await isLegacyRequest(c.req.raw, parsedBody));
    const sender = isModern ? await senderOf(c, parsedBody) : undefined;
    const call: ToolCaller = async ({ name, arguments: args = {}, _meta }, { progress, signal }) => {
      const key = _meta?.[CALL_ID_META];
      const request = { tool: name, args, caller, sender, key: key === undefined ? undefined : String(key) };
      return toToolResult(await dispatcher.call(request, { progress, signal }));
    };
    if (isModern) {
      const listed = sender ? withMameNames(catalog) : catalog;
      return createMcpHandler(() => createModernServer(listed, call, sender?.retryWith), {
        legacy: "reject",
      }).fetch(c.req.raw, {
        parsedBody,
      });
    }

    const keyOf = (requestId: unknown) => JSON.stringify([caller.token, caller.session, requestId]);
    const server = createMcpServer(catalog, (params, hooks) => {
      const abort = new AbortController();
      running.set(keyOf(hooks.requestId), abort);
      return call(params, { ...hooks, signal: abort.signal }).finally(() =>
        running.delete(keyOf(hooks.requestId)),
      );
    });
    server.setNotificationHandler(CancelledNotificationSchema, ({ params }) =>
      running.get(keyOf(params.requestId))?.abort(),
    );

    const messages = [parsedBody].flat();
    const wantsProgress = messages.some((message) => message?.params?._meta?.progressToken !== undefined);
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: !wantsProgress });
    await server.connect(transport);
    const response = await transport.handleRequest(c.req.raw, { parsedBody });

    const initialize = messages.find((message) => message?.method === "initialize");
    if (initialize && response.ok) {
      const session = newSessionId();
      response.headers.set(SESSION_HEADER, session);
      dispatcher.openSession(
        { ...caller, session },
        String(initialize.params?.clientInfo?.name ?? "An agent"),
      );
    }
    return response;
  }

  return new Hono<RelayEnv>()
    .post("/", async (c) => {
      const text = await c.req.text();
      let body: Message;
      try {
        body = JSON.parse(text);
      } catch (error) {
        return jsonRpcError(c, 400, `The body is not JSON: ${messageOf(error)}`, ErrorCode.ParseError);
      }
      return answer(c, body);
    })
    .delete("/", async (c) => {
      if (!c.req.header(SESSION_HEADER))
        return jsonRpcError(c, 400, `Give the session to end in the ${SESSION_HEADER} header.`);
      await c.var.dispatcher.endSession(identify(c));
      return c.body(null, 200);
    })
    .all("/", (c) => {
      c.header("Allow", "POST, DELETE");
      return jsonRpcError(c, 405, "This is an MCP endpoint: POST JSON-RPC to it. It has no stream to GET.");
    });
}
