import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { nanoid } from "nanoid";
import type { FileAccess } from "../../worker/base/calls/files.ts";
import { CallError } from "../../worker/base/errors.ts";
import type { Image } from "../../worker/base/protocol/wire.ts";
import { startRelay } from "../local/start.ts";
import type { CallHooks } from "../rooms/call.ts";
import { exitCleanly } from "./lifetime.ts";
import type { Options } from "./options.ts";

/** This is the exit status that shells report for a command that SIGINT ended. */
const INTERRUPTED = 130;

/** Calls a tool, and throws if it fails. Different sessions run side by side, and `files` replaces the disk. */
export type TabCall = <Result>(
  tool: string,
  args: Record<string, unknown>,
  more?: CallHooks & { session?: string; files?: FileAccess },
) => Promise<Result & { images: Image[] }>;

/** Runs one job with a relay on a free port and a hidden tab, whose library is thrown away afterwards. */
export async function withPrivateTab<Result>(
  options: Options,
  job: (call: TabCall) => Promise<Result>,
): Promise<Result> {
  const profile = await mkdtemp(join(tmpdir(), "romtab-"));
  const starting = startRelay({
    ...options,
    port: 0,
    host: undefined,
    flags: { verbose: options.flags.verbose, headless: true, profile },
  });
  const close = async () => {
    await (await starting.catch(() => undefined))?.close();
    await rm(profile, { recursive: true, force: true, maxRetries: 5 });
  };
  exitCleanly(close, INTERRUPTED);
  try {
    const { dispatcher } = await starting;
    return await job(async <Value>(...[tool, args, more = {}]: Parameters<TabCall>) => {
      const { session = "command", ...hooks } = more;
      const caller = { session, role: "owner" } as const;
      const outcome = await (hooks.files
        ? dispatcher.room.call({ id: nanoid(), resend: false, tool, args, ...caller }, hooks)
        : dispatcher.call({ tool, args, caller }, hooks));
      if (!outcome.ok) throw new CallError(outcome.error, outcome.status);
      return { ...(outcome.value as Value), images: outcome.images };
    });
  } finally {
    await close();
  }
}
