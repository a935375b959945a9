/** One live MAME's own copy of its NVRAM, which becomes a version in the history when it ends. */
import { constants } from "node:fs";
import { access, cp, mkdir, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import envPaths from "env-paths";
import { CallError, messageOf, unknownName } from "../../../../worker/base/errors.ts";
import { Queue } from "../../../../worker/base/queue.ts";
import { EXIT_MS } from "../setup/command.ts";
import type { Setup } from "../setup/setup.ts";
import { describeMedia, digestOf, NO_FILES } from "./contents.ts";
import {
  currentOf,
  LIVE_PREFIX,
  METADATA_FILE,
  type Metadata,
  readMetadata,
  removeExpired,
  type Version,
  versionsIn,
  versionsOf,
  writeMetadata,
} from "./history.ts";

/** What `mame_launch` can start from, besides a version's id. */
export const NvramSource = { CURRENT: "current", BLANK: "blank", WORKDIR: "workdir" } as const;
const MAX_LISTED = 10;
const POLL_MS = 50;
/** When two MAMEs end together, the second must see that the first one's version has become current. */
const keeping = new Queue();
/** A launch must not start from an older version while another is still saving the NVRAM of a killed relay. */
const adopting = new Queue();

type VersionStatus = "current" | "replaced" | "beside" | "another build's";

interface NvramAtStart {
  from: string;
  /** The machine's other versions, and those of other builds of its media, newest first. */
  others?: { id: string; keptAt: string; was: VersionStatus }[];
  /** How many older ones `others` leaves out. Each is a folder in `folder`. */
  othersLeftOut?: number;
  folder: string;
}

export interface NvramAtEnd {
  kept?: string;
  current: boolean;
  note?: string;
}

/** Opens the history's folder. It is in the work directory if the user's data folder is read-only. */
async function openRoot({ workdir }: Setup): Promise<string> {
  const open = async (root: string) => {
    await mkdir(root, { recursive: true });
    await access(root, constants.W_OK);
    return root;
  };
  const chosen = process.env.ROMTAB_NVRAM_DIR?.trim();
  if (!chosen)
    return open(join(envPaths("romtab", { suffix: "" }).data, "mame-nvram")).catch(() =>
      open(join(workdir, "kept-nvram")),
    );
  return open(resolve(chosen)).catch((error) => {
    throw new CallError(`Cannot keep NVRAM in ROMTAB_NVRAM_DIR: ${messageOf(error)}.`);
  });
}

function isProcessAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/** A killed relay's MAME may still be writing. If its pid is alive after `EXIT_MS`, another program has it. */
async function waitForExit(folder: string): Promise<void> {
  const writer = (await readMetadata(folder))?.writer;
  const deadline = performance.now() + EXIT_MS;
  while (writer !== undefined && isProcessAlive(writer) && performance.now() < deadline) await sleep(POLL_MS);
}

/** One-shot tools keep settings and battery RAM in the work directory, and people can put files there. */
export async function copyFromWorkdir({ workdir }: Setup, to: string): Promise<void> {
  for (const folder of ["cfg", "nvram"])
    await cp(join(workdir, folder), join(to, folder), { recursive: true }).catch(() => {});
}

function listOthers(
  versions: Version[],
  metadata: Metadata,
  from: string,
): Pick<NvramAtStart, "others" | "othersLeftOut"> | undefined {
  const own = versionsOf(versions, metadata);
  const statusOf = ({ id, becameCurrent }: Version): VersionStatus =>
    id === metadata.replaces ? "current" : becameCurrent ? "replaced" : "beside";
  const others = versions
    .filter((version) => version.id !== from && version.system === metadata.system)
    .filter((version) => own.includes(version) || version.media === metadata.media)
    .map((version) => ({
      id: version.id,
      keptAt: new Date(version.keptAt).toISOString(),
      was: own.includes(version) ? statusOf(version) : ("another build's" as const),
    }));
  if (others.length === 0) return undefined;
  const othersLeftOut = others.length - MAX_LISTED;
  return { others: others.slice(0, MAX_LISTED), ...(othersLeftOut > 0 && { othersLeftOut }) };
}

export class LiveNvram {
  /** What the launch's result says about NVRAM. It is undefined if this machine has never left any. */
  atStart: NvramAtStart | undefined;
  #isDiscarded = false;

  /** `start` is one of `NvramSource`, or a version's id. */
  static async open(setup: Setup & { system: string }, start: string): Promise<LiveNvram> {
    const root = await openRoot(setup);
    await adopting.run(() => LiveNvram.#keepOrphans(root));
    await removeExpired(root);
    const versions = await versionsIn(root);
    const machine = { system: setup.system, ...(await describeMedia(setup)) };
    const current = currentOf(versions, machine);
    const from = start === NvramSource.CURRENT ? (current?.id ?? NvramSource.WORKDIR) : start;
    const choices = [
      ...Object.values(NvramSource),
      ...versions.filter(({ system }) => system === setup.system).map(({ id }) => id),
    ];
    if (!choices.includes(from)) throw unknownName("nvram", from, choices, 404);

    const isChosen = versions.some(({ id }) => id === start);
    const folder = await mkdtemp(join(root, `${LIVE_PREFIX}${process.pid}-`));
    if (from === NvramSource.WORKDIR) await copyFromWorkdir(setup, folder);
    else if (from !== NvramSource.BLANK)
      await cp(join(root, from), folder, {
        recursive: true,
        filter: (path) => basename(path) !== METADATA_FILE,
      });
    const metadata: Metadata = {
      ...machine,
      // Choosing a version makes it current even if the game then changes nothing.
      startDigest: isChosen ? (current?.digest ?? NO_FILES) : await digestOf(folder),
      replaces: current?.id ?? null,
      mayReplace: start !== NvramSource.BLANK && start !== NvramSource.WORKDIR,
      keptAt: 0,
      becameCurrent: false,
    };
    await writeMetadata(folder, metadata);
    const nvram = new LiveNvram(root, folder, metadata);
    const others = listOthers(versions, metadata, from);
    if (others || from !== NvramSource.WORKDIR) nvram.atStart = { from, ...others, folder: root };
    return nvram;
  }

  /** Adds to the history the NVRAM that the MAMEs of killed relays have left. */
  static async #keepOrphans(root: string): Promise<void> {
    for (const name of await readdir(root)) {
      if (
        !name.startsWith(LIVE_PREFIX) ||
        isProcessAlive(Number.parseInt(name.slice(LIVE_PREFIX.length), 10))
      )
        continue;
      await waitForExit(join(root, name));
      // If two relays find the folder at once, only one of them can rename it.
      const folder = join(root, name.replace(/\d+/, `${process.pid}`));
      const metadata = await rename(join(root, name), folder).then(
        () => readMetadata(folder),
        () => undefined,
      );
      if (metadata) await new LiveNvram(root, folder, metadata).close();
      else await rm(folder, { recursive: true, force: true });
    }
  }

  private constructor(
    private readonly root: string,
    readonly folder: string,
    private readonly metadata: Metadata,
  ) {}

  /** Tells the next relay which process to wait for, if this one is killed. */
  async recordPid(pid: number | undefined): Promise<void> {
    await writeMetadata(this.folder, { ...this.metadata, writer: pid });
  }

  /** Whether another MAME has left a new current version since this one started. */
  async isOutdated(): Promise<boolean> {
    return (currentOf(await versionsIn(this.root), this.metadata)?.id ?? null) !== this.metadata.replaces;
  }

  /** Makes `close` throw the files away. It is for a MAME that nobody has used. */
  discard(): void {
    this.#isDiscarded = true;
  }

  /** Call this once MAME has exited. Returns undefined if it changed nothing. */
  async close(): Promise<NvramAtEnd | undefined> {
    try {
      const digest = this.#isDiscarded ? NO_FILES : await digestOf(this.folder);
      if (!this.#isDiscarded && digest !== this.metadata.startDigest)
        return await keeping.run(() => this.#keep(digest));
      await rm(this.folder, { recursive: true, force: true, maxRetries: 3 });
      return undefined;
    } catch (error) {
      return {
        current: false,
        note: `Cannot put the NVRAM in its history (${messageOf(error)}). It is in ${this.folder}.`,
      };
    }
  }

  async #keep(digest: string): Promise<NvramAtEnd> {
    const { metadata, folder } = this;
    const current = currentOf(await versionsIn(this.root), metadata);
    const becameCurrent = metadata.mayReplace && (current?.id ?? null) === metadata.replaces;
    // The order of versions must hold even if the computer's clock has been put back.
    const keptAt = Math.max(Date.now(), (current?.keptAt ?? 0) + 1);
    const day = new Date(keptAt).toISOString().slice(0, 10).replaceAll("-", "");
    const id = `${metadata.system}-${day}-${folder.slice(folder.lastIndexOf("-") + 1)}`;
    await writeMetadata(folder, { ...metadata, writer: undefined, digest, keptAt, becameCurrent });
    await rename(folder, join(this.root, id));
    const recover = (version: string) => `For 30 days, mame_launch with "nvram": "${version}" starts from`;
    const beside = metadata.mayReplace
      ? "Another session has changed this machine's NVRAM meanwhile"
      : "It did not start from the current NVRAM";
    const note = becameCurrent
      ? metadata.replaces && `${recover(metadata.replaces)} the one that it replaces.`
      : `${beside}, so this one is kept beside. ${recover(id)} it.`;
    return { kept: id, current: becameCurrent, ...(note && { note }) };
  }
}
