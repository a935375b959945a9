/**
 * Over HTTP, an owner's relative paths start in its client's first MCP root. The client is asked in each call that
 * has such a path, so the relay remembers nothing and a changed root takes effect at once.
 */
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  CLIENT_CAPABILITIES_META_KEY,
  type InputRequiredResult,
  inputRequired,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { nanoid } from "nanoid";
import * as z from "zod";
import type { Catalog } from "../../../worker/base/protocol/catalog.ts";
import type { Caller } from "../../rooms/call.ts";

/** The id of a session whose client has roots starts with this, so that a restarted relay knows it too. */
const HAS_ROOTS = "roots.";
/** A script can declare roots and never answer. Its call then goes on without them. */
const ANSWER_MS = 5000;
/** The arguments that can hold a path. */
const PATH_ARGUMENT = /path$|^(patches|saveRam|rom|other|replay|base|table|trace)$/i;

const withRoots = z.object({ roots: z.object({}) });
const initialize = z.object({ params: z.object({ capabilities: withRoots }) });
const toolCall = z.object({ name: z.string(), arguments: z.record(z.string(), z.unknown()).default({}) });
const rootList = z.object({ roots: z.array(z.object({ uri: z.string() })) });
const response = z.object({ id: z.string(), method: z.never().optional(), result: z.unknown().optional() });

/** The file operations that a client's roots need. A relay on Cloudflare has none. */
export interface RootFolders {
  isRelative(path: string): boolean;
  /** Finds the first of the roots that is a folder on this computer. */
  first(uris: string[]): Promise<string | undefined>;
}

export interface RootsAnswer {
  /** The interim result to send, if the client has yet to name its roots. */
  question?: InputRequiredResult;
  directory?: string | undefined;
}

export class ClientRoots {
  readonly #awaited = new Map<string, (result: unknown) => void>();

  constructor(private readonly folders?: RootFolders) {}

  /** Whether the `params` of a `tools/call` may mean a file by a relative path. */
  areNeeded({ role, directory }: Caller, { tools }: Catalog, params: unknown): boolean {
    const { folders } = this;
    if (!folders || role !== "owner" || directory) return false;
    const { data: call } = toolCall.safeParse(params);
    if (!call) return false;
    // MAME's work folder is a relative path by default.
    const takesCwd = "cwd" in (tools.find(({ name }) => name === call.name)?.inputSchema.properties ?? {});
    const paths = Object.entries(call.arguments).flatMap(([name, value]) =>
      PATH_ARGUMENT.test(name) ? value : [],
    );
    return takesCwd || paths.some((path) => typeof path === "string" && folders.isRelative(path));
  }

  /**
   * Revision 2026-07-28 cannot send the client a request, so the call returns a question and is sent again with the
   * answer.
   */
  async askModern({ mcpReq: { envelope, inputResponses } }: ServerContext): Promise<RootsAnswer> {
    const capabilities = (envelope as Record<string, unknown> | undefined)?.[CLIENT_CAPABILITIES_META_KEY];
    if (!withRoots.safeParse(capabilities).success) return {};
    if (inputResponses) return { directory: await this.#folderIn(inputResponses.roots) };
    return { question: inputRequired({ inputRequests: { roots: inputRequired.listRoots() } }) };
  }

  /** Gives the prefix for the id of the session that an `initialize` request opens. */
  sessionPrefix(request: unknown): string {
    return this.folders && initialize.safeParse(request).success ? HAS_ROOTS : "";
  }

  wereDeclared({ session }: Caller): boolean {
    return session.startsWith(HAS_ROOTS);
  }

  /**
   * Earlier revisions ask on the call's own stream, so `transport` must not be answering with plain JSON. The answer
   * reaches another stateless transport than the one that asked, where the SDK's `listRoots` would never hear it.
   */
  async askLegacy(transport: Transport, relatedRequestId: string | number): Promise<string | undefined> {
    const id = `roots-${nanoid()}`;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const answer = new Promise((resolve) => {
      this.#awaited.set(id, resolve);
      timer = setTimeout(resolve, ANSWER_MS);
    });
    try {
      await transport.send({ jsonrpc: "2.0", id, method: "roots/list" }, { relatedRequestId });
      return await this.#folderIn(await answer);
    } finally {
      clearTimeout(timer);
      this.#awaited.delete(id);
    }
  }

  /** Takes any message that a client of an earlier revision has posted. */
  hear(message: unknown): void {
    const data = this.#awaited.size > 0 ? response.safeParse(message).data : undefined;
    if (data) this.#awaited.get(data.id)?.(data.result);
  }

  async #folderIn(answer: unknown): Promise<string | undefined> {
    return this.folders?.first(rootList.safeParse(answer).data?.roots.map(({ uri }) => uri) ?? []);
  }
}
