/**
 * The NVRAM that live MAMEs have left: a folder for each version, which never changes once it is there. Nothing is
 * locked or overwritten, so several relays can share the history.
 */
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";

export const KEPT_MS = 30 * 24 * 3_600_000;
export const ABOUT = "about.json";
/** Starts the name of a folder that a MAME is still using. */
export const LIVE_PREFIX = "live-";

const aboutSchema = z.object({
  system: z.string(),
  /** Tells apart a system's cartridges and disks. */
  mediaKey: z.string(),
  /** The paths of those, for people. */
  media: z.string(),
  /** Of the files that its MAME started with. */
  startDigest: z.string(),
  /** The version that was current then. */
  replaces: z.string().nullable(),
  mayReplace: z.boolean(),
  /** The process id of its MAME, until that has ended. */
  writer: z.number().optional(),
  /** From here on, these are set when its MAME has ended. */
  digest: z.string().optional(),
  keptAt: z.number().default(0),
  becameCurrent: z.boolean().default(false),
});

export type About = z.output<typeof aboutSchema>;
export type Version = About & { id: string };
type Machine = Pick<About, "system" | "mediaKey">;

export async function readAbout(folder: string): Promise<About | undefined> {
  try {
    return aboutSchema.parse(JSON.parse(await readFile(join(folder, ABOUT), "utf8")));
  } catch {
    return undefined;
  }
}

/** Newest first. */
export async function versionsIn(root: string): Promise<Version[]> {
  const versions: Version[] = [];
  for (const id of await readdir(root)) {
    const about = id.startsWith(LIVE_PREFIX) ? undefined : await readAbout(join(root, id));
    if (about) versions.push({ ...about, id });
  }
  return versions.sort((a, b) => b.keptAt - a.keptAt);
}

export function versionsOf(versions: Version[], { system, mediaKey }: Machine): Version[] {
  return versions.filter((version) => version.system === system && version.mediaKey === mediaKey);
}

export function currentOf(versions: Version[], machine: Machine): Version | undefined {
  return versionsOf(versions, machine).find(({ becameCurrent }) => becameCurrent);
}

/** A version stays while it is current, and for 30 days from when it was replaced or kept beside. */
export async function removeExpired(root: string): Promise<void> {
  const versions = await versionsIn(root);
  for (const version of versions) {
    const line = versionsOf(versions, version).filter(({ becameCurrent }) => becameCurrent);
    const since = version.becameCurrent ? line[line.indexOf(version) - 1]?.keptAt : version.keptAt;
    if (since !== undefined && Date.now() - since > KEPT_MS)
      await rm(join(root, version.id), { recursive: true, force: true });
  }
}
