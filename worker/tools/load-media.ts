import * as z from "zod";
import { type Answer, ONLY_OP } from "../calls/declare.ts";
import { CallError } from "../calls/errors.ts";
import { base64Bytes, exactlyOne, path } from "../calls/fields.ts";
import type { Files } from "../calls/files.ts";
import { findInLibrary, latestRevision, shelve } from "../library/games.ts";
import { intake } from "../library/intake.ts";
import { copyRun, lastPlay, newRun } from "../library/runs.ts";
import { BOOT_TIME } from "../libretro/core.ts";
import type { IdentifiedRom, NamedFile } from "../media/identify.ts";
import { PERSON_SESSION } from "../protocol/wire.ts";
import {
  type BatterySave,
  batteries,
  machines as machineRecords,
  plays,
  type Run,
  roms,
  runs,
} from "../storage/records.ts";
import { type ConsoleTool, type RoomContext, roomOp } from "./ops.ts";

export const romSource = {
  path: path.optional(),
  base64: base64Bytes.optional().describe('The file itself, with "name"'),
  name: z.string().max(255).optional().describe('The file\'s name, for "base64"'),
  platform: z.string().optional().describe("Only for a ROM whose content does not tell its platform"),
  entry: z.string().optional().describe("Which file of an archive"),
};

export const libraryRom = z
  .string()
  .min(1)
  .describe("A game in the library: its id, title, file name or SHA-1");

export async function readRomFile(
  files: Files,
  args: { path?: string; base64?: Uint8Array; name?: string },
): Promise<NamedFile & { path?: string }> {
  if (args.base64) return { name: args.name ?? "Untitled", bytes: args.base64 };
  if (args.name !== undefined)
    throw new CallError('"name" goes with "base64". To name the machine, give "machine".');
  return files.read(args.path ?? "");
}

async function readLibraryRom(wanted: string): Promise<NamedFile & { platform: string }> {
  const { game, revision } = await findInLibrary(wanted);
  const stored = await roms.get(revision.sha1);
  if (!stored)
    throw new CallError(`The library has lost the ROM of "${game.title}". Load it again from its file.`, 404);
  return { name: revision.name, bytes: stored.bytes, platform: game.platform };
}

async function chooseBattery(
  files: Files,
  game: string,
  args: { saveRam?: string; blankSave: boolean },
): Promise<{ save?: BatterySave; notes: string[] }> {
  if (args.saveRam === undefined) {
    const save = args.blankSave ? undefined : await batteries.get(game);
    return {
      save,
      notes: save ? ['Started with the game\'s stored battery save; "blankSave" starts without it.'] : [],
    };
  }
  if (args.blankSave) throw new CallError('Give "saveRam" or "blankSave", not both.');
  const { bytes, name } = await files.read(args.saveRam);
  if (bytes.length === 0) throw new CallError(`The battery save "${name}" is empty.`);
  return { save: { bytes, clock: BOOT_TIME }, notes: [] };
}

async function symbolsBeside(
  context: RoomContext,
  run: Run,
  romPath: string | undefined,
  { platform, bytes }: IdentifiedRom,
): Promise<{ notes: string[] }> {
  if (romPath === undefined) return { notes: [] };
  const { Cartridge, loadBeside } = await import("../symbols/load-symbols.ts");
  return loadBeside(context, run, romPath, new Cartridge(platform, bytes));
}

async function resume(
  { batch, machines, session }: RoomContext,
  args: Record<string, unknown>,
): Promise<Answer> {
  const isGiven = (name: string) =>
    args[name] !== undefined && args[name] !== false && String(args[name]) !== "";
  const stray = [
    "path",
    "base64",
    "platform",
    "entry",
    "patches",
    "saveRam",
    "blankSave",
    "coreOptions",
  ].find(isGiven);
  if (stray)
    throw new CallError(`"resume" goes on with a run as it was, so it takes "rom" and not "${stray}".`);
  const { game } = await findInLibrary(String(args.rom));
  const stored = await runs.get((await lastPlay(game.id))?.run ?? "");
  if (!stored) throw new CallError(`"${game.title}" has not been played yet. Leave out "resume".`, 404);
  // Two machines cannot write one journal.
  const isTaken = (await machineRecords.values()).some(({ run }) => run === stored.id);
  // Nor may an agent move the place where the person stopped.
  const isPersons = session !== PERSON_SESSION && (await plays.get(game.id, "person"))?.run === stored.id;
  const run = isTaken || isPersons ? await copyRun(batch, stored) : stored;
  await batch.commitSoFar();
  const { platform, core, title, sha1 } = run;
  const started = await machines.start(run);
  const notes = [...started.notes];
  if (sha1 !== latestRevision(game).sha1)
    notes.push('This run is of an earlier revision. Leave out "resume" for the latest.');
  if (run.isScratch) notes.push('This run began with "blankSave", so its battery save is not kept.');
  return { ...started, platform, core, title, sha1, game: game.id, notes };
}

export const loadMedia: ConsoleTool = {
  name: "loadMedia",
  description:
    'Load a ROM and power it on, paused at frame 0, and make it this session\'s machine. Give one of "path", "base64" or "rom". The platform is told from the content; zip, 7z and gzip archives and copier headers are handled, and "notes" says what was repaired or assumed. A symbol file beside the ROM is loaded too. It replaces only a machine that this session loaded. To run several games, give each a new "machine" name.',
  example: { path: "game.nes" },
  ops: {
    [ONLY_OP]: roomOp(
      { changes: true },
      {
        ...romSource,
        rom: libraryRom.optional(),
        patches: z
          .array(path)
          .max(32)
          .default([])
          .describe("Paths of IPS, BPS or UPS patches, applied in order to a copy"),
        saveRam: path.optional().describe("Path of a battery save to start with"),
        blankSave: z
          .boolean()
          .default(false)
          .describe("Start without the game's stored battery save, and never replace it"),
        resume: z.boolean().default(false).describe('With "rom": go on from where the game was last played'),
        coreOptions: z
          .record(z.string(), z.string())
          .optional()
          .describe('libretro options; host op "options" lists them'),
      },
      async (context, args) => {
        const { batch, files, machines } = context;
        exactlyOne(args, ["path", "base64", "rom"]);
        if (args.resume) return resume(context, args);
        const stored = args.rom === undefined ? undefined : await readLibraryRom(args.rom);
        const file = stored ?? (await readRomFile(files, args));
        const patches = await Promise.all(args.patches.map((patch) => files.read(patch)));
        const arrival = await intake(file, {
          platform: args.platform ?? stored?.platform,
          entry: args.entry,
          patches,
        });
        const { game, revision, notes } = await shelve(batch, arrival);
        const battery = await chooseBattery(files, game.id, args);
        const run = { ...newRun(game, revision, battery.save, args.coreOptions), isScratch: args.blankSave };
        const beside = await symbolsBeside(context, run, "path" in file ? file.path : undefined, arrival.rom);
        const started = await machines.start(run, arrival.rom.bytes);
        const { platform, core, title, sha1 } = run;
        return {
          machine: started.machine,
          frame: 0,
          platform,
          core,
          title,
          sha1,
          game: game.id,
          ...beside,
          notes: [...arrival.rom.notes, ...notes, ...battery.notes, ...started.notes, ...beside.notes],
        };
      },
    ),
  },
};
