import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { CancelledNotificationSchema, ErrorCode } from "@modelcontextprotocol/sdk/types.js";
import { createMcpHandler, inputRequired, isLegacyRequest } from "@modelcontextprotocol/server";
import { type Context, Hono } from "hono";
import { messageOf } from "../../../worker/base/errors.ts";
import { withMameNames } from "../../rooms/sessions/mame-calls.ts";
import { newSessionId } from "../../rooms/sessions/session-history.ts";
import type { RelayEnv } from "../http/env.ts";
import { jsonRpcError } from "../http/errors.ts";
import { CALL_ID_META, identify, SESSION_HEADER } from "../http/identity.ts";
import { narrowCatalog } from "./categories.ts";
import { createModernServer, type Prepare } from "./modern-server.ts";
import { ClientRoots } from "./roots.ts";
import { senderOf } from "./sender.ts";
import { createMcpServer, type ToolCaller, toToolResult } from "./server.ts";

/** The parts of a message that this file reads. The SDK checks the rest. */
type Message = {
  method?: unknown;
  params?: { _meta?: { progressToken?: unknown }; clientInfo?: { name?: unknown } };
} | null;

/** Streamable HTTP with a stateless transport for each request, so that any session id works after a restart. */
export function mcpEndpoint(roots = new ClientRoots()): Hono<RelayEnv> {
  /** Calls are tracked here, because a cancellation arrives in its own request, which gets its own server. */
  const running = new Map<string, AbortController>();

  async function answer(c: Context<RelayEnv>, parsedBody: Message | Message[]): Promise<Response> {
    const { dispatcher } = c.var;
    const caller = identify(c);
    const catalog = narrowCatalog(dispatcher.catalog, c.req.query("tools"));
    const isModern = !(await isLegacyRequest(c.req.raw, parsedBody));
    const sender = isModern ? await senderOf(c, parsedBody) : undefined;
    const call: ToolCaller = async (
      { name, arguments: args = {}, _meta },
      { progress, signal, directory },
    ) => {
      const key = _meta?.[CALL_ID_META];
      const request = { tool: name, args, caller, sender, key: key === undefined ? undefined : String(key) };
      if (directory) request.caller = { ...caller, directory };
      return toToolResult(await dispatcher.call(request, { progress, signal }));
    };
    const wantsRoots = (params: unknown) => roots.areNeeded(caller, catalog, params);
    if (isModern) {
      const prepare: Prepare = async (params, context) => {
        // The client is asked to send the call again, which sets its request numbers apart from a look-alike's.
        if (sender?.retryWith) return { question: inputRequired({ requestState: sender.retryWith }) };
        return wantsRoots(params) ? roots.askModern(context) : {};
      };
      const listed = sender ? withMameNames(catalog) : catalog;
      const handler = createMcpHandler(() => createModernServer(listed, call, prepare), { legacy: "reject" });
      return handler.fetch(c.req.raw, { parsedBody });
    }

    const keyOf = (requestId: unknown) => JSON.stringify([caller.token, caller.session, requestId]);
    const asksRoots = (params: unknown) => roots.wereDeclared(caller) && wantsRoots(params);
    const server = createMcpServer(catalog, async (params, hooks) => {
      const abort = new AbortController();
      running.set(keyOf(hooks.requestId), abort);
      const directory = asksRoots(params) ? await roots.askLegacy(transport, hooks.requestId) : undefined;
      return call(params, { ...hooks, directory, signal: abort.signal }).finally(() =>
        running.delete(keyOf(hooks.requestId)),
      );
    });
    server.setNotificationHandler(CancelledNotificationSchema, ({ params }) =>
      running.get(keyOf(params.requestId))?.abort(),
    );

    const messages = [parsedBody].flat();
    const wantsProgress = messages.some((message) => message?.params?._meta?.progressToken !== undefined);
    for (const message of messages) roots.hear(message);
    const needsStream = wantsProgress || messages.some((message) => asksRoots(message?.params));
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: !needsStream });
    await server.connect(transport);
    const response = await transport.handleRequest(c.req.raw, { parsedBody });

    const initialize = messages.find((message) => message?.method === "initialize");
    if (initialize && response.ok) {
      const session = newSessionId(roots.sessionPrefix(initialize));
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
