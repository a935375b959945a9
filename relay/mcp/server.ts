import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  type CallToolRequest,
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { base64 } from "@scure/base";
import type { Catalog } from "../../worker/protocol/catalog.ts";
import type { Outcome, Progress } from "../../worker/protocol/wire.ts";
import type { CallHooks } from "../calls/dispatcher.ts";
import { version } from "../version.ts";

const PREAMBLE = "Call these tools directly. Each returns one JSON object, then any pictures.";

/** A server is made for each request, and making its own validator would cost more than the request. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

export type ToolCaller = (
  request: CallToolRequest["params"],
  hooks: CallHooks & { requestId: string | number },
) => Promise<CallToolResult>;

export function toToolResult(outcome: Outcome): CallToolResult {
  if (!outcome.ok)
    return {
      isError: true,
      content: [{ type: "text", text: JSON.stringify({ error: outcome.error, type: outcome.type }) }],
    };
  const images = outcome.images.map(({ mimeType, bytes }) => ({
    type: "image" as const,
    mimeType,
    data: base64.encode(bytes),
  }));
  return { content: [{ type: "text", text: JSON.stringify(outcome.value) }, ...images] };
}

export function createMcpServer(catalog: Catalog, call: ToolCaller): Server {
  const instructions = `${PREAMBLE}\n\n${catalog.guide}`;
  const server = new Server(
    { name: "romtab", version },
    { capabilities: { tools: {} }, instructions, jsonSchemaValidator },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: catalog.tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal, requestId, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    const progress =
      progressToken === undefined
        ? undefined
        : ({ done, total }: Progress) => {
            sendNotification({
              method: "notifications/progress",
              params: { progressToken, progress: done, total },
            }).catch(() => {});
          };
    return call(params, { signal, progress, requestId });
  });
  return server;
}
