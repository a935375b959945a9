import { fileURLToPath } from "node:url";
import { nanoid } from "nanoid";
import { parseCall } from "../../../worker/base/calls/declare.ts";
import { failure, success } from "../../../worker/base/calls/outcome.ts";
import { CallError, messageOf } from "../../../worker/base/errors.ts";
import type { ArcadeNews } from "../../../worker/base/protocol/arcade.ts";
import type { Outcome } from "../../../worker/base/protocol/wire.ts";
import type { CallHooks } from "../../rooms/call.ts";
import type { CallRequest } from "../../rooms/sessions/request.ts";
import type { RomTest } from "../files/loaded-roms.ts";
import { ArcadeScreens } from "./arcade-screens.ts";
import type { MameContext, MameTool } from "./declare/tool.ts";
import { LiveSessions } from "./session/sessions.ts";
import { LoadedSets } from "./setup/loaded-sets.ts";
import { copyWritableMedia } from "./setup/media-copies.ts";
import { type MachineArguments, resolveSetup } from "./setup/resolve.ts";
import { mameTools } from "./tools.ts";

export interface MameOptions {
  dist: URL;
  idleMs: number;
}

/** Runs the MAME tools in this process, with its environment. They need no tab. */
export class MameHost {
  readonly screens: ArcadeScreens;
  readonly #live: LiveSessions;
  readonly #luaDirectory: string;
  readonly #sets = new LoadedSets();

  constructor(
    { dist, idleMs }: MameOptions,
    private readonly report: (news: ArcadeNews) => void,
    /** Tells whether a file is a ROM that one of the tab's consoles has loaded. */
    private readonly isInLibrary: RomTest,
  ) {
    this.screens = new ArcadeScreens(report, (session) => this.endSession(session));
    this.#live = new LiveSessions({ listener: this.screens, idleMs });
    this.#luaDirectory = fileURLToPath(new URL("lua", dist));
  }

  /** Never rejects. */
  async call(request: CallRequest, hooks: CallHooks): Promise<Outcome> {
    const id = nanoid();
    const { tool, args, caller } = request;
    this.report({ kind: "call", id, session: caller.session, tool, args });
    const outcome = await this.#run(request, hooks).catch((error) =>
      error instanceof CallError
        ? failure(error)
        : { ...failure(error), error: messageOf(error), type: String(error?.name) },
    );
    this.report({ kind: "result", id, outcome });
    return outcome;
  }

  endSession(session: string): Promise<void> {
    return this.#live.stop(session);
  }

  close(): Promise<void> {
    return this.#live.close();
  }

  async #run({ tool, args, caller }: CallRequest, hooks: CallHooks): Promise<Outcome> {
    const parsed = parseCall(mameTools.find(({ name }) => name === tool) as MameTool, args);
    const context: MameContext = {
      session: caller.session,
      directory: caller.directory || process.cwd(),
      env: process.env,
      luaDirectory: this.#luaDirectory,
      live: this.#live,
      isLoadedRom: async (file) => (await this.#sets.has(file)) || this.isInLibrary(file),
      signal: hooks.signal ?? new AbortController().signal,
      progress: hooks.progress ?? (() => {}),
    };
    const machine: MachineArguments = parsed.args;
    const setup = "rompath" in parsed.op.args.shape ? resolveSetup(context, machine) : undefined;
    // The ROMs and media that a call gives to MAME must not be written to, by a tool or by MAME itself.
    if (setup) this.#sets.add(setup);
    const mediaCopies = setup ? await copyWritableMedia(setup) : {};
    if (Object.keys(mediaCopies).length === 0) return success(await parsed.op.run(context, machine));
    const media = { ...setup?.media, ...mediaCopies };
    return success({ ...(await parsed.op.run(context, { ...machine, media })), mediaCopies });
  }
}
