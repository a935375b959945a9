import * as z from "zod";
import { type Answer, ONLY_OP } from "../base/calls/declare.ts";
import { base64Bytes, exactlyOne, path } from "../base/calls/fields.ts";
import type { Files } from "../base/calls/files.ts";
import { CallError } from "../base/errors.ts";
import type { NamedFile } from "../base/named-file.ts";
import { PERSON_SESSION } from "../base/protocol/wire.ts";
import { BOOT_TIME } from "../cores/libretro/core.ts";
import { readFileOrEntry, symbolsInArchive, unusedNotes } from "../engine/media/companions.ts";
import type { IdentifiedRom } from "../engine/media/identify.ts";
import { type PreparedRom, prepareRom } from "../engine/media/prepare-rom.ts";
import { currentSave, SAVE_LEFT_OUT } from "../engine/saves/saves.ts";
import { type Found, findInLibrary, romOf } from "../engine/storage/games.ts";
import type { BatterySave, Run } from "../engine/storage/records.ts";
import { newRun } from "../engine/storage/runs.ts";
import { startingOptions } from "../platforms/contract/starting-options.ts";
import type { WorkspaceContext } from "../workspace/context.ts";
import { addRom } from "../workspace/library/add-rom.ts";
import { findRun, openRun, resumeGame } from "../workspace/loading/open-run.ts";
import { type ConsoleTool, workspaceOp } from "./ops.ts";

export const romSource = {
  path: path.optional(),
  base64: base64Bytes.optional().describe('The file itself, with "name"'),
  name: z.string().max(255).optional().describe('The file\'s name, for "base64"'),
  platform: z.string().optional().describe("Only if the content does not tell"),
  entry: z.string().optional().describe("Which file of an archive"),
};

export const libraryRom = z.string().min(1).describe("A library game's id, title, file name or SHA-1");

export async function readRomFile(
  files: Files,
  args: { path?: string; base64?: Uint8Array; name?: string },
): Promise<NamedFile & { path?: string }> {
  if (args.base64) return { name: args.name ?? "Untitled", bytes: args.base64 };
  if (args.name !== undefined)
    throw new CallError('"name" goes with "base64". To name the machine, give "machine".');
  return files.read(args.path ?? "");
}

/** Of two games that hold the same ROM, the one on the session's machine is meant. */
export function findGame({ machines }: WorkspaceContext, wanted: string): Promise<Found> {
  const loaded = machines.list().find(({ bound }) => bound)?.game;
  return findInLibrary(wanted, (found) => found.find(({ game }) => game.id === loaded));
}

async function chooseBattery(
  files: Files,
  game: string,
  rom: IdentifiedRom,
  args: { saveRam?: string; blankSave: boolean },
): Promise<{ save?: BatterySave; notes: string[] }> {
  if (args.saveRam === undefined) {
    const save = args.blankSave ? undefined : await currentSave(game);
    return {
      save,
      notes: save ? ['Started with the game\'s stored battery save; "blankSave" starts without it.'] : [],
    };
  }
  if (args.blankSave) throw new CallError('Give "saveRam" or "blankSave", not both.');
  const { unwrapSaveFile } = await import("../engine/saves/save-file.ts");
  const { bytes, notes, realTime } = await unwrapSaveFile(
    rom.platform,
    await readFileOrEntry(files, args.saveRam),
    rom.bytes,
  );
  return { save: { bytes, clock: BOOT_TIME, realTime }, notes };
}

async function symbolsBeside(
  context: WorkspaceContext,
  run: Run,
  path: string | undefined,
  { rom, archive }: PreparedRom,
): Promise<{ notes: string[] }> {
  const { files, romPath } = (archive && symbolsInArchive(context.files, path, archive)) ?? {
    files: context.files,
    romPath: path,
  };
  if (romPath === undefined) return { notes: [] };
  const { cartridgeOf, loadBeside } = await import("../features/symbols/load-symbols.ts");
  return loadBeside({ ...context, files }, run, romPath, cartridgeOf(rom.platform, rom.bytes));
}

const FOR_A_POWER_ON = [
  "path",
  "base64",
  "platform",
  "entry",
  "patches",
  "saveRam",
  "blankSave",
  "coreOptions",
];

async function goOn(
  context: WorkspaceContext,
  args: Record<string, unknown> & { rom?: string; run?: string; resume: boolean },
): Promise<Answer> {
  const isGiven = (name: string) =>
    args[name] !== undefined && args[name] !== false && String(args[name]) !== "";
  const stray = FOR_A_POWER_ON.find(isGiven);
  const way = args.run === undefined ? "resume" : "run";
  if (stray)
    throw new CallError(`"${way}" goes on with a run as it was, so it takes "rom" and not "${stray}".`);
  const named = args.rom === undefined ? undefined : (await findGame(context, args.rom)).game;
  if (args.run !== undefined) {
    const { game, run } = await findRun(args.run, named);
    return openRun(context, game, run);
  }
  if (!named) throw new CallError('"resume" needs "rom", a game in the library.');
  return resumeGame(context, named);
}

export const loadMedia: ConsoleTool = {
  name: "loadMedia",
  description:
    'Load a ROM and power it on, paused at frame 0, and make it this session\'s machine. Give one of "path", "base64" or "rom". The platform is told from the content; zip, 7z and gzip archives and copier headers are handled, and "notes" says what was repaired or assumed. A symbol file beside the ROM is loaded too. It replaces only a machine that this session loaded. To run several games, give each a new "machine" name.',
  example: { path: "game.nes" },
  ops: {
    [ONLY_OP]: workspaceOp(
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
        blankSave: z.boolean().default(false).describe("Start without the stored save, and never replace it"),
        resume: z.boolean().default(false).describe('With "rom": go on from where the game was last played'),
        run: z.string().min(1).optional().describe("Open this run of the library's history"),
        coreOptions: z
          .record(z.string(), z.string())
          .optional()
          .describe('libretro options; host op "options" lists them'),
      },
      async (context, args) => {
        const { batch, files, machines } = context;
        if (args.resume || args.run !== undefined) return goOn(context, args);
        exactlyOne(args, ["path", "base64", "rom"]);
        const stored = args.rom === undefined ? undefined : await findGame(context, args.rom);
        const file: NamedFile & { path?: string } = stored
          ? { name: stored.revision.name, bytes: await romOf(stored) }
          : await readRomFile(files, args);
        const patches = await Promise.all(args.patches.map((patch) => readFileOrEntry(files, patch)));
        const prepared = await prepareRom(file, {
          platform: args.platform ?? stored?.game.platform,
          entry: args.entry,
          patches,
          knownAs: stored?.revision.knownAs,
        });
        const added = await addRom(batch, { ...prepared, near: stored?.game.id });
        const { game, notes } = added;
        const { base } = stored?.revision ?? {};
        if (base)
          notes.push(
            `This revision is patched. For the original, give "rom": "${game.id}:${base.slice(0, 10)}".`,
          );
        const battery = await chooseBattery(files, game.id, prepared.rom, args);
        const options = await startingOptions(prepared.rom, args.coreOptions);
        const fresh = newRun(added, context.session, battery.save, options.coreOptions);
        const run = { ...fresh, isScratch: args.blankSave };
        const beside = await symbolsBeside(context, run, file.path, prepared);
        const started = await machines.start(run, prepared.rom.bytes);
        if (args.saveRam !== undefined && started.notes.includes(SAVE_LEFT_OUT))
          throw new CallError('This ROM cannot take that battery save. Leave out "saveRam".');
        // The page opens an archive's other files by itself.
        const others = context.session === PERSON_SESSION ? undefined : prepared.archive?.beside;
        notes.push(...unusedNotes(others ?? [], file.path, args));
        const { platform, core, title, sha1 } = run;
        return {
          machine: started.machine,
          frame: 0,
          platform,
          core,
          title,
          sha1,
          game: game.id,
          run: run.id,
          ...beside,
          notes: [
            ...prepared.rom.notes,
            ...options.notes,
            ...notes,
            ...battery.notes,
            ...started.notes,
            ...beside.notes,
          ],
        };
      },
    ),
  },
};
