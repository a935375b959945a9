import { RotateCcw, Trash2 } from "lucide-preact";
import { platformById } from "../../worker/platforms/index.ts";
import type { Game, Play, Run } from "../../worker/storage/records.ts";
import { slots } from "../play/focus.ts";
import { Button, IconButton } from "../shell/controls.tsx";
import { confirmed } from "../shell/dialog.tsx";
import { ago } from "../shell/format.ts";
import { Picture } from "../shell/picture.tsx";
import { callOn, callTool } from "../tab/person.ts";
import { startGame, turnTo } from "./open-files.ts";

export interface Shelved {
  game: Game;
  play: Play | undefined;
  run: Run | undefined;
}

async function remove({ id, title }: Game): Promise<void> {
  const detail = "Its ROM, states, battery save and recorded runs go with it. This cannot be undone.";
  if (!(await confirmed(`Delete ${title}?`, detail, "Delete"))) return;
  for (const slot of slots.value.filter(({ run }) => run.game === id))
    await callOn(slot, "host", { op: "unload" });
  await callTool("library", { op: "remove", rom: id });
}

function resume(run: Run): Promise<void> {
  const loaded = slots.value.find((slot) => slot.run.id === run.id);
  return loaded ? turnTo(loaded.name) : startGame({ rom: run.game, resume: true });
}

export function GameCard({ game, play, run }: Shelved) {
  const start = () => startGame({ rom: game.id });
  const hasNewBuild = run && run.sha1 !== game.revisions.at(-1)?.sha1;
  return (
    <li class="card">
      <div class="thumbnail">
        {play ? <Picture bytes={play.picture} alt="" /> : <span aria-hidden>{game.platform}</span>}
      </div>
      <h3 title={game.title}>{game.title}</h3>
      <p class="quiet">
        {platformById(game.platform).name} · {play ? ago(play.at) : "not played yet"}
        {hasNewBuild && " · new build"}
      </p>
      <div class="row">
        <Button
          class="grow"
          aria-label={`${run ? "Resume" : "Play"} ${game.title}`}
          onClick={run ? () => resume(run) : start}
        >
          {run ? "Resume" : "Play"}
        </Button>
        {run && <IconButton icon={RotateCcw} label={`Start ${game.title} from power-on`} onClick={start} />}
        <IconButton icon={Trash2} label={`Delete ${game.title}`} onClick={() => remove(game)} />
      </div>
    </li>
  );
}
