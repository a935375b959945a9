/** Imports, chooses and downloads a game's battery saves, and never changes a game in play without asking. */

import { readSave } from "../../worker/engine/saves/saves.ts";
import { latestRevision, romOf } from "../../worker/engine/storage/games.ts";
import { currentSaves, type Game, type Save, saves } from "../../worker/engine/storage/records.ts";
import { batteryOf } from "../../worker/platforms/contract/battery.ts";
import { platformById } from "../../worker/platforms/index.ts";
import { focused, SAVE_READER } from "../tab/focus.ts";
import { callOn, callTool, download } from "../tab/person.ts";
import { offer, withdraw } from "../ui/toasts.tsx";
import type { MachineHandle } from "../workspace/machine-handle.ts";
import { pauseGame, powerOn, requireGame, revisionOf } from "./start-game.ts";
import { recover } from "./undo.ts";
import { withNotes } from "./wording.ts";

export interface StoredSave {
  id: string;
  /** The save that this one replaced as the current save, if any. */
  displaced: string | undefined;
  /** Whether this was already the game's current save. */
  isKnown: boolean;
  notes: string[];
}

/** Each game has one toast about its chosen save, because a later choice makes the earlier offers wrong. */
const saveTopic = (game: string) => `save ${game}`;

/** The topic of the toast that says how playing has changed a game's save. */
export const newsTopic = (game: string) => `save news ${game}`;

/** Makes a file the game's current save. Only a core can tell whether it fits, so a machine is started to read it. */
export async function storeSave(game: Game, file: File): Promise<StoredSave> {
  await pauseGame(game.id);
  const before = (await currentSaves.get(game.id))?.id;
  const { run } = await callTool<{ run: string }>("loadMedia", { rom: game.id, machine: SAVE_READER });
  try {
    const args = { op: "importSram", path: file.name, machine: SAVE_READER };
    const { notes } = await callTool<{ notes: string[] }>("state", args, { files: [file] });
    const { id } = (await currentSaves.get(game.id)) ?? {};
    if (id === undefined)
      throw new Error(`${game.title} keeps no battery save, so "${file.name}" is not for it.`);
    return { id, displaced: id === before ? undefined : before, isKnown: id === before, notes };
  } finally {
    await callTool("host", { op: "unload", machine: SAVE_READER });
    await callTool("library", { op: "remove", run, permanently: true });
  }
}

/** Makes the save current again before restarting, because the game may have saved since the offer was made. */
export async function restartFrom(gameId: string, id: string): Promise<void> {
  const game = await requireGame(gameId);
  const staged = focused.peek()?.run;
  await pauseGame(gameId);
  await recover(id);
  for (const topic of [saveTopic, newsTopic]) withdraw(topic(gameId));
  const source = revisionOf(game, staged?.game === gameId ? staged.sha1 : undefined);
  await powerOn(source, { text: "Restarted with that save." });
}

function undoing(game: string, displaced: string | undefined) {
  return displaced === undefined ? undefined : () => bringBackSave(game, displaced);
}

function offerRestart(text: string, game: string, id: string, displaced: string | undefined): void {
  withdraw(newsTopic(game));
  const actions = { "Restart with it": () => restartFrom(game, id), Undo: undoing(game, displaced) };
  offer(`${text} The game has it once it is restarted with it.`, actions, {
    topic: saveTopic(game),
    stays: true,
  });
}

export async function chooseSave(game: string, id: string): Promise<void> {
  await pauseGame(game);
  offerRestart("That save is now the current one.", game, id, (await recover(id)).undo);
}

/** Pauses the game first, because it could otherwise overwrite the restored save at once. */
export async function bringBackSave(game: string, id: string): Promise<void> {
  await pauseGame(game);
  await recover(id);
  offerRestart("The earlier save is the current one again.", game, id, undefined);
}

/** If `start` is given, it starts the game with the save. Otherwise the person is offered a restart. */
export async function importSave(game: Game, file: File, start?: () => Promise<unknown>): Promise<void> {
  const { id, displaced, isKnown, notes } = await storeSave(game, file);
  const done = isKnown
    ? `${game.title} has this save already.`
    : `Imported "${file.name}" as the save of ${game.title}.`;
  const text = withNotes(done, notes);
  if (!start) return offerRestart(text, game.id, id, displaced);
  await start();
  offer(text, { Undo: undoing(game.id, displaced) }, { topic: saveTopic(game.id) });
}

/** Downloads a save in the form that other emulators read. A cartridge's clock is dated to the time of saving. */
export async function downloadSave(game: Game, save: Save): Promise<void> {
  const { bytes, realTime = save.savedAt } = (await readSave(game.id, save.id)) ?? {};
  if (!bytes) throw new Error("That save is no longer kept.");
  const revision = game.revisions.find(({ sha1 }) => sha1 === save.sha1) ?? latestRevision(game);
  const rom = await romOf({ game, revision });
  download(
    `${game.title}.sav`,
    batteryOf(platformById(game.platform)).toFile?.(bytes, rom, realTime) ?? bytes,
  );
}

/** A reset keeps the machine's battery RAM. If that differs from the game's current save, the person is told. */
export async function resetMachine(machine: MachineHandle, hard: boolean): Promise<void> {
  const { currentSave } = await callOn<{ currentSave?: string }>(machine, "host", { op: "reset", hard });
  if (currentSave === undefined) return;
  const { game } = machine.run;
  const text = "The cartridge holds another save than the game's current one, and has restarted with that.";
  const actions = { "Restart with the current save": () => restartFrom(game, currentSave) };
  offer(text, actions, { topic: saveTopic(game), stays: true });
}

export async function exportSave(machine: MachineHandle): Promise<void> {
  const { game, title } = machine.run;
  const args = { op: "exportSram", path: `${title}.sav` };
  const { currentSave } = await callOn<{ currentSave?: string }>(machine, "state", args);
  const save = currentSave === undefined ? undefined : await saves.get(game, currentSave);
  if (!save) return;
  const actions = { "Download the current save": async () => downloadSave(await requireGame(game), save) };
  offer("That file is what the cartridge holds now, which is not the game's current save.", actions, {
    stays: true,
  });
}
