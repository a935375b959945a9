/** Identifies the files that a MAME leaves behind, and the media that they belong to. */
import { createHash, type Hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { resolvePath } from "../../files/paths.ts";
import type { Setup } from "../setup/setup.ts";

/** These hold battery RAM and EEPROMs, DIP switches and other settings, and what was written to a hard disk. */
export const KEPT_FOLDERS = ["nvram", "cfg", "diff"];
export const NO_FILES = "";
/** Only media in these slots are hashed. Others are too large to read at each launch, or change during play. */
const ROM_SLOT = /^(cart|p?rom|quik|quickload)/;

async function addFile(hash: Hash, path: string): Promise<void> {
  for await (const piece of createReadStream(path)) hash.update(piece);
}

async function isFile(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isFile() ?? false;
}

/** MAME writes a settings file for every system, but it matters only if a switch or an input was changed. */
async function isWorthKeeping(folder: string, path: string): Promise<boolean> {
  return (await isFile(path)) && (folder !== "cfg" || (await readFile(path, "utf8")).includes("<port "));
}

/** Hashes the files in a folder that are worth keeping. Returns `NO_FILES` if there are none. */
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

/** A cartridge is identified by its content, and by its file name because MAME names its battery file after that. */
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
