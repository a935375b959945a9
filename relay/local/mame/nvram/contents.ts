/** What a MAME leaves that is worth keeping, and whose it is. */
import { createHash, type Hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { resolvePath } from "../../files/paths.ts";
import type { Setup } from "../setup/setup.ts";

/** Battery RAM and EEPROMs, DIP switches and other settings, and what was written to a hard disk. */
export const KEPT_FOLDERS = ["nvram", "cfg", "diff"];
export const NO_FILES = "";
/** Other media are too large to read at each launch, or change as the game runs. */
const ROM_SLOT = /^(cart|p?rom|quik|quickload)/;

async function addFile(hash: Hash, path: string): Promise<void> {
  for await (const piece of createReadStream(path)) hash.update(piece);
}

async function isFile(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isFile() ?? false;
}

/** MAME writes settings files for every system. Only one with a changed switch or input is anyone's work. */
async function isWorthKeeping(folder: string, path: string): Promise<boolean> {
  return (await isFile(path)) && (folder !== "cfg" || (await readFile(path, "utf8")).includes("<port "));
}

/** Of the files worth keeping in a folder, or `NO_FILES`. */
export async function digestOf(directory: string): Promise<string> {
  const hash = createHash("sha1");
  let isEmpty = true;
  for (const folder of KEPT_FOLDERS) {
    for (const name of (await readdir(join(directory, folder), { recursive: true }).catch(() => [])).sort()) {
      const path = join(directory, folder, name);
      if (!(await isWorthKeeping(folder, path))) continue;
      await addFile(hash.update(`${folder}/${name}\0`), path);
      isEmpty = false;
    }
  }
  return isEmpty ? NO_FILES : hash.digest("hex");
}

/** A cartridge is told by its content, and by its file's name, under which MAME keeps its battery. */
export async function describeMedia({ media, cwd }: Setup): Promise<{ mediaKey: string; media: string }> {
  const hash = createHash("sha1");
  const places: string[] = [];
  for (const [slot, name] of Object.entries(media).sort()) {
    const path = resolvePath(name, cwd);
    const place = (await isFile(path)) ? path : name;
    places.push(place);
    if (place === path && ROM_SLOT.test(slot.toLowerCase()))
      await addFile(hash.update(`${basename(path)}\0`), path);
    else hash.update(`${place}\0`);
  }
  return { mediaKey: hash.digest("hex"), media: places.join(", ") };
}
