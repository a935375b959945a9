import { constants, existsSync } from "node:fs";
import { copyFile, mkdir, readdir, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { KEPT_MS } from "./history.ts";

const EXTENSION = ".sta";

/**
 * Copies a state that is about to be saved over into `replaced/` beside it, where it stays for 30 days.
 * Returns the copy's path, or undefined if there was no such state.
 */
export async function keepReplacedState(path: string): Promise<string | undefined> {
  const folder = join(dirname(path), "replaced");
  for (const name of await readdir(folder).catch(() => [])) {
    const replacedAt = /\.(\d{13})\.sta$/.exec(name)?.[1];
    if (replacedAt && Date.now() - Number(replacedAt) > KEPT_MS)
      await rm(join(folder, name), { force: true });
  }
  if (!existsSync(path)) return undefined;
  const copy = join(folder, `${basename(path, EXTENSION)}.${Date.now()}${EXTENSION}`);
  await mkdir(folder, { recursive: true });
  await copyFile(path, copy, constants.COPYFILE_FICLONE);
  return copy;
}
