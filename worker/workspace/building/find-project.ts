/** Finds the project that a call means. */

import { nanoid } from "nanoid";
import { CallError, quote } from "../../base/errors.ts";
import type { BuildRequest } from "../../base/protocol/build.ts";
import { games } from "../../engine/storage/records.ts";
import type { MachineSummary, WorkspaceContext } from "../context.ts";
import { addressedMachine } from "../machines.ts";
import { type Project, projectsByRecency } from "../projects.ts";
import { askBuilder } from "./ask-builder.ts";

export type ProjectArgs = Partial<BuildRequest> & { machine?: string };

/** Returns undefined if the project's machine has since been unloaded, or given another game. */
export function machineOf({ machines }: WorkspaceContext, project: Project): MachineSummary | undefined {
  return machines.list().find(({ machine, game }) => machine === project.machine && game === project.game);
}

/** Finds the last used project that is on the call's machine, or that this session has built and not yet loaded. */
export async function knownProject(
  context: WorkspaceContext,
  args: { machine?: string },
  path?: string,
): Promise<Project | undefined> {
  const addressed = addressedMachine(context, args.machine);
  return (await projectsByRecency()).find((project) => {
    if (path !== undefined && project.path !== path) return false;
    const machine = machineOf(context, project)?.machine;
    if (machine !== undefined) return machine === addressed?.machine;
    const mayBeMeant = path !== undefined || args.machine === undefined;
    return mayBeMeant && project.session === context.session;
  });
}

async function pathOfGame(context: WorkspaceContext, name: string | undefined): Promise<string> {
  const game = await games.get(addressedMachine(context, name)?.game ?? "");
  const path = game?.paths.at(-1);
  if (path !== undefined) return path;
  throw new CallError('Give "path": a project\'s folder, its Makefile, a source file or a ROM.');
}

/** A call with no `path` reuses the project's last settings, except for those that it gives. */
export async function chooseProject(context: WorkspaceContext, args: ProjectArgs): Promise<Project> {
  const last = args.path === undefined ? await knownProject(context, args) : undefined;
  if (last?.keeper === "page")
    throw new CallError(
      `${quote(last.path)} was opened on the page, so only the page can read it. Give "path".`,
    );
  const given = args.path ?? last?.path;
  const located = await askBuilder(context, {
    op: "locate",
    path: given ?? (await pathOfGame(context, args.machine)),
  });
  const known = await knownProject(context, args, located.path);
  const { platform, target, output } = args.path === undefined ? { ...known, ...args } : args;
  const { session } = context;
  const isLoaded = known && machineOf(context, known);
  return {
    ...(known ?? { id: nanoid(), session, usedAt: Date.now(), watching: false, reloads: [] }),
    ...(!isLoaded && { machine: undefined, game: undefined }),
    ...located,
    platform,
    target,
    output,
  };
}
