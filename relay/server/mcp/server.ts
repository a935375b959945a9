import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  type CallToolRequest,
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type ProgressNotification,
} from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { base64 } from "@scure/base";
import type { Catalog, CatalogTool } from "../../../worker/base/protocol/catalog.ts";
import type { Outcome } from "../../../worker/base/protocol/wire.ts";
import type { CallHooks } from "../../rooms/call.ts";
import { version } from "../../rooms/version.ts";
import { abridge } from "./abridge.ts";

export const SERVER_INFO = { name: "romtab", version };
const PREAMBLE = "Call these tools directly. Each returns one JSON object, then any pictures.";

/** A server is made for each request, and making its own validator would cost more than the request. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

export type ToolCaller = (
  request: CallToolRequest["params"],
  /** `directory` is the client's root. */
  hooks: CallHooks & { requestId: string | number; directory?: string | undefined },
) => Promise<CallToolResult>;

export function toToolResult(outcome: Outcome): CallToolResult {
  if (!outcome.ok)
    return {
      isError: true,
      content: [
        {
          type: "text",
          text: JSON.stringify({ error: outcome.error, type: outcome.type, ...outcome.details }),
        },
      ],
    };
  const images = outcome.images.map(({ mimeType, bytes }) => ({
    type: "image" as const,
    mimeType,
    data: base64.encode(bytes),
  }));
  return { content: [{ type: "text", text: JSON.stringify(outcome.value) }, ...images] };
}

export function instructionsOf({ guide }: Catalog): string {
  return `${PREAMBLE}\n\n${guide}`;
}

export function listTools({ tools }: Catalog): { tools: Omit<CatalogTool, "example">[] } {
  return {
    tools: abridge(tools).map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
  };
}

export function progressTo(
  notify: (notification: ProgressNotification) => Promise<void>,
  progressToken: string | number | undefined,
): CallHooks["progress"] {
  if (progressToken === undefined) return undefined;
  return ({ done, total }) =>
    void notify({ method: "notifications/progress", params: { progressToken, progress: done, total } }).catch(
      () => {},
    );
}

export function createMcpServer(catalog: Catalog, call: ToolCaller): Server {
  const server = new Server(SERVER_INFO, {
    capabilities: { tools: {} },
    instructions: instructionsOf(catalog),
    jsonSchemaValidator,
  });
  server.setRequestHandler(ListToolsRequestSchema, () => listTools(catalog));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal, requestId, sendNotification }) =>
    call(params, { signal, requestId, progress: progressTo(sendNotification, params._meta?.progressToken) }),
  );
  return server;
}
