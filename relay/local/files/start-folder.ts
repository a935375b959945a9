import { mkdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { isInside } from "./paths.ts";

/**
 * npm runs a script in its package's folder, so after `npm start` people's files would land in romtab's checkout.
 * This moves to the folder where the command was typed or, if that is the checkout too, to `~/romtab-files`.
 */
export function leaveCheckout(dist: URL): void {
  const { npm_lifecycle_event: script, INIT_CWD: typedIn } = process.env;
  const checkout = realpathSync(fileURLToPath(new URL("..", dist)));
  if ((script !== "start" && script !== "dev") || process.cwd() !== checkout) return;
  const folder = typedIn && !isInside(checkout, typedIn) ? typedIn : join(homedir(), "romtab-files");
  try {
    mkdirSync(folder, { recursive: true });
    process.chdir(folder);
  } catch {
    console.error(`romtab: ${folder} cannot be made, so relative paths start in romtab's own folder.`);
  }
}
