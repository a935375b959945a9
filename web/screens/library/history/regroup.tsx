/** Renaming, splitting and joining games. */
import { currentSaves, type Game, games, type Revision } from "../../../../worker/engine/storage/records.ts";
import { revisionOf } from "../../../actions/start-game.ts";
import { recover } from "../../../actions/undo.ts";
import { withNotes } from "../../../actions/wording.ts";
import { callTool } from "../../../tab/person.ts";
import { showHistory } from "../../../tab/view.ts";
import { type Fields, Form } from "../../../ui/controls.tsx";
import { closeDialog, showDialog } from "../../../ui/dialog.tsx";
import { offer, say } from "../../../ui/toasts.tsx";
import { GameChoice } from "../files/which-game.tsx";

interface Regrouped {
  id: string;
  title: string;
  notes?: string[];
}

const call = (op: string, args: Record<string, unknown>) => callTool<Regrouped>("library", { op, ...args });

export function askToRename({ id, title: was }: Game): void {
  const rename = async ({ title }: Fields) => {
    closeDialog();
    const renamed = await call("rename", { rom: id, title });
    offer(`${was} is now ${renamed.title}.`, { Undo: () => call("rename", { rom: id, title: was }) });
  };
  showDialog(
    `Rename ${was}`,
    <Form onSubmit={rename}>
      <input
        name="title"
        aria-label="Title"
        required
        pattern=".*\S.*"
        maxLength={200}
        defaultValue={was}
        autofocus
      />
      <button type="submit" class="primary">
        Rename
      </button>
    </Form>,
  );
}

export async function askToJoin(game: Game): Promise<void> {
  const others = (await games.values()).filter(
    ({ id, platform }) => id !== game.id && platform === game.platform,
  );
  if (others.length === 0) return say("The library has no other game for this console to join this one to.");
  const join = async ({ game: into }: Fields) => {
    closeDialog();
    const joined = await call("join", { rom: game.id, into });
    showHistory(joined.id);
    say(withNotes(`${game.title} is now part of ${joined.title}.`, joined.notes));
  };
  showDialog(
    `Join ${game.title} to another game`,
    <Form class="stack" onSubmit={join}>
      <p>
        Its revisions, runs, states and saves all move to the game that you choose, whose title, current save
        and place to resume stay. You can split a revision off again.
      </p>
      <GameChoice among={others} />
      <div class="row end">
        <button type="submit" class="primary">
          Join them
        </button>
      </div>
    </Form>,
  );
}

export async function splitOff(game: Game, { sha1 }: Revision): Promise<void> {
  const save = await currentSaves.get(game.id);
  const apart = await call("split", revisionOf(game, sha1));
  const undo = async () => {
    await call("join", { rom: apart.id, into: game.id });
    if (save) await recover(save.id);
    showHistory(game.id);
  };
  offer(`That revision is now a game of its own, ${apart.title}.`, { Undo: undo });
}
