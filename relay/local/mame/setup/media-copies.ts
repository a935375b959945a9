/** MAME writes to a disk, a tape or a printer's file in place, so it gets a copy in the work directory. */
import { createHash } from "node:crypto";
import { constants, existsSync } from "node:fs";
import { copyFile, mkdir, rename } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { nanoid } from "nanoid";
import { findFile } from "../../files/disk-file.ts";
import { naming } from "../../files/failures.ts";
import { isInside, resolvePath } from "../../files/paths.ts";
import type { Setup } from "./setup.ts";

/** These media need no copy, as MAME only reads them. A CD's image also needs the files that lie beside it. */
const READ_ONLY_SLOT =
  /^(cart|cartridge|cartp|cartridgepin|cdrm|cdrom|quik|quickload|dump|snapshot|p?rom(image)?|min|midiin|pic|picture|vid|vidfile)\d*$/i;

/** The same file gets the same copy again, with what games wrote to it. A changed file gets a new one. */
async function copyOf(path: string, workdir: string): Promise<string | undefined> {
  const folder = join(workdir, "media");
  const file = isInside(folder, path) ? undefined : await findFile(path).catch(() => undefined);
  if (!file) return undefined;
  const id = createHash("sha1")
    .update(`${file.path} ${await file.sha1()}`)
    .digest("hex")
    .slice(0, 12);
  const copy = join(folder, id, basename(path));
  if (existsSync(copy)) return copy;
  await naming("write", copy, async () => {
    const partial = join(dirname(copy), `${nanoid(8)}.partial`);
    await mkdir(dirname(copy), { recursive: true });
    await copyFile(path, partial, constants.COPYFILE_FICLONE);
    await rename(partial, copy);
  });
  return copy;
}

/** Copies the media that MAME could change, and returns the copies' paths by slot. */
export async function copyWritableMedia({ media, cwd, workdir }: Setup): Promise<Record<string, string>> {
  const copies: Record<string, string> = {};
  for (const [slot, name] of Object.entries(media)) {
    const copy = READ_ONLY_SLOT.test(slot) ? undefined : await copyOf(resolvePath(name, cwd), workdir);
    if (copy) copies[slot] = copy;
  }
  return copies;
}
