import { FolderClock, RotateCcw, Trash2 } from "lucide-preact";
import { latestRevision } from "../../../worker/engine/storage/games.ts";
import type { Game, Play, Run } from "../../../worker/engine/storage/records.ts";
import { platformById } from "../../../worker/platforms/index.ts";
import { powerOn, resume } from "../../actions/start-game.ts";
import { showHistory } from "../../tab/view.ts";
import { Button, IconButton } from "../../ui/controls.tsx";
import { ago } from "../../ui/format.ts";
import { Picture } from "../../ui/picture.tsx";
import { removeGame } from "./storage/remove.ts";

export interface ListedGame {
  game: Game;
  play: Play | undefined;
  run: Run | undefined;
  /** Whether another game has its title or its file's name. */
  hasNamesake: boolean;
}

export function GameCard({ game, play, run, hasNamesake }: ListedGame) {
  const { id, title } = game;
  const { sha1, name, path = name } = latestRevision(game);
  const file = `${path.split("/").slice(-2).join("/")} · ${sha1.slice(0, 6)}`;
  return (
    <li class="card game">
      <div class="thumbnail">
        {play ? <Picture bytes={play.picture} alt="" /> : <span aria-hidden>{game.platform}</span>}
      </div>
      <h3 class="one-line" title={title}>
        {title}
      </h3>
      <p class="quiet">
        {platformById(game.platform).name} · {play ? ago(play.at) : "not played yet"}
        {run && run.sha1 !== sha1 && " · new build"}
      </p>
      {hasNamesake && (
        <p class="quiet" title={path}>
          {file}
        </p>
      )}
      <div class="row">
        <Button class="grow" aria-label={`${run ? "Resume" : "Play"} ${title}`} onClick={() => resume(id)}>
          {run ? "Resume" : "Play"}
        </Button>
        {run && (
          <IconButton
            icon={RotateCcw}
            label={`Start ${title} from power-on`}
            onClick={() => powerOn({ rom: id })}
          />
        )}
        <IconButton icon={FolderClock} label={`History of ${title}`} onClick={() => showHistory(id)} />
        <IconButton once icon={Trash2} label={`Delete ${title}`} onClick={() => removeGame(game)} />
      </div>
    </li>
  );
}
