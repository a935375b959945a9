import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { CallToolRequest, CallToolResult, Implementation } from "@modelcontextprotocol/sdk/types.js";
import { nanoid } from "nanoid";
import { failure } from "../../worker/base/calls/outcome.ts";
import { CallError } from "../../worker/base/errors.ts";
import { Queue } from "../../worker/base/queue.ts";
import type { CallHooks } from "../rooms/call.ts";
import { version } from "../rooms/version.ts";
import { CALL_ID_META, DIRECTORY_HEADER } from "../server/http/identity.ts";
import { toToolResult } from "../server/mcp/server.ts";
import { readPublication } from "../server/trust/publication.ts";
import { type RelayOptions, type RunningRelay, startRelay } from "./start.ts";

const ATTEMPTS = 3;
const HEALTH_MS = 2000;
/** The relay and the tab keep their own time limits. */
const NO_TIMEOUT = 2 ** 31 - 1;

/** One MCP session on the relay at a port. If no relay is there, or it exits, this process starts its own. */
export class RelayClient {
  #url: string;
  /** The relay's token, if it asks for one. */
  #token: string | undefined;
  #own: RunningRelay | undefined;
  #session: { client: Client; transport: StreamableHTTPClientTransport } | undefined;
  readonly #setUp = new Queue();

  constructor(
    private readonly options: RelayOptions,
    private readonly clientInfo: () => Implementation | undefined,
  ) {
    this.#url = `http://127.0.0.1:${options.port}`;
  }

  /** Gives a path's address on the relay, with the token if the relay asks for one. */
  addressOf(path: string): URL {
    const address = new URL(path, this.#url);
    if (this.#token !== undefined) address.searchParams.set("token", this.#token);
    return address;
  }

  joinOrStart(): Promise<void> {
    return this.#setUp.run(async () => {
      if (this.#own || (await this.#join())) return;
      // A proxy that was in front of the last relay on this port is in front of this one too.
      const earlier = (await readPublication(this.options.port))?.publicUrl;
      const publicUrl = this.options.publicUrl ?? (earlier === undefined ? undefined : new URL(earlier));
      try {
        this.#own = await startRelay({ ...this.options, publicUrl }, { opensPageOnDemand: true });
        this.#url = this.#own.url;
        this.#token = this.#own.token;
      } catch (error) {
        // Another client may have started one at the same moment.
        if (!(await this.#join())) throw error;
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
        fetch: (_, init) => fetch(this.addressOf("/mcp"), { ...init, signal: null }),
        requestInit: { headers: { [DIRECTORY_HEADER]: encodeURIComponent(process.cwd()) } },
      });
      await client.connect(transport);
      // A broken stream does not reject the calls under way, but closing the client does.
      client.onerror = (error) => error.message.startsWith("SSE stream disconnected") && void client.close();
      this.#session = { client, transport };
      return client;
    });
  }

  /** Says whether a relay is there, and finds its token if it asks for one. */
  async #join(): Promise<boolean> {
    const { port, token, publicUrl } = this.options;
    this.#token = undefined;
    const health = port === 0 ? "absent" : await this.#health();
    if (health === "up" && publicUrl)
      throw new CallError(
        `The relay on port ${port} was started without --public-url, so a proxy's visitors could pass for its owner. Stop it, or start it again with --public-url.`,
      );
    if (health !== "needsToken") return health === "up";
    for (const candidate of [token, (await readPublication(port))?.token]) {
      this.#token = candidate;
      if (candidate !== undefined && (await this.#health()) === "up") return true;
    }
    throw new CallError(
      `The server on port ${port} asks for a token. If it is romtab, give its token in --token or ROMTAB_TOKEN; otherwise give another --port.`,
    );
  }

  async #health(): Promise<"up" | "needsToken" | "absent"> {
    try {
      const response = await fetch(this.addressOf("/healthz"), { signal: AbortSignal.timeout(HEALTH_MS) });
      if (response.status === 401) return "needsToken";
      const body = await response.json();
      return body.ok === true && "tabs" in body ? "up" : "absent";
    } catch {
      return "absent";
    }
  }
}
