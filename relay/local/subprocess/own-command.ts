import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { shellCommand } from "../../../worker/base/shell.ts";

/** Spells a romtab command so that it can be pasted in any folder, whether or not `romtab` is installed. */
export function ownCommand(dist: URL, ...args: string[]): string {
  const isInstalled = basename(process.argv[1] ?? "") === "romtab";
  const program = isInstalled ? ["romtab"] : ["node", fileURLToPath(new URL("relay/romtab.js", dist))];
  return shellCommand(...program, ...args);
}
