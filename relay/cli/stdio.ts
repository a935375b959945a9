import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { limits } from "../../worker/protocol/limits.ts";
import { RelayClient } from "../mcp/relay-client.ts";
import { createMcpServer } from "../mcp/server.ts";
import { readCatalog } from "../server/start.ts";
import { exitCleanly } from "./lifetime.ts";
import type { Options } from "./options.ts";

export async function run(options: Options): Promise<void> {
  const catalog = await readCatalog(options.dist);
  const relay = new RelayClient(options, () => server.getClientVersion());
  const server = createMcpServer(catalog, (request, hooks) => relay.call(request, hooks));
  const stop = exitCleanly(() => relay.close());
  process.stdin.on("end", stop);
  await relay.joinOrStart();
  await server.connect(
    new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: limits.bodyBytes }),
  );
}
