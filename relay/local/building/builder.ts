/** The relay's side of the `build` tool. Only an owner's call reaches it. */
import { stat } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { CallError, messageOf } from "../../../worker/base/errors.ts";
import type {
  BuilderAnswers,
  BuilderReply,
  BuilderRequest,
  ProjectPath,
} from "../../../worker/base/protocol/builder.ts";
import type { Caller } from "../../rooms/call.ts";
import type { CallRequest } from "../../rooms/sessions/request.ts";
import type { RomTest } from "../files/loaded-roms.ts";
import { resolvePath, whereRelativePathsStart } from "../files/paths.ts";
import { ownCommand } from "../subprocess/own-command.ts";
import { buildProject } from "./build.ts";
import { scaffold } from "./scaffold.ts";
import { describeToolchains } from "./toolchains/installed.ts";
import { Watcher } from "./watcher.ts";

const SOURCES = /^(gnu)?makefile(\..+)?$|\.(mk|mak|c|cpp|cc|s|asm|a65|s65|ca65|z80|h|inc)$/i;
const MAX_WATCHES = 32;

export interface BuilderOptions {
  /** Whether `--build` was given. Without it a ROM can still be watched, as that only reads. */
  mayBuild: boolean;
  dist: URL;
  isLoadedRom?: RomTest;
  /** Makes a tool call on behalf of a watch. */
  call(request: CallRequest): Promise<unknown>;
}

async function locate(given: string, { directory }: Caller): Promise<ProjectPath & { folder: string }> {
  const path = resolvePath(given, directory);
  const info = await stat(path).catch((error: NodeJS.ErrnoException) => {
    const isMissing = error.code === "ENOENT" || error.code === "ENOTDIR";
    const cause = isMissing ? "there is no such file or folder" : messageOf(error).slice(0, 200);
    throw new CallError(
      `Cannot use ${JSON.stringify(path.slice(0, 500))}: ${cause}.${whereRelativePathsStart([given], directory)}`,
      isMissing ? 404 : 400,
    );
  });
  if (info.isDirectory()) return { path, kind: "sources", folder: path };
  return { path, kind: SOURCES.test(basename(path)) ? "sources" : "rom", folder: dirname(path) };
}

export class Builder {
  readonly #watchers = new Map<string, { watcher: Watcher; session: string }>();

  constructor(private readonly options: BuilderOptions) {}

  /** Answers a request from the tab. A failure is returned as the reply, so this never rejects. */
  async serve(request: BuilderRequest, caller: Caller, signal: AbortSignal): Promise<BuilderReply> {
    try {
      return { ok: true, value: await this.#answer(request, caller, signal) };
    } catch (error) {
      if (signal.aborted)
        return { ok: false, status: 409, error: "The build was cancelled, and nothing was loaded." };
      return { ok: false, status: error instanceof CallError ? error.status : 500, error: messageOf(error) };
    }
  }

  async endSession(ended: string): Promise<void> {
    for (const [id, { session }] of this.#watchers) if (session === ended) await this.#unwatch(id);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#watchers.keys()].map((id) => this.#unwatch(id)));
  }

  async #answer(
    request: BuilderRequest,
    caller: Caller,
    signal: AbortSignal,
  ): Promise<BuilderAnswers[keyof BuilderAnswers]> {
    if (request.op === "unwatch") return this.#unwatch(request.id);
    if (request.op === "watch") return this.#watch(request, caller);
    if (request.op === "locate") {
      const { path, kind } = await locate(request.path, caller);
      return { path, kind, keeper: "relay" };
    }
    this.#requireFlag();
    if (request.op === "toolchains") return describeToolchains();
    if (request.op === "scaffold")
      return scaffold(request.platform, resolvePath(request.path, caller.directory), this.options.dist);
    const { op, ...build } = request;
    const { dist, isLoadedRom } = this.options;
    return buildProject(build, { directory: caller.directory, signal, dist, isLoadedRom });
  }

  #requireFlag(): void {
    if (this.options.mayBuild) return;
    throw new CallError(
      `Building is off, as a Makefile can run any program. To turn it on, stop the relay and run \`${ownCommand(this.options.dist, "--build")}\`. If an MCP client starts the relay, add --build after stdio in its settings.`,
      403,
    );
  }

  async #watch({ id, path }: { id: string; path: string }, caller: Caller): Promise<null> {
    const located = await locate(path, caller);
    if (located.kind === "sources") this.#requireFlag();
    const replaced = this.#watchers.get(id);
    if (!replaced && this.#watchers.size >= MAX_WATCHES)
      throw new CallError(
        `There are ${MAX_WATCHES} watches, which is the most. End one with op "unwatch".`,
        429,
      );
    const watcher = new Watcher(located, () =>
      this.options.call({ tool: "build", args: { op: "reload" }, caller, watch: id }),
    );
    this.#watchers.set(id, { watcher, session: caller.session });
    await replaced?.watcher.close();
    await watcher.ready.catch(async (error) => {
      await this.#unwatch(id);
      throw new CallError(`Cannot watch ${JSON.stringify(located.folder)}: ${messageOf(error)}`);
    });
    return null;
  }

  async #unwatch(id: string): Promise<null> {
    const watcher = this.#watchers.get(id)?.watcher;
    this.#watchers.delete(id);
    await watcher?.close();
    return null;
  }
}
