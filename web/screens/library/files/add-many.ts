/** Adds several ROMs at once, as from a folder, with the battery saves beside them. */
import { dirname } from "pathe";
import { messageOf } from "../../../../worker/base/errors.ts";
import type { Game } from "../../../../worker/engine/storage/records.ts";
import { chooseSave, storeSave } from "../../../actions/battery-saves.ts";
import { requireGame } from "../../../actions/start-game.ts";
import { recover } from "../../../actions/undo.ts";
import { callTool } from "../../../tab/person.ts";
import { view } from "../../../tab/view.ts";
import { counted } from "../../../ui/format.ts";
import { say } from "../../../ui/toasts.tsx";
import { type Alternative, alternatives } from "../storage/alternatives.tsx";
import type { Kind, Sorted } from "./sort-files.ts";
import { askWhichGame, gameNamedFor, isNamedFor, stemOf } from "./which-game.tsx";

const FOR_ONE_GAME: Kind[] = ["patch", "state", "run", "test", "cheats", "symbols"];
const MAX_NAMED = 5;

interface Added {
  path: string;
  game: Game;
}

/** Finds the added game that a save belongs to, by the strictest rule that matches. A tie finds no game. */
function addedFor({ name }: File, added: Added[]): Game | undefined {
  const ties: ((rom: Added) => boolean)[] = [
    ({ path }) => stemOf(path) === stemOf(name) || dirname(name) === path,
    ({ game }) => isNamedFor(name, game),
    ({ path }) => dirname(name) !== "." && dirname(path) === dirname(name),
  ];
  for (const tie of ties) {
    const [first, ...others] = added.filter(tie);
    if (first) return others.every(({ game }) => game.id === first.game.id) ? first.game : undefined;
  }
  return undefined;
}

function named(files: File[]): string {
  const names = files.slice(0, MAX_NAMED).map(({ name }) => `"${name}"`);
  return names.join(", ") + (files.length > MAX_NAMED ? ` and ${files.length - MAX_NAMED} more` : "");
}

/** A game that has a save keeps it as the current one, because a folder that is added again holds old saves. */
async function addSaves(files: File[], added: Added[], failures: string[]): Promise<number> {
  const items: Alternative[] = [];
  const unclaimed: File[] = [];
  let count = 0;
  for (const file of files) {
    const found = addedFor(file, added) ?? (await gameNamedFor(file));
    // Once the person has dismissed one question, they are not asked about the remaining files.
    const game = found ?? (unclaimed.length === 0 ? await askWhichGame(file) : undefined);
    if (!game) unclaimed.push(file);
    const stored =
      game && (await storeSave(game, file).catch((error) => void failures.push(messageOf(error))));
    if (!game || !stored) continue;
    count++;
    if (stored.displaced === undefined) continue;
    await recover(stored.displaced);
    const text = `${game.title} has another save than "${file.name}".`;
    items.push({ text, action: "Use the file's save", run: () => chooseSave(game.id, stored.id) });
  }
  if (items.length > 0)
    alternatives.value = { heading: "The saves that were here have stayed current", items };
  if (unclaimed.length > 0) failures.push(`Left out ${named(unclaimed)}, as no game was chosen.`);
  return count;
}

export async function addMany(sorted: Sorted[], failures: string[]): Promise<void> {
  const of = (...kinds: Kind[]) => sorted.filter(({ kind }) => kinds.includes(kind)).map(({ file }) => file);
  view.value = "library";
  const added: Added[] = [];
  for (const file of of("rom")) {
    await callTool<{ id: string }>("library", { op: "add", path: file.name }, { files: [file] }).then(
      async ({ id }) => added.push({ path: file.name, game: await requireGame(id) }),
      (error) => failures.push(`${file.name}: ${messageOf(error)}`),
    );
  }
  const saves = await addSaves(of("battery"), added, failures);
  const withSaves = saves > 0 ? ` and ${counted(saves, "battery save")}` : "";
  say(`Added ${counted(added.length, "ROM")}${withSaves} to the library.`);
  const others = of(...FOR_ONE_GAME);
  if (others.length > 0)
    failures.push(`Left out ${named(others)}. Drop such a file by itself, or with its one ROM.`);
}
