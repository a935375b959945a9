/** Finds compilers on PATH at each call, so that one installed a moment ago is found. */
import { tmpdir } from "node:os";
import { basename } from "node:path";
import which from "which";
import { CallError } from "../../../../worker/base/errors.ts";
import type { ToolchainStatus } from "../../../../worker/base/protocol/build.ts";
import { runProgram } from "../../subprocess/program.ts";
import { RECIPES } from "./recipes.ts";
import { make, OTHER_SOURCES, TOOLCHAINS, type Toolchain } from "./toolchains.ts";

const VERSION_MS = 10_000;

function pathOf(names: string[] = []): string | undefined {
  for (const name of names) {
    const path = which.sync(name, { nothrow: true });
    if (path) return path;
  }
  return undefined;
}

function howToInstall({ install }: Toolchain): string {
  return `Debian or Ubuntu: ${install.debian}. macOS: ${install.macos}. Windows: ${install.windows}.`;
}

export function explainMissing(program: string): string {
  const name = basename(program);
  const toolchain = TOOLCHAINS.find(({ family }) => family.test(name));
  const [, source] = OTHER_SOURCES.find(([family]) => family.test(name)) ?? [];
  const advice = toolchain ? howToInstall(toolchain) : source ? `Get it from ${source}.` : "";
  return `${program} is not installed, or is not on the relay's PATH. ${advice}`.trim();
}

export function findProgram(toolchain: Toolchain, program: string): string {
  const path = pathOf(toolchain.programs[program]);
  if (path) return path;
  throw new CallError(
    explainMissing(toolchain === make ? program : (toolchain.programs[program]?.[0] ?? program)),
    503,
  );
}

/** A packager's own number, in brackets, is left out. Debian's cc65 2.19 says "V2.18 - Debian 2.19-1". */
async function versionOf(path: string): Promise<string | undefined> {
  const { stdout, stderr } = await runProgram({ command: [path, "--version"], cwd: tmpdir() }, VERSION_MS);
  const [line = ""] = `${stdout}${stderr}`.replace(/\(.*?\)/g, "").split(/\r?\n/);
  return /(?<=\sV?)\d+(\.\d+)+( - .*)?/.exec(line)?.[0];
}

async function statusOf(toolchain: Toolchain): Promise<ToolchainStatus> {
  const { name, programs } = toolchain;
  const platforms = Object.entries(RECIPES).flatMap(([id, recipe]) =>
    toolchain === make || recipe.toolchain === toolchain ? id : [],
  );
  const paths = Object.values(programs).map((names) => pathOf(names));
  const missing = { name, platforms, installed: false, install: howToInstall(toolchain) };
  if (!paths[0] || paths.includes(undefined)) return missing;
  return versionOf(paths[0]).then(
    (version) => ({ name, platforms, installed: true, version }),
    () => missing,
  );
}

export function describeToolchains(): Promise<ToolchainStatus[]> {
  return Promise.all(TOOLCHAINS.map(statusOf));
}
