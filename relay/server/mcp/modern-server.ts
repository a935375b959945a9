/** For clients of MCP revision 2026-07-28, which has no `initialize` and no sessions. On stdio it serves older ones too. */
import { Server, type ServerContext } from "@modelcontextprotocol/server";
import type { Catalog } from "../../../worker/base/protocol/catalog.ts";
import type { RootsAnswer } from "./roots.ts";
import { instructionsOf, listTools, progressTo, SERVER_INFO, type ToolCaller } from "./server.ts";

/** Runs before each call, and may answer it with a question, after which the client sends it again. */
export type Prepare = (params: unknown, context: ServerContext) => Promise<RootsAnswer>;

export function createModernServer(catalog: Catalog, call: ToolCaller, prepare?: Prepare): Server {
  const server = new Server(SERVER_INFO, {
    capabilities: { tools: {} },
    instructions: instructionsOf(catalog),
  });
  server.setRequestHandler("tools/list", () => listTools(catalog));
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    const { question, directory } = (await prepare?.(params, context)) ?? {};
    const { signal, id, notify } = context.mcpReq;
    const progress = progressTo(notify, params._meta?.progressToken);
    return question ?? call(params, { signal, requestId: id, progress, directory });
  });
  return server;
}
