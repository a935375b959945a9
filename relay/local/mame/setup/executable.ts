import { delimiter } from "node:path";
import which from "which";
import { resolvePath } from "../../files/paths.ts";

/** Debian's /usr/games is often not on PATH, and neither is Homebrew's folder under a desktop client. */
const USUAL_FOLDERS =
  process.platform === "win32"
    ? ["C:\\mame", "C:\\Program Files\\MAME"]
    : [
        "/usr/games",
        "/usr/local/games",
        "/usr/local/bin",
        "/opt/homebrew/bin",
        "/opt/local/bin",
        "/snap/bin",
      ];

/** `name` is a program's name, its path or its folder. */
export function findMame(name: string, cwd: string, env: NodeJS.ProcessEnv): string | undefined {
  const find = (program: string, folders: string[]) =>
    which.sync(program, { nothrow: true, path: folders.join(delimiter) }) ?? undefined;
  if (!/[/\\]/.test(name)) {
    const found = find(name, [env.PATH ?? process.env.PATH ?? "", ...USUAL_FOLDERS]);
    return found && resolvePath(found);
  }
  const path = resolvePath(name, cwd);
  return find(path, []) ?? find("mame", [path]);
}
