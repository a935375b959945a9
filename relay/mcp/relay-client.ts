import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { CallToolRequest, CallToolResult, Implementation } from "@modelcontextprotocol/sdk/types.js";
import { nanoid } from "nanoid";
import { failure } from "../../worker/calls/outcome.ts";
import { Queue } from "../../worker/calls/queue.ts";
import type { CallHooks } from "../calls/dispatcher.ts";
import { CALL_ID_META, DIRECTORY_HEADER } from "../calls/identity.ts";
import type { Options } from "../cli/options.ts";
import { type RunningRelay, startRelay } from "../server/start.ts";
import { version } from "../version.ts";
import { toToolResult } from "./server.ts";

const ATTEMPTS = 3;
const HEALTH_MS = 2000;
/** The relay and the tab keep their own time limits. */
const NO_TIMEOUT = 2 ** 31 - 1;

/** One MCP session on the relay at a port. If that relay is not there, or goes, this process becomes it. */
export class RelayClient {
  #url: string;
  #own: RunningRelay | undefined;
  #session: { client: Client; transport: StreamableHTTPClientTransport } | undefined;
  readonly #setUp = new Queue();

  constructor(
    private readonly options: Options,
    private readonly clientInfo: () => Implementation | undefined,
  ) {
    this.#url = `http://127.0.0.1:${options.port}`;
  }

  get url(): string {
    return this.#url;
  }

  joinOrStart(): Promise<void> {
    return this.#setUp.run(async () => {
      if (this.#own || (await this.#isUp())) return;
      try {
        this.#own = await startRelay(this.options, { opensPageOnDemand: true });
        this.#url = this.#own.url;
      } catch (error) {
        // Another client may have started one at the same moment.
        if (!(await this.#isUp())) throw error;
      }
    });
  }

  async call(
    { name, arguments: args, _meta }: CallToolRequest["params"],
    { signal, progress }: CallHooks,
  ): Promise<CallToolResult> {
    // With an id, a call that is sent again is applied only once.
    const params = { name, arguments: args, _meta: { [CALL_ID_META]: _meta?.[CALL_ID_META] ?? nanoid() } };
    const onprogress =
      progress &&
      ((update: { progress: number; total?: number }) =>
        progress({ done: update.progress, total: update.total ?? 0 }));
    for (let attempt = 1; ; attempt++) {
      try {
        const client = await this.#connect();
        return (await client.callTool(params, undefined, {
          signal,
          onprogress,
          timeout: NO_TIMEOUT,
        })) as CallToolResult;
      } catch (error) {
        if (signal?.aborted || attempt === ATTEMPTS) return toToolResult(failure(error));
        await this.joinOrStart();
      }
    }
  }

  async close(): Promise<void> {
    await this.#session?.transport.terminateSession().catch(() => {});
    await this.#own?.close();
  }

  #connect(): Promise<Client> {
    return this.#setUp.run(async () => {
      if (this.#session?.client.transport) return this.#session.client;
      const client = new Client(this.clientInfo() ?? { name: "romtab stdio", version });
      const transport = new StreamableHTTPClientTransport(new URL("/mcp", this.#url), {
        sessionId: this.#session?.transport.sessionId,
        // Every request would leave a listener on the transport's one abort signal.
        fetch: (url, init) => fetch(url, { ...init, signal: null }),
        requestInit: { headers: { [DIRECTORY_HEADER]: encodeURIComponent(process.cwd()) } },
      });
      await client.connect(transport);
      // A stream that breaks rejects no call by itself, and closing does.
      client.onerror = (error) => error.message.startsWith("SSE stream disconnected") && void client.close();
      this.#session = { client, transport };
      return client;
    });
  }

  async #isUp(): Promise<boolean> {
    if (this.options.port === 0) return false;
    const health = fetch(`${this.#url}/healthz`, { signal: AbortSignal.timeout(HEALTH_MS) }).then(
      (response) => response.json(),
    );
    return health.then(
      (body) => body.ok === true && "tabs" in body,
      () => false,
    );
  }
}
