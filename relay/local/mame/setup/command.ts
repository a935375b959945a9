import { join } from "node:path";
import type { Program } from "../../subprocess/program.ts";
import { checkSetup, makeWorkdir } from "./checks.ts";
import { mediaOptions } from "./media.ts";
import { searchOptions } from "./search-paths.ts";
import type { Setup } from "./setup.ts";

const HEADLESS = "-noreadconfig -noplugins -video none -sound none -nothrottle -skip_gameinfo".split(" ");

/** Every option that names a place where MAME writes, and its folder in the work directory. */
const OUTPUT_FOLDERS = {
  homepath: ".",
  cfg_directory: "cfg",
  nvram_directory: "nvram",
  state_directory: "sta",
  snapshot_directory: "snap",
  input_directory: "inp",
  diff_directory: "diff",
  comment_directory: "comments",
  share_directory: "share",
};

/** Moves the home folder into the work directory, because SDL, fontconfig and sound libraries write files there. */
function environment({ env, workdir }: Setup): NodeJS.ProcessEnv {
  const homes = ["CONFIG", "CACHE", "DATA", "STATE"].map((kind) => [
    `XDG_${kind}_HOME`,
    join(workdir, "home", kind.toLowerCase()),
  ]);
  return {
    ...env,
    ...Object.fromEntries(homes),
    HOME: join(workdir, "home"),
    XDG_RUNTIME_DIR: workdir,
    SDL_VIDEODRIVER: "dummy",
    SDL_AUDIODRIVER: "dummy",
  };
}

/**
 * Makes the work directory, and returns the command for a headless, unthrottled MAME that writes only there.
 * `options` come last, so they can replace a folder. Throws if MAME, the system or a medium is missing.
 */
export async function mameProgram(setup: Setup, options: string[]): Promise<Program> {
  checkSetup(setup);
  const media = mediaOptions(setup.media, setup.cwd);
  await makeWorkdir(setup);
  const searched = await searchOptions(setup, media.usesSoftwareList);
  const folders = Object.entries(OUTPUT_FOLDERS)
    .filter(([option]) => !options.includes(`-${option}`))
    .flatMap(([option, folder]) => [`-${option}`, join(setup.workdir, folder)]);
  const args = [setup.system, ...searched, ...media.options, ...HEADLESS, ...folders, ...options];
  return { command: [setup.executable, ...args], cwd: setup.cwd, env: environment(setup) };
}

/** MAME writes its NVRAM only as it exits. One that takes longer than this to do so is stuck, and is killed. */
export const EXIT_MS = 15_000;
