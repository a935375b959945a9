/** What the tab remembers of each thing that it builds or watches. The relay remembers none of it. */
import { dirname, relative } from "pathe";
import type { BuildReport, BuildRequest } from "../base/protocol/build.ts";
import type { Keeper, ProjectPath } from "../base/protocol/builder.ts";
import { Queue } from "../base/queue.ts";
import { Batch, Table } from "../engine/storage/database.ts";

const KEPT_PROJECTS = 50;
/** A project's path is its folder, or else its Makefile or a source. */
const NAMES_A_FILE = /(makefile|\.(mk|c|s|asm))$/i;

export interface Reload {
  at: number;
  frame?: number;
  sha1?: string;
  error?: string;
  /** What behaved differently from the console while the inputs were replayed. */
  caveats?: string[];
}

export interface Project extends ProjectPath, Omit<BuildRequest, "path"> {
  id: string;
  keeper: Keeper;
  session: string;
  usedAt: number;
  /** Where its ROM was last loaded, and as which game. */
  machine?: string;
  game?: string;
  watching: boolean;
  /** Why the watch is not running, although it is switched on. */
  stalled?: string;
  lastBuild?: BuildReport & { at: number };
  /** The latest reload comes first. */
  reloads: Reload[];
}

export const projects = new Table<[id: string], Project>("project");

export const projectListeners = new Set<() => void>();

const writes = new Queue();

export async function projectsByRecency(): Promise<Project[]> {
  return (await projects.values()).sort((a, b) => b.usedAt - a.usedAt);
}

/** Commits by itself, so that a call that fails still records why. */
export function updateProject(
  project: Project,
  change: (stored: Project) => Partial<Project>,
): Promise<Project> {
  return writes.run(async () => {
    const stored = await projects.get(project.id);
    const updated = { ...(stored ?? project), usedAt: Date.now(), ...change(stored ?? project) };
    const surplus = stored ? [] : (await projectsByRecency()).slice(KEPT_PROJECTS);
    await Batch.of((batch) => {
      projects.put(batch, [project.id], updated);
      for (const { id, watching } of surplus) if (!watching) projects.delete(batch, id);
    });
    for (const listener of projectListeners) listener();
    return updated;
  });
}

export function forgetProject({ id }: Project): Promise<void> {
  return writes.run(() => Batch.of((batch) => projects.delete(batch, id)));
}

export function markUnwatched(project: Project): Promise<Project> {
  return updateProject(project, ({ usedAt }) => ({ usedAt, watching: false, stalled: undefined }));
}

export async function endWatchesOf(session: string): Promise<void> {
  for (const project of await projects.values())
    if (project.watching && project.session === session) await markUnwatched(project);
}

/** Whether a file is in a project whose last build failed, and so may be older than its sources. */
export async function isLeftByFailedBuild(file: string): Promise<boolean> {
  const failed = (await projects.values()).filter(({ lastBuild }) => lastBuild?.ok === false);
  const folders = failed.map(({ path }) => (NAMES_A_FILE.test(path) ? dirname(path) : path));
  return folders.some((folder) => !relative(folder, file).startsWith(".."));
}
