import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The cartridge for `nes`. Its variables are in tests/probes/nes/probe.s. */
export const NES_PROBE = fileURLToPath(new URL("../../probes/nes/probe.nes", import.meta.url));

/** Assembles `superman` and `pacman` in `folder`, and returns it: it is then a rompath. */
export function buildSets(folder) {
  cpSync(fileURLToPath(new URL(".", import.meta.url)), folder, { recursive: true });
  execFileSync("make", ["--silent"], { cwd: folder });
  return folder;
}
