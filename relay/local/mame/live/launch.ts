import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { CallError } from "../../../../worker/base/errors.ts";
import { resolvePath } from "../../files/paths.ts";
import type { Finished } from "../../subprocess/program.ts";
import type { MameContext } from "../declare/tool.ts";
import { KEPT_FOLDERS } from "../nvram/contents.ts";
import { copyFromWorkdir, LiveNvram } from "../nvram/live-nvram.ts";
import { Bridge } from "../session/bridge.ts";
import { type Description, LiveMame } from "../session/live-mame.ts";
import { checkSetup, makeWorkdir } from "../setup/checks.ts";
import { EXIT_MS, mameProgram } from "../setup/command.ts";
import { explainFailure } from "../setup/failures.ts";
import type { Setup } from "../setup/setup.ts";

export const BOOT_SECONDS = 25;

interface LaunchRequest {
  setup: Setup;
  stateDirectory?: string | undefined;
  bootWait: number;
  debug: boolean;
  /** The NVRAM to start from and keep. Without it, MAME gets a throwaway copy of the work directory's. */
  nvram?: string;
}

/** Starts a MAME, which is then paused at power-on. */
export async function startMame(
  { session, luaDirectory, signal }: MameContext,
  { setup, bootWait, debug, ...request }: LaunchRequest,
  idleMs = Number.POSITIVE_INFINITY,
): Promise<LiveMame> {
  signal.throwIfAborted();
  checkSetup(setup);
  await makeWorkdir(setup);
  const { workdir } = setup;
  const stateDirectory = resolvePath(request.stateDirectory ?? "sta", workdir);
  const scratch = await mkdtemp(join(workdir, "live-"));
  let bridge: Bridge | undefined;
  let nvram: LiveNvram | undefined;
  const cancel = () => bridge?.end(new CallError("The launch was cancelled.", 409));
  signal.addEventListener("abort", cancel);
  try {
    if (request.nvram === undefined) await copyFromWorkdir(setup, scratch);
    else nvram = await LiveNvram.open(setup, request.nvram);
    const program = await mameProgram(setup, [
      ...KEPT_FOLDERS.flatMap((name) => [`-${name}_directory`, join(nvram?.folder ?? scratch, name)]),
      ...["-state_directory", stateDirectory],
      ...["-autoboot_script", join(luaDirectory, "bridge.lua"), "-autoboot_delay", "0"],
      ...(debug ? ["-debug", "-debugger", "none"] : []),
    ]);
    signal.throwIfAborted();
    const env = { ...program.env, ROMTAB_LUA_DIRECTORY: luaDirectory };
    const explainExit = (exit: Finished) =>
      new CallError(explainFailure(setup, exit) ?? "MAME has exited. Call mame_launch to start it again.");
    bridge = new Bridge({ ...program, env, graceMs: nvram ? EXIT_MS : 0 }, explainExit);
    const description = await bridge.greeting<Description>(bootWait);
    await nvram?.recordPid(bridge.pid);
    const launch = { session, setup, stateDirectory, scratch, debug, nvram };
    return new LiveMame(bridge, launch, description, idleMs);
  } catch (error) {
    await cancel();
    nvram?.discard();
    await nvram?.close();
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
    throw error;
  } finally {
    signal.removeEventListener("abort", cancel);
  }
}
