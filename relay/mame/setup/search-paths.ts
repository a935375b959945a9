import { homedir } from "node:os";
import { runProgram } from "../../subprocess/program.ts";
import type { Setup } from "../setup.ts";

const TIMEOUT_MS = 20_000;

/**
 * The options that pass on some search paths from the user's mame.ini. MAME is run without that
 * file, as it would also bring in plugins and send output to the home folder.
 */
export async function configuredPaths(
  { executable, cwd, env }: Setup & { executable: string },
  names: ("rompath" | "hashpath")[],
): Promise<string[]> {
  if (names.length === 0) return [];
  const { stdout } = await runProgram({ command: [executable, "-showconfig"], cwd, env }, TIMEOUT_MS);
  const variables: NodeJS.ProcessEnv = { HOME: homedir(), ...process.env, ...env };
  return names.flatMap((name) => {
    const folders = new RegExp(`^${name} +"?(.+?)"?\\r?$`, "m").exec(stdout)?.[1];
    if (folders === undefined) return [];
    const expanded = folders
      .replace(/(^|;)~/g, "$1$$HOME")
      .replace(/\$\{?(\w+)\}?/g, (whole, variable) => variables[variable] ?? whole);
    return [`-${name}`, expanded];
  });
}
