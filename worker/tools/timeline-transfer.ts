/** The ops of `timeline` that take a run out of the library, or bring one in. */
import * as z from "zod";
import { base64Bytes, exactlyOne, overwrite, path } from "../base/calls/fields.ts";
import { CallError, quote } from "../base/errors.ts";
import { limits } from "../base/limits.ts";
import type { NamedFile } from "../base/named-file.ts";
import type { MachineContext } from "../engine/calls/context.ts";
import { screenshot, timeBudget } from "../engine/calls/running.ts";
import { prepareRom } from "../engine/media/prepare-rom.ts";
import { type Found, findInLibrary, romOf } from "../engine/storage/games.ts";
import { readRunFile } from "../engine/timeline/files/read-run-file.ts";
import { replayLink, runFromLink } from "../engine/timeline/files/replay-link.ts";
import { encodeRun } from "../engine/timeline/files/run-file.ts";
import { otherRomNotes } from "../engine/timeline/other-rom.ts";
import { type Recording, wayTo, wholeRun } from "../engine/timeline/recording.ts";
import { encodePng } from "../formats/pictures/png.ts";
import { startingOptions } from "../platforms/contract/starting-options.ts";
import { platformById } from "../platforms/index.ts";
import type { WorkspaceContext } from "../workspace/context.ts";
import { addRom } from "../workspace/library/add-rom.ts";
import { storeRecording } from "../workspace/library/imported-runs.ts";
import { type ConsoleOp, machineOp, workspaceOp } from "./ops.ts";

const MAX_NOTES = 10;

export const markName = z.string().min(1).max(100);

function recordingOf({ timeline }: MachineContext, mark: string | undefined, isWhole: boolean): Recording {
  const marked = mark === undefined ? undefined : timeline.marks.named(mark);
  const recording =
    isWhole && !marked ? wholeRun(timeline) : wayTo(timeline, marked?.position ?? timeline.journal.position);
  return { ...recording, picture: marked?.picture ?? encodePng(timeline.picture()) };
}

/** Of the games that hold one ROM, it takes the one that is loaded, or else the first on the run's platform. */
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
  { batch, files, machines }: WorkspaceContext,
  recording: Recording,
  wanted: string | undefined,
): Promise<Found & { rom: Uint8Array }> {
  const loaded = machines.list().find(({ bound }) => bound);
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
  // A movie's checksum is seldom of the bytes that the library hashes.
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

/** A movie from another emulator has none of romtab's options, so it gets those of a new run. Its region is its own. */
async function optionsOf({ coreVersion, coreOptions, platform: id }: Recording, rom: Uint8Array) {
  if (coreVersion !== "") return coreOptions;
  const platform = platformById(id);
  return (await startingOptions({ platform, ...platform.clean(rom) }, coreOptions)).coreOptions;
}

export const transferOps: Record<string, ConsoleOp> = {
  export: machineOp(
    {
      path: path.optional(),
      mark: markName.optional(),
      overwrite,
      includeRom: z.boolean().default(false).describe("Only if you may share it"),
    },
    (context, args) => {
      const { run, emulator } = context.timeline;
      const rom = args.includeRom
        ? { name: `${run.title}.${run.extension}`, bytes: emulator.rom }
        : undefined;
      return context.files.deliver(args.path, encodeRun({ ...recordingOf(context, args.mark, true), rom }));
    },
  ),
  link: machineOp(
    {
      mark: markName.optional(),
      path: path.optional(),
      overwrite,
      site: z
        .url({ protocol: /^https?$/ })
        .optional()
        .describe("The page for the link to open. Default: this one"),
    },
    async (context, args) => {
      const recording = recordingOf(context, args.mark, false);
      const link = replayLink(args.site ?? context.site, recording);
      if (link.length <= limits.linkCharacters) return { link };
      const notes = [
        `The run would make a link of ${link.length} characters, too long to send, so it is a file.`,
      ];
      return { link: null, notes, ...(await context.files.deliver(args.path, encodeRun(recording))) };
    },
  ),
  import: workspaceOp(
    { changes: true },
    {
      path: path.optional(),
      base64: base64Bytes.optional().describe("The file itself"),
      link: z.string().optional(),
      rom: z.string().min(1).optional().describe("A game in the library, or a ROM's path"),
      sameGame: z.boolean().default(false).describe("Though it looks like another"),
      screenshot,
      timeBudget,
    },
    async (context, args) => {
      const isLink = exactlyOne(args, ["path", "base64", "link"]) === "link";
      const read = isLink
        ? { recording: runFromLink(args.link ?? ""), notes: [] }
        : await readRunFile({ name: args.path ?? "run", bytes: await context.files.receive(args) });
      const { recording } = read;
      const added = await romFor(context, recording, args.rom);
      const { requireSameGame } = await import("../engine/timeline/files/same-game.ts");
      const recordedOn = await requireSameGame(recording, added, args.sameGame);
      const { run, notes } = storeRecording(
        context.batch,
        { ...recording, coreOptions: await optionsOf(recording, added.rom) },
        { ...added, recordedOn },
        context.session,
      );
      await context.batch.commitSoFar();
      await context.machines.start(run);
      const target = { ...recording.head.position, screenshot: args.screenshot, timeBudget: args.timeBudget };
      const stood = await context.machines.callStarted("timeline", "seek", target);
      const marks = recording.marks
        .slice(-MAX_NOTES)
        .map(({ name, note, position }) => ({ name, frame: position.frame, note: note.slice(0, 500) }));
      return {
        ...stood,
        title: run.title,
        platform: run.platform,
        sha1: run.sha1,
        game: run.game,
        run: run.id,
        marks,
        notes: [...read.notes, ...otherRomNotes(run), ...notes],
      };
    },
  ),
};
