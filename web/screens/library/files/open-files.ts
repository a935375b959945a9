/** Opens each file that the person gives in the way that suits its kind. */
import { messageOf } from "../../../../worker/base/errors.ts";
import { sha1Hex } from "../../../../worker/base/hash.ts";
import { decodeState } from "../../../../worker/engine/journal/state-file.ts";
import { prepareRom } from "../../../../worker/engine/media/prepare-rom.ts";
import { hasRevision } from "../../../../worker/engine/storage/games.ts";
import { type Game, games } from "../../../../worker/engine/storage/records.ts";
import { gameOf } from "../../../../worker/workspace/library/add-rom.ts";
import { importSave } from "../../../actions/battery-saves.ts";
import { importState } from "../../../actions/commands.ts";
import { openRun } from "../../../actions/open-run.tsx";
import { goOnIn, playOwn, powerOn, requireGame, revisionOf } from "../../../actions/start-game.ts";
import { plainError } from "../../../actions/wording.ts";
import { importCheats } from "../../../panels/cheats/import-cheats.ts";
import { openSymbols } from "../../../panels/memory/open-symbols.ts";
import { focused } from "../../../tab/focus.ts";
import { callTool, currentWorkspace } from "../../../tab/person.ts";
import { view } from "../../../tab/view.ts";
import type { MachineHandle } from "../../../workspace/machine-handle.ts";
import { restore } from "../storage/backups.ts";
import { addMany } from "./add-many.ts";
import { type Kind, type Sorted, severalPatches, sortFiles } from "./sort-files.ts";
import { askWhichGame, gameNamedFor, isNamedFor } from "./which-game.tsx";

const MAX_REPORTED = 3;

type ByKind = (kind: Kind) => File[];

const bytesOf = async (file: File) => new Uint8Array(await file.arrayBuffer());
const asNamed = async (file: File) => ({ name: file.name, path: file.name, bytes: await bytesOf(file) });

/** The machine that the person can see. */
const onStage = () => (view.peek() === "play" ? focused.peek() : undefined);

async function stateOwner(file: File): Promise<Game | undefined> {
  const { origin } = decodeState(await bytesOf(file));
  const holders = (await games.values()).filter((game) => hasRevision(game, origin.sha1));
  const staged = holders.find(({ id }) => id === onStage()?.run.game);
  const game =
    staged ?? holders.find(({ id }) => id === origin.game) ?? holders[0] ?? (await games.get(origin.game));
  if (!game) throw new Error(`"${file.name}" is a state of ${origin.title}. Add that game first.`);
  return game;
}

/** Puts the machine that a file belongs to on the stage. It returns undefined if the person chooses no game. */
async function stageFor(file: File, owner?: Game): Promise<MachineHandle | undefined> {
  const staged = onStage();
  if (staged && (!owner || owner.id === staged.run.game)) return staged;
  const game = owner ?? (await gameNamedFor(file)) ?? (await askWhichGame(file));
  if (!game) return undefined;
  await playOwn(game.id);
  return onStage();
}

/** Picks the saves that are named for the game, or else a single save that is named for no other game. */
async function savesDroppedWith(game: Game, saves: File[]): Promise<File[]> {
  const named = saves.filter(({ name }) => isNamedFor(name, game));
  const [only, ...others] = saves;
  if (named.length > 0 || !only || others.length > 0) return named;
  return (await gameNamedFor(only)) ? [] : [only];
}

/** A patch from the ROM's own archive may be applied already, so its failure must not keep the game from opening. */
async function patchesFor(rom: File, sorted: Sorted[], failures: string[]): Promise<File[]> {
  const patches = sorted.filter(({ kind }) => kind === "patch");
  const loose = patches.filter(({ isBundled }) => !isBundled).map(({ file }) => file);
  const bundled = patches.filter(({ isBundled }) => isBundled).map(({ file }) => file);
  if (bundled.length === 0) return loose;
  if (patches.length > 1) {
    failures.push(severalPatches(bundled));
    return loose;
  }
  try {
    await prepareRom(await asNamed(rom), { patches: await Promise.all(bundled.map(asNamed)) });
    return bundled;
  } catch (error) {
    failures.push(messageOf(error));
    return [];
  }
}

/** Returns the files that it has used besides the ROM and its patches. */
async function openRom(rom: File, patches: File[], of: ByKind, failures: string[]): Promise<File[]> {
  const source = { path: rom.name, patches: patches.map(({ name }) => name) };
  const files = [rom, ...patches, ...of("symbols"), ...of("source")];
  let taken: string[] = [];
  const afresh = async () => {
    taken = (await powerOn(source, { files })).symbolFiles ?? [];
  };
  const prepared = await prepareRom(await asNamed(rom), { patches: await Promise.all(patches.map(asNamed)) });
  const sha1 = sha1Hex(prepared.rom.bytes);
  const known = await gameOf(prepared, sha1);
  const add = async () =>
    requireGame((await callTool<{ id: string }>("library", { op: "add", path: rom.name }, { files })).id);
  const start = async () => {
    if (!known || !(await goOnIn(known.id, sha1, afresh))) return afresh();
    // Adding the ROM again records this file name, and makes it the game's latest revision.
    if (patches.length === 0) await add();
  };
  // A save needs its game in the library before the game starts.
  const game = of("battery").length > 0 ? await add() : undefined;
  const saves = game ? await savesDroppedWith(game, of("battery")) : [];
  let isStarted = false;
  for (const save of saves) {
    await importSave(game as Game, save, afresh).then(
      () => (isStarted = true),
      (error) => failures.push(messageOf(error)),
    );
  }
  if (!isStarted) await start();
  return [...saves, ...of("symbols").filter(({ name }) => taken.includes(name.split("/").at(-1) ?? name))];
}

async function openPatches(patches: File[]): Promise<void> {
  const [first] = patches;
  if (!first) return;
  const staged = onStage()?.run;
  const game = staged
    ? await requireGame(staged.game)
    : ((await gameNamedFor(first)) ?? (await askWhichGame(first)));
  if (!game) return;
  const source = { ...revisionOf(game, staged?.sha1), patches: patches.map(({ name }) => name) };
  await powerOn(source, { files: patches, text: "Started the patched game from power-on." });
}

async function openSave(file: File): Promise<void> {
  const game = (await gameNamedFor(file)) ?? (await askWhichGame(file));
  if (game) await importSave(game, file);
}

async function openWithOne(sorted: Sorted[], of: ByKind, failures: string[]): Promise<void> {
  const [rom] = of("rom");
  const used = rom ? await openRom(rom, await patchesFor(rom, sorted, failures), of, failures) : [];
  if (!rom) await openPatches(of("patch"));
  const onItsMachine = async (file: File, use: (machine: MachineHandle) => Promise<void>, owner?: Game) => {
    const machine = await stageFor(file, owner);
    if (machine) await use(machine);
  };
  const openers: Partial<Record<Kind, (file: File) => Promise<void>>> = {
    symbols: (file) => onItsMachine(file, (machine) => openSymbols(machine, file, of("source"))),
    cheats: (file) => onItsMachine(file, (machine) => importCheats(machine, file)),
    state: async (file) =>
      onItsMachine(file, (machine) => importState(machine, file), await stateOwner(file)),
    battery: openSave,
    run: (file) => openRun({ file }),
  };
  for (const { kind, file } of sorted.filter(({ file }) => !used.includes(file)))
    await openers[kind]?.(file).catch((error) => failures.push(messageOf(error)));
  // Tests that come with a ROM are just part of its folder, so they are not run.
  if (!rom && of("test").length > 0)
    await (await import("../../../panels/regression/open-tests.tsx")).openTests(of("test"));
}

export async function openFiles(files: File[]): Promise<void> {
  if (files.length === 0) return;
  currentWorkspace();
  const { sorted, failures } = await sortFiles(files);
  if (failures.length === 0 && sorted.every(({ kind }) => kind === "source"))
    throw new Error("None of those files is a ROM that romtab knows.");
  const of: ByKind = (wanted) => sorted.filter(({ kind }) => kind === wanted).map(({ file }) => file);
  // A backup may bring the games that the other files are for.
  for (const file of of("backup")) await restore(file).catch((error) => failures.push(messageOf(error)));
  await (of("rom").length > 1 ? addMany(sorted, failures) : openWithOne(sorted, of, failures));
  const more =
    failures.length > MAX_REPORTED ? ` ${failures.length - MAX_REPORTED} more were left out too.` : "";
  if (failures.length > 0) throw new Error(failures.slice(0, MAX_REPORTED).map(plainError).join(" ") + more);
}
