import { homedir } from "node:os";
import { join } from "node:path";
import { runProgram } from "../../subprocess/program.ts";
import type { Setup } from "./setup.ts";

const TIMEOUT_MS = 20_000;

/** When no "rompath" is set, this folder is searched ahead of those in mame.ini. */
export function defaultRomFolder({ workdir }: Setup): string {
  return join(workdir, "roms");
}

/**
 * Reads search paths from the user's mame.ini. MAME is run without that file, as it would also bring in plugins and
 * send output to the home folder.
 */
async function readConfiguration({ executable, cwd, env }: Setup & { executable: string }) {
  const { stdout } = await runProgram({ command: [executable, "-showconfig"], cwd, env }, TIMEOUT_MS);
  const variables: NodeJS.ProcessEnv = { HOME: homedir(), ...process.env, ...env };
  return (name: string) =>
    new RegExp(`^${name} +"?(.+?)"?\\r?$`, "m")
      .exec(stdout)?.[1]
      ?.replace(/(^|;)~/g, "$1$$HOME")
      .replace(/\$\{?(\w+)\}?/g, (whole, variable) => variables[variable] ?? whole);
}

/** The options that say where ROM sets and software lists are. */
export async function searchOptions(
  setup: Setup & { executable: string },
  usesSoftwareList: boolean,
): Promise<string[]> {
  const configured = !setup.romFolders || usesSoftwareList ? await readConfiguration(setup) : undefined;
  const romFolders = setup.romFolders ?? [defaultRomFolder(setup), configured?.("rompath")].filter(Boolean);
  const hashpath = usesSoftwareList && configured?.("hashpath");
  return ["-rompath", romFolders.join(";"), ...(hashpath ? ["-hashpath", hashpath] : [])];
}
