/** Finds the game that a save, a state, a patch, a cheat file or a symbol file is for. */
import { basename } from "pathe";
import { type Game, games } from "../../../../worker/engine/storage/records.ts";
import { platformById } from "../../../../worker/platforms/index.ts";
import { focused } from "../../../tab/focus.ts";
import { Button, Form } from "../../../ui/controls.tsx";
import { closeDialog, showDialog } from "../../../ui/dialog.tsx";

/** Removes a path's extension, and normalises the rest so that names can be compared. */
export const stemOf = (path: string) =>
  path
    .replace(/\.[^./]*$/, "")
    .normalize()
    .toLowerCase();

/** A file can be named after the ROM, with or without its extension, or after the title, as romtab's exports are. */
export function isNamedFor(file: string, game: Game): boolean {
  const names = game.revisions.flatMap(({ name, path = name }) => [name, basename(path)]);
  const stem = stemOf(basename(file));
  return [`${game.title}.`, ...names, ...names.map((name) => `${name}.`)].some(
    (name) => stemOf(name) === stem,
  );
}

export function GameChoice({ among, first }: { among: Game[]; first?: string }) {
  return (
    <select name="game" aria-label="Game" required>
      <option value="">Choose a game</option>
      {among
        .toSorted((a, b) => a.title.localeCompare(b.title))
        .map(({ id, title, platform }) => (
          <option key={id} value={id} selected={id === first}>
            {title} · {platformById(platform).name}
          </option>
        ))}
    </select>
  );
}

/** Resolves to undefined if the person closes the dialog. */
export async function askWhichGame(file: File): Promise<Game | undefined> {
  const all = await games.values();
  if (all.length === 0) throw new Error(`"${file.name}" belongs to a game. Add the game first.`);
  return new Promise((resolve) => {
    let chosen: Game | undefined;
    const choose = (id: string | undefined) => {
      chosen = all.find((game) => game.id === id);
      closeDialog();
    };
    const content = (
      <Form class="stack" onSubmit={({ game }) => choose(game)}>
        <GameChoice among={all} first={focused.peek()?.run.game} />
        <div class="row end">
          <Button onClick={closeDialog}>Cancel</Button>
          <button type="submit" class="primary">
            Use it for this game
          </button>
        </div>
      </Form>
    );
    showDialog(`Which game is "${file.name}" for?`, content, () => resolve(chosen));
  });
}

/** Finds the game that a file is named for, if there is exactly one. */
export async function gameNamedFor(file: File): Promise<Game | undefined> {
  const [only, ...others] = (await games.values()).filter((game) => isNamedFor(file.name, game));
  return others.length === 0 ? only : undefined;
}
