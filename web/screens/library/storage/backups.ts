import type { ResultOf } from "../../../../worker/base/calls/declare.ts";
import type { restore as restoreBackup } from "../../../../worker/workspace/library/restore.ts";
import { chooseSave } from "../../../actions/battery-saves.ts";
import { pauseGame, playRun } from "../../../actions/start-game.ts";
import { withNotes } from "../../../actions/wording.ts";
import { machines } from "../../../tab/focus.ts";
import { callTool } from "../../../tab/person.ts";
import { view } from "../../../tab/view.ts";
import { counted } from "../../../ui/format.ts";
import { say } from "../../../ui/toasts.tsx";
import { type Alternative, alternatives } from "./alternatives.tsx";

type Restored = ResultOf<typeof restoreBackup>;

/** These notes are left out of the toast, because the page shows them as alternatives with buttons. */
const SHOWN_AS_ALTERNATIVE = /has another battery save here|resumes where it stopped here|^And \d+ more/;

export async function backUp(): Promise<void> {
  await callTool("library", { op: "backup", path: `romtab ${new Date().toISOString().slice(0, 10)}.zip` });
}

function callRestore(file: File, overwrite: boolean): Promise<Restored> {
  return callTool<Restored>("library", { op: "restore", path: file.name, overwrite }, { files: [file] });
}

async function preferBackup(file: File): Promise<void> {
  for (const machine of machines.peek()) await pauseGame(machine.run.game);
  await callRestore(file, true);
  say("The backup's saves and places are now the current ones. Those from here are in each game's history.");
}

export async function restore(file: File): Promise<void> {
  const { games, otherSaves = [], otherPlaces = [], notes } = await callRestore(file, false);
  const items: Alternative[] = [
    ...otherSaves.map(({ game, title, id }) => ({
      text: `${title} has another battery save here.`,
      action: "Use the backup's save",
      run: () => chooseSave(game, id),
    })),
    ...otherPlaces.map(({ game, title, run }) => ({
      text: `${title} stopped at another place here.`,
      action: "Go on from the backup's place",
      run: () => playRun({ id: run, game }),
    })),
  ].sort((a, b) => a.text.localeCompare(b.text));
  const all = { action: "Use the backup's for every game", run: () => preferBackup(file) };
  alternatives.value = { heading: "Where the backup differs, what was here has stayed current", items, all };
  view.value = "library";
  const others = notes.filter((note) => !SHOWN_AS_ALTERNATIVE.test(note));
  say(withNotes(`Restored ${counted(games, "game")} from the backup.`, others));
}
