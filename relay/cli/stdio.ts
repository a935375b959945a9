import type { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { failure } from "../../worker/base/calls/outcome.ts";
import { CallError, messageOf } from "../../worker/base/errors.ts";
import { limits } from "../../worker/base/limits.ts";
import { isMameTool, readCatalog } from "../local/catalog.ts";
import { StdioMame } from "../local/mame/stdio-mame.ts";
import { RelayClient } from "../local/relay-client.ts";
import { mameIsOff, narrowCatalog } from "../server/mcp/categories.ts";
import { createModernServer } from "../server/mcp/modern-server.ts";
import { type ToolCaller, toToolResult } from "../server/mcp/server.ts";
import { exitCleanly } from "./lifetime.ts";
import type { Options } from "./options.ts";

export async function run(options: Options): Promise<void> {
  const { flags } = options;
  if (flags.public)
    throw new CallError(
      "A public relay has no owner, so romtab stdio cannot take --public. Behind a proxy, give --public-url alone.",
    );
  const catalog = narrowCatalog(await readCatalog(options.dist, flags.mame), flags.tools);
  let server: Server | undefined;
  // MAME is for this client alone, and not for other clients that later join a relay which this one starts.
  const relay = new RelayClient({ ...options, flags: { ...flags, mame: false } }, () =>
    server?.getClientVersion(),
  );
  let mame: StdioMame | undefined;
  const call: ToolCaller = async (request, hooks) => {
    if (!isMameTool(request.name)) return relay.call(request, hooks);
    return toToolResult(
      (await mame?.call(request.name, request.arguments ?? {}, hooks)) ?? failure(mameIsOff()),
    );
  };
  const stop = exitCleanly(async () => void (await Promise.all([mame?.close(), relay.close()])));
  process.stdin.on("end", stop);
  await relay.joinOrStart().catch((error) => {
    if (catalog.tools.some(({ category }) => category === undefined)) throw error;
    console.error(`romtab: MAME will not show on a page. ${messageOf(error)}`);
  });
  if (flags.mame)
    mame = new StdioMame(
      options,
      (path) => relay.addressOf(path),
      () => server?.getClientVersion()?.name ?? "An agent",
    );
  const transport = new StdioServerTransport(process.stdin, process.stdout, {
    maxBufferSize: limits.bodyBytes,
  });
  serveStdio(
    () => {
      server = createModernServer(catalog, call);
      return server;
    },
    { transport },
  );
}
