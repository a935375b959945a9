/** For clients of MCP revision 2026-07-28, which has no `initialize` and no sessions. On stdio it serves older ones too. */
import { inputRequired, Server } from "@modelcontextprotocol/server";
import type { Catalog } from "../../worker/protocol/catalog.ts";
import { instructionsOf, listTools, progressTo, SERVER_INFO, type ToolCaller } from "./server.ts";

/** With `retryWith` a call is not run, and its client is asked to send it again with that `requestState`. */
export function createModernServer(catalog: Catalog, call: ToolCaller, retryWith?: string): Server {
  const server = new Server(SERVER_INFO, {
    capabilities: { tools: {} },
    instructions: instructionsOf(catalog),
  });
  server.setRequestHandler("tools/list", () => listTools(catalog) as never);
  server.setRequestHandler("tools/call", ({ params }, { mcpReq: { signal, id, notify } }) =>
    retryWith !== undefined
      ? inputRequired({ requestState: retryWith })
      : (call(params as never, {
          signal,
          requestId: id,
          progress: progressTo(notify, params._meta?.progressToken),
        }) as never),
  );
  return server;
}
