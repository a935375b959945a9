/** Brings a run file, a replay link or a movie into the library, and opens it on a machine of its own. */

import { exactlyOne } from "../../base/calls/fields.ts";
import type { FileInput } from "../../base/calls/files.ts";
import { CallError, quote } from "../../base/errors.ts";
import type { NamedFile } from "../../base/named-file.ts";
import type { Position } from "../../engine/journal/journal.ts";
import { prepareRom } from "../../engine/media/prepare-rom.ts";
import { type Found, findInLibrary, romOf } from "../../engine/storage/games.ts";
import { readRunFile } from "../../engine/timeline/files/read-run-file.ts";
import { runFromLink } from "../../engine/timeline/files/replay-link.ts";
import { requireSameGame } from "../../engine/timeline/files/same-game.ts";
import { otherRomNotes } from "../../engine/timeline/other-rom.ts";
import type { Recording } from "../../engine/timeline/recording.ts";
import { startingOptions } from "../../platforms/contract/starting-options.ts";
import { platformById } from "../../platforms/index.ts";
import type { WorkspaceContext } from "../context.ts";
import { addRom } from "../library/add-rom.ts";
import { storeRecording } from "../library/imported-runs.ts";
import { addressedMachine } from "../machines.ts";

const MOST_LISTED_MARKS = 10;

/** If several games hold the ROM, this takes the loaded one, or else the first for the run's platform. */
async function inLibrary(wanted: string, platform: string, loaded?: string): Promise<Found | undefined> {
  const choose = (found: Found[]) => {
    const fitting = found.filter(({ game }) => game.platform === platform);
    return fitting.find(({ game }) => game.id === loaded) ?? fitting[0];
  };
  try {
    return await findInLibrary(wanted, choose);
  } catch (error) {
    if (error instanceof CallError && error.status === 404) return undefined;
    throw error;
  }
}

async function romFor(
  context: WorkspaceContext,
  recording: Recording,
  wanted: string | undefined,
): Promise<Found & { rom: Uint8Array }> {
  const { batch, files } = context;
  const loaded = addressedMachine(context);
  const find = async (name: string) => {
    const found = await inLibrary(name, recording.platform, loaded?.game);
    return found && { ...found, rom: await romOf(found) };
  };
  const add = async (file: NamedFile) => {
    const prepared = await prepareRom(file, { platform: recording.platform });
    return { ...(await addRom(batch, prepared)), rom: prepared.rom.bytes };
  };
  if (wanted !== undefined) return (await find(wanted)) ?? add(await files.read(wanted));
  if (recording.rom) return add(recording.rom);
  // Another emulator's movie seldom has the same hash of the ROM as the library, so the loaded ROM is tried too.
  const current = recording.coreVersion === "" ? loaded?.sha1 : undefined;
  const found =
    (await find(recording.sha1 || "?")) ?? (current === undefined ? undefined : await find(current));
  if (found) return found;
  const hash = recording.sha1 && `, SHA-1 ${recording.sha1}`;
  throw new CallError(
    `This run needs ${quote(recording.title)} (${recording.platform}${hash}), which is not in the library. Add it, or give another build as "rom".`,
    404,
  );
}

/** A movie from another emulator gets the options of a new run, except for the region that it names. */
async function optionsOf({ coreVersion, coreOptions, platform: id }: Recording, rom: Uint8Array) {
  if (coreVersion !== "") return coreOptions;
  const platform = platformById(id);
  return (await startingOptions({ platform, ...platform.clean(rom) }, coreOptions)).coreOptions;
}

export async function importRun(
  context: WorkspaceContext,
  args: FileInput & {
    link?: string;
    rom?: string;
    sameGame: boolean;
    screenshot: boolean;
    timeBudget?: number;
  },
) {
  const isLink = exactlyOne(args, ["path", "base64", "link"]) === "link";
  const read = isLink
    ? { recording: runFromLink(args.link ?? ""), notes: [] }
    : await readRunFile({ name: args.path ?? "run", bytes: await context.files.receive(args) });
  const { recording } = read;
  const added = await romFor(context, recording, args.rom);
  const recordedOn = await requireSameGame(recording, added, args.sameGame);
  const run = storeRecording(
    context.batch,
    { ...recording, coreOptions: await optionsOf(recording, added.rom) },
    { ...added, recordedOn },
    context.session,
  );
  await context.batch.commitSoFar();
  const { replayCheck } = await context.machines.start(run);
  const { screenshot, timeBudget } = args;
  const seek = (target: Partial<Position>) =>
    context.machines.callStarted("timeline", "seek", { ...target, screenshot, timeBudget });
  const stood = await seek(recording.head.position).catch((error) => {
    // Another version of the core may refuse a state on the way, and the run still opens as far as it matches.
    if (replayCheck?.verdict !== "differs" || context.signal.aborted) throw error;
    return seek({ branch: replayCheck.branch, frame: replayCheck.matchesUntil });
  });
  const marks = recording.marks
    .slice(-MOST_LISTED_MARKS)
    .map(({ name, note, position }) => ({ name, frame: position.frame, note: note.slice(0, 500) }));
  return {
    ...stood,
    title: run.title,
    platform: run.platform,
    sha1: run.sha1,
    game: run.game,
    run: run.id,
    marks,
    notes: [...read.notes, ...otherRomNotes(run)],
  };
}
