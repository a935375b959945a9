/** The `loadMedia` tool: powers on a ROM, or goes on with a stored run. */

import { exactlyOne } from "../../base/calls/fields.ts";
import type { Files } from "../../base/calls/files.ts";
import { CallError } from "../../base/errors.ts";
import type { NamedFile } from "../../base/named-file.ts";
import { PERSON_SESSION } from "../../base/protocol/wire.ts";
import { BOOT_TIME } from "../../cores/libretro/core.ts";
import { readFileOrEntry, symbolsInArchive, unusedNotes } from "../../engine/media/companions.ts";
import type { IdentifiedRom } from "../../engine/media/identify.ts";
import { type PreparedRom, prepareRom } from "../../engine/media/prepare-rom.ts";
import { currentSave } from "../../engine/saves/saves.ts";
import { romOf } from "../../engine/storage/games.ts";
import type { BatterySave, Run } from "../../engine/storage/records.ts";
import { newRun } from "../../engine/storage/runs.ts";
import { SAVE_LEFT_OUT } from "../../engine/timeline/save-writes.ts";
import { startingOptions } from "../../platforms/contract/starting-options.ts";
import type { WorkspaceContext } from "../context.ts";
import { addRom, type RomInput, readRomFile } from "../library/add-rom.ts";
import { findGame, findRun } from "../library/find.ts";
import { openRun, resumeGame } from "./open-run.ts";

interface LoadRequest extends RomInput {
  rom?: string;
  patches: string[];
  saveRam?: string;
  blankSave: boolean;
  resume: boolean;
  run?: string;
  coreOptions?: Record<string, string>;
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
] as const;

async function chooseBattery(
  files: Files,
  game: string,
  rom: IdentifiedRom,
  args: LoadRequest,
): Promise<{ save?: BatterySave; notes: string[] }> {
  if (args.saveRam === undefined) {
    const save = args.blankSave ? undefined : await currentSave(game);
    return {
      save,
      notes: save ? ['Started with the game\'s stored battery save; "blankSave" starts without it.'] : [],
    };
  }
  if (args.blankSave) throw new CallError('Give "saveRam" or "blankSave", not both.');
  const { unwrapSaveFile } = await import("../../engine/saves/save-file.ts");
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
  const { cartridgeOf, loadBeside } = await import("../../features/symbols/load-symbols.ts");
  return loadBeside({ ...context, files }, run, romPath, cartridgeOf(rom.platform, rom.bytes));
}

async function continueRun(context: WorkspaceContext, args: LoadRequest) {
  const isGiven = (name: keyof LoadRequest) =>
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

export async function load(context: WorkspaceContext, args: LoadRequest) {
  const { batch, files, machines } = context;
  if (args.resume || args.run !== undefined) return continueRun(context, args);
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
    notes.push(`This revision is patched. For the original, give "rom": "${game.id}:${base.slice(0, 10)}".`);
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
}
