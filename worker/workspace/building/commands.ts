/** The ops of the `build` tool. */

import type { PageRequest } from "../../base/calls/paging.ts";
import { CallError, messageOf, quote } from "../../base/errors.ts";
import type { ReportedCaveat } from "../../base/protocol/code-location.ts";
import { KeyedQueue } from "../../base/queue.ts";
import { games } from "../../engine/storage/records.ts";
import { platformById } from "../../platforms/index.ts";
import type { MachineSummary, WorkspaceContext } from "../context.ts";
import { gameOf } from "../library/add-rom.ts";
import { addressedMachine } from "../machines.ts";
import {
  forgetProject,
  markUnwatched,
  type Project,
  projects,
  projectsByRecency,
  type Reload,
  updateProject,
} from "../projects.ts";
import { askBuilder } from "./ask-builder.ts";
import { type BuiltRom, buildOrRead, compile, noRom } from "./compile.ts";
import { chooseProject, knownProject, machineOf, type ProjectArgs } from "./find-project.ts";
import { refuseHalfWritten } from "./half-written.ts";
import { type Loaded, loadAfresh, loadInPlace } from "./load-build.ts";
import { describeBuild, describeWatch } from "./report.ts";

const KEPT_RELOADS = 5;
const KEPT_CAVEATS = 2;
const ERROR_CHARACTERS = 300;
/** The replay after a file changes may take long, because no client is waiting for it. */
const WATCH_BUDGET_SECONDS = 600;

/** A saved file and a call can both start a build. They take turns, so that the older ROM is not loaded last. */
const turns = new KeyedQueue();

async function stopWatching(context: WorkspaceContext, project: Project): Promise<Project> {
  // If this caller cannot reach the builder, the builder learns that the watch has ended at the next change.
  await context.builder?.({ op: "unwatch", id: project.id });
  return markUnwatched(project);
}

/** Ties the machine to this project and to no other, and prepares it for the next build. */
async function adopt(context: WorkspaceContext, project: Project, { machine, game }: Loaded): Promise<void> {
  context.machines.prepare(machine);
  if (project.machine === machine && project.game === game) return;
  for (const other of await projectsByRecency()) {
    if (other.id === project.id || other.machine !== machine) continue;
    if (other.watching) await stopWatching(context, other);
    await updateProject(other, () => ({ machine: undefined, game: undefined, usedAt: other.usedAt }));
  }
  await updateProject(project, () => ({ machine, game }));
}

function answerWith({ report }: BuiltRom, loaded: Loaded) {
  return {
    ...(report && describeBuild(report)),
    ...loaded,
    notes: [...(report?.notes ?? []), ...loaded.notes],
  };
}

export async function scaffold(context: WorkspaceContext, args: { path: string; platform: string }) {
  const { id } = platformById(args.platform);
  return { platform: id, ...(await askBuilder(context, { op: "scaffold", platform: id, path: args.path })) };
}

export async function toolchains(context: WorkspaceContext, args: { platform?: string }) {
  const id = args.platform === undefined ? undefined : platformById(args.platform).id;
  const all = await askBuilder(context, { op: "toolchains" });
  return { toolchains: all.filter(({ platforms }) => id === undefined || platforms.includes(id)) };
}

export async function run(context: WorkspaceContext, args: ProjectArgs & { load: boolean; frames?: number }) {
  if (!args.load && args.frames !== undefined)
    throw new CallError('"frames" runs the result, so it cannot go with "load": false.');
  const project = await chooseProject(context, args);
  if (project.kind === "rom")
    throw new CallError(
      `${quote(project.path)} is not a project's folder, a Makefile or a source file. For a ROM, use loadMedia, or op "watch".`,
    );
  return turns.run(project.path, async () => {
    const { report, builtRom } = await compile(context, project);
    if (!args.load) return { ...describeBuild(report), notes: report.notes };
    if (!builtRom) throw noRom(report);
    const loaded = await context.change((inner) => loadAfresh(inner, builtRom, args.frames), args.machine);
    await adopt(context, project, loaded);
    return answerWith(builtRom, loaded);
  });
}

/** Matches by file name only when one side came from the page, which knows no paths. Many ROMs are called "game.nes". */
async function hasSameName(
  { game }: MachineSummary,
  { prepared: { name, path } }: BuiltRom,
): Promise<boolean> {
  const { paths = [], revisions = [] } = (await games.get(game)) ?? {};
  return (path === name || paths.includes(name)) && revisions.some((revision) => revision.name === name);
}

function logReload(project: Project, reload: Omit<Reload, "at">): Promise<Project> {
  return updateProject(project, ({ reloads }) => ({
    reloads: [{ at: Date.now(), ...reload }, ...reloads].slice(0, KEPT_RELOADS),
  }));
}

/** Brings a project's machine up to date with its files. */
function refresh(
  context: WorkspaceContext,
  chosen: Project,
  args: { machine?: string; screenshot?: boolean },
) {
  const options = {
    screenshot: args.screenshot ?? false,
    timeBudget: context.watch === undefined ? undefined : WATCH_BUDGET_SECONDS,
  };
  return turns.run(chosen.path, async () => {
    const { machine, game, reloads } = (await projects.get(chosen.id)) ?? chosen;
    const project = { ...chosen, machine, game };
    const own = machineOf(context, project);
    const name = own?.machine ?? args.machine;
    try {
      const builtRom = await buildOrRead(context, project, own?.platform);
      if (context.watch !== undefined && project.kind === "rom")
        await refuseHalfWritten(builtRom.prepared, own);
      const loaded = await context.change(async (inner) => {
        const current = addressedMachine(inner, name);
        const isMeant = current && (machineOf(inner, project) || (await hasSameName(current, builtRom)));
        const prepared = { ...builtRom.prepared, near: isMeant ? current.game : undefined };
        // The inputs are replayed only on the same game. On another they would just skip its title screen.
        if (current && (await gameOf(prepared))?.id === current.game)
          return loadInPlace(inner, { ...builtRom, prepared }, current, options);
        const fresh = await loadAfresh(inner, builtRom);
        if (fresh.machine === current?.machine)
          fresh.notes.push(
            `This is another game than ${quote(current.title)}, so it started from power-on in its place. That run stays in the library.`,
          );
        return fresh;
      }, name);
      await adopt(context, project, loaded);
      const caveats = (loaded.caveats as ReportedCaveat[] | undefined)?.map(({ message }) => message);
      if (loaded.changed !== false || reloads[0]?.error !== undefined)
        await logReload(project, {
          frame: loaded.frame,
          sha1: loaded.sha1,
          caveats: caveats?.slice(0, KEPT_CAVEATS),
        });
      const isUnseen = options.screenshot && !loaded.images?.length;
      const shot = isUnseen && (await context.call("frame", { op: "screenshot", machine: loaded.machine }));
      return { ...shot, ...answerWith(builtRom, loaded), ...(shot && { images: shot.images }) };
    } catch (error) {
      if (!context.signal.aborted)
        await logReload(project, { error: messageOf(error).slice(0, ERROR_CHARACTERS) });
      throw error;
    }
  });
}

export async function reload(context: WorkspaceContext, args: ProjectArgs & { screenshot: boolean }) {
  if (context.watch === undefined) return refresh(context, await chooseProject(context, args), args);
  const project = await projects.get(context.watch);
  if (project?.watching && (project.machine === undefined || machineOf(context, project)))
    return refresh(context, project, {});
  await (project
    ? stopWatching(context, project)
    : askBuilder(context, { op: "unwatch", id: context.watch }));
  return { watching: false, notes: ["The watch has ended: it was stopped, or its machine has gone."] };
}

export async function watch(context: WorkspaceContext, args: ProjectArgs) {
  const chosen = await chooseProject(context, args);
  const { id, path, keeper, platform, target, output, machine, game } = chosen;
  // The watch starts before the build, so that a file saved during the build is not missed.
  await askBuilder(context, { op: "watch", id, path });
  const settings = { keeper, platform, target, output, machine, game, session: context.session };
  const project = await updateProject(chosen, () => ({ ...settings, watching: true, stalled: undefined }));
  try {
    const loaded = await refresh(context, project, args);
    return { ...loaded, ...describeWatch((await projects.get(id)) ?? project) };
  } catch (error) {
    // A compile error leaves the watch on, so that saving a fix builds again.
    if (error instanceof CallError && error.details)
      throw new CallError(`${error.message} The watch is on: save a fix.`, 400, {
        ...error.details,
        watching: true,
      });
    if (!chosen.watching) await stopWatching(context, project);
    // A mistaken path must not become the default one.
    if (machine === undefined && !chosen.lastBuild) await forgetProject(project);
    throw error;
  }
}

async function requireKnown(context: WorkspaceContext, args: ProjectArgs): Promise<Project | undefined> {
  if (args.machine !== undefined && !addressedMachine(context, args.machine))
    await context.call("host", { machine: args.machine });
  if (args.path === undefined) return knownProject(context, args);
  const byName = await knownProject(context, args, args.path);
  return (
    byName ?? knownProject(context, args, (await askBuilder(context, { op: "locate", path: args.path })).path)
  );
}

export async function unwatch(context: WorkspaceContext, args: ProjectArgs) {
  const project = await requireKnown(context, args);
  if (!project?.watching)
    throw new CallError('Nothing is being watched here. Op "watch" starts a watch.', 409);
  return { machine: project.machine, ...describeWatch(await stopWatching(context, project)) };
}

export async function status(context: WorkspaceContext, args: ProjectArgs & PageRequest) {
  const project = await requireKnown(context, args);
  if (!project) return { watching: false, notes: ["Nothing has been built or watched here yet."] };
  const { machine, frame, sha1 } = machineOf(context, project) ?? {};
  const { lastBuild, keeper } = project;
  const hasLostMachine = project.machine !== undefined && machine === undefined;
  return {
    machine,
    frame,
    sha1,
    keeper,
    building: turns.isBusy(project.path),
    ...describeWatch({ ...project, watching: project.watching && !hasLostMachine }),
    ...(lastBuild && { builtAt: new Date(lastBuild.at).toISOString(), ...describeBuild(lastBuild, args) }),
  };
}
