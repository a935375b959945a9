/**
 * The NVRAM that live MAMEs have left: a folder for each version, which never changes once it is there. Nothing is
 * locked or overwritten, so several relays can share the history.
 */
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";

export const KEPT_MS = 30 * 24 * 3_600_000;
export const METADATA_FILE = "about.json";
/** Starts the name of a folder that a MAME is still using. */
export const LIVE_PREFIX = "live-";

const metadataSchema = z.object({
  system: z.string(),
  /** Tells apart a system's cartridges and disks. */
  mediaKey: z.string(),
  /** The paths of the media, to show to people. */
  media: z.string(),
  /** The digest of the files that the MAME started with. */
  startDigest: z.string(),
  /** The version that was current when the MAME started. */
  replaces: z.string().nullable(),
  mayReplace: z.boolean(),
  /** The process id of its MAME, until that has ended. */
  writer: z.number().optional(),
  /** This field and those below are set when the MAME has ended. */
  digest: z.string().optional(),
  keptAt: z.number().default(0),
  becameCurrent: z.boolean().default(false),
});

export type Metadata = z.output<typeof metadataSchema>;
export type Version = Metadata & { id: string };
type Machine = Pick<Metadata, "system" | "mediaKey">;

export async function readMetadata(folder: string): Promise<Metadata | undefined> {
  try {
    return metadataSchema.parse(JSON.parse(await readFile(join(folder, METADATA_FILE), "utf8")));
  } catch {
    return undefined;
  }
}

export function writeMetadata(folder: string, metadata: Metadata): Promise<void> {
  return writeFileAtomic(join(folder, METADATA_FILE), JSON.stringify(metadata));
}

/** Lists the versions, newest first. */
export async function versionsIn(root: string): Promise<Version[]> {
  const versions: Version[] = [];
  for (const id of await readdir(root)) {
    const metadata = id.startsWith(LIVE_PREFIX) ? undefined : await readMetadata(join(root, id));
    if (metadata) versions.push({ ...metadata, id });
  }
  return versions.sort((a, b) => b.keptAt - a.keptAt);
}

export function versionsOf(versions: Version[], { system, mediaKey }: Machine): Version[] {
  return versions.filter((version) => version.system === system && version.mediaKey === mediaKey);
}

export function currentOf(versions: Version[], machine: Machine): Version | undefined {
  return versionsOf(versions, machine).find(({ becameCurrent }) => becameCurrent);
}

/** A version stays while it is current, and for 30 days after it was replaced or, if never current, was kept. */
export async function removeExpired(root: string): Promise<void> {
  const versions = await versionsIn(root);
  for (const version of versions) {
    const succession = versionsOf(versions, version).filter(({ becameCurrent }) => becameCurrent);
    const since = version.becameCurrent
      ? succession[succession.indexOf(version) - 1]?.keptAt
      : version.keptAt;
    if (since !== undefined && Date.now() - since > KEPT_MS)
      await rm(join(root, version.id), { recursive: true, force: true });
  }
}
