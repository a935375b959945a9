/** One live MAME's own copy of its NVRAM, which becomes a version in the history when it ends. */
import { constants } from "node:fs";
import { access, cp, mkdir, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import envPaths from "env-paths";
import writeFileAtomic from "write-file-atomic";
import { CallError, messageOf, unknownName } from "../../../../worker/base/errors.ts";
import { Queue } from "../../../../worker/base/queue.ts";
import { EXIT_MS } from "../setup/command.ts";
import type { Setup } from "../setup/setup.ts";
import { describeMedia, digestOf, NO_FILES } from "./contents.ts";
import {
  ABOUT,
  type About,
  currentOf,
  LIVE_PREFIX,
  readAbout,
  removeExpired,
  type Version,
  versionsIn,
  versionsOf,
} from "./history.ts";

/** What `mame_launch` can start from, besides a version's id. */
export const Start = { CURRENT: "current", BLANK: "blank", WORKDIR: "workdir" } as const;
const MOST_LISTED = 10;
const POLL_MS = 50;
/** Of two MAMEs that end together, the second must see that the first has become current. */
const keeping = new Queue();
/** A launch must not start from an older version while another launch is still taking in an orphan. */
const adopting = new Queue();

type Standing = "current" | "replaced" | "beside" | "another build's";

export interface NvramAtStart {
  from: string;
  /** The machine's other versions, and those of other builds of its media, newest first. */
  others?: { id: string; keptAt: string; was: Standing }[];
  /** How many older ones `others` leaves out. Each is a folder in `folder`. */
  othersLeftOut?: number;
  folder: string;
}

export interface NvramAtEnd {
  kept?: string;
  current: boolean;
  note?: string;
}

/** In the work directory where the user's data folder cannot be written, as in some containers. */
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

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/** A killed relay's MAME may still be writing. After its time to exit, the id can only be another program's. */
async function awaitWriter(folder: string): Promise<void> {
  const writer = (await readAbout(folder))?.writer;
  const deadline = performance.now() + EXIT_MS;
  while (writer !== undefined && isRunning(writer) && performance.now() < deadline) await sleep(POLL_MS);
}

/** One-shot tools keep settings and battery RAM in the work directory, and people can put files there. */
export async function copyFromWorkdir({ workdir }: Setup, to: string): Promise<void> {
  for (const folder of ["cfg", "nvram"])
    await cp(join(workdir, folder), join(to, folder), { recursive: true }).catch(() => {});
}

function listOthers(
  versions: Version[],
  about: About,
  from: string,
): Pick<NvramAtStart, "others" | "othersLeftOut"> | undefined {
  const own = versionsOf(versions, about);
  const standingOf = ({ id, becameCurrent }: Version): Standing =>
    id === about.replaces ? "current" : becameCurrent ? "replaced" : "beside";
  const others = versions
    .filter((version) => version.id !== from && version.system === about.system)
    .filter((version) => own.includes(version) || version.media === about.media)
    .map((version) => ({
      id: version.id,
      keptAt: new Date(version.keptAt).toISOString(),
      was: own.includes(version) ? standingOf(version) : ("another build's" as const),
    }));
  if (others.length === 0) return undefined;
  const othersLeftOut = others.length - MOST_LISTED;
  return { others: others.slice(0, MOST_LISTED), ...(othersLeftOut > 0 && { othersLeftOut }) };
}

export class LiveNvram {
  /** For the launch's answer. Undefined where this machine has never left anything. */
  atStart: NvramAtStart | undefined;
  #isDiscarded = false;

  /** `start` is one of `Start`, or a version's id. */
  static async open(setup: Setup & { system: string }, start: string): Promise<LiveNvram> {
    const root = await openRoot(setup);
    await adopting.run(() => LiveNvram.#keepOrphans(root));
    await removeExpired(root);
    const versions = await versionsIn(root);
    const machine = { system: setup.system, ...(await describeMedia(setup)) };
    const current = currentOf(versions, machine);
    const from = start === Start.CURRENT ? (current?.id ?? Start.WORKDIR) : start;
    const choices = [
      ...Object.values(Start),
      ...versions.filter(({ system }) => system === setup.system).map(({ id }) => id),
    ];
    if (!choices.includes(from)) throw unknownName("nvram", from, choices, 404);

    const isChosen = versions.some(({ id }) => id === start);
    const folder = await mkdtemp(join(root, `${LIVE_PREFIX}${process.pid}-`));
    if (from === Start.WORKDIR) await copyFromWorkdir(setup, folder);
    else if (from !== Start.BLANK)
      await cp(join(root, from), folder, { recursive: true, filter: (path) => basename(path) !== ABOUT });
    const about: About = {
      ...machine,
      // Choosing a version makes it current even if the game then changes nothing.
      startDigest: isChosen ? (current?.digest ?? NO_FILES) : await digestOf(folder),
      replaces: current?.id ?? null,
      mayReplace: start !== Start.BLANK && start !== Start.WORKDIR,
      keptAt: 0,
      becameCurrent: false,
    };
    await writeFileAtomic(join(folder, ABOUT), JSON.stringify(about));
    const nvram = new LiveNvram(root, folder, about);
    const others = listOthers(versions, about, from);
    if (others || from !== Start.WORKDIR) nvram.atStart = { from, ...others, folder: root };
    return nvram;
  }

  /** Those of relays that were killed. */
  static async #keepOrphans(root: string): Promise<void> {
    for (const name of await readdir(root)) {
      if (!name.startsWith(LIVE_PREFIX) || isRunning(Number.parseInt(name.slice(LIVE_PREFIX.length), 10)))
        continue;
      await awaitWriter(join(root, name));
      // Of two relays that find it at once, only one can rename it.
      const folder = join(root, name.replace(/\d+/, `${process.pid}`));
      const about = await rename(join(root, name), folder).then(
        () => readAbout(folder),
        () => undefined,
      );
      if (about) await new LiveNvram(root, folder, about).close();
      else await rm(folder, { recursive: true, force: true });
    }
  }

  private constructor(
    private readonly root: string,
    readonly folder: string,
    private readonly about: About,
  ) {}

  /** Tells the next relay which process to wait for, if this one is killed. */
  async noteWriter(pid: number | undefined): Promise<void> {
    await writeFileAtomic(join(this.folder, ABOUT), JSON.stringify({ ...this.about, writer: pid }));
  }

  /** Whether another MAME has left a new current version since this one started. */
  async isOutdated(): Promise<boolean> {
    return (currentOf(await versionsIn(this.root), this.about)?.id ?? null) !== this.about.replaces;
  }

  /** For a MAME that nobody has used. */
  discard(): void {
    this.#isDiscarded = true;
  }

  /** Call once MAME has gone. Undefined if it changed nothing. */
  async close(): Promise<NvramAtEnd | undefined> {
    try {
      const digest = this.#isDiscarded ? NO_FILES : await digestOf(this.folder);
      if (!this.#isDiscarded && digest !== this.about.startDigest)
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
    const { about, folder } = this;
    const current = currentOf(await versionsIn(this.root), about);
    const becameCurrent = about.mayReplace && (current?.id ?? null) === about.replaces;
    // The order of versions must hold even if the computer's clock has been put back.
    const keptAt = Math.max(Date.now(), (current?.keptAt ?? 0) + 1);
    const day = new Date(keptAt).toISOString().slice(0, 10).replaceAll("-", "");
    const id = `${about.system}-${day}-${folder.slice(folder.lastIndexOf("-") + 1)}`;
    await writeFileAtomic(
      join(folder, ABOUT),
      JSON.stringify({ ...about, writer: undefined, digest, keptAt, becameCurrent }),
    );
    await rename(folder, join(this.root, id));
    const recover = (version: string) => `For 30 days, mame_launch with "nvram": "${version}" starts from`;
    const beside = about.mayReplace
      ? "Another session has changed this machine's NVRAM meanwhile"
      : "It did not start from the current NVRAM";
    const note = becameCurrent
      ? about.replaces && `${recover(about.replaces)} the one that it replaces.`
      : `${beside}, so this one is kept beside. ${recover(id)} it.`;
    return { kept: id, current: becameCurrent, ...(note && { note }) };
  }
}
