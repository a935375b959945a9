import { Trash2 } from "lucide-preact";
import { PERSON_SESSION } from "../../../../worker/base/protocol/wire.ts";
import { type Game, plays, type Run, thumbnails } from "../../../../worker/engine/storage/records.ts";
import { runsOf } from "../../../../worker/engine/storage/runs.ts";
import { type History, historyOf } from "../../../../worker/workspace/library/history.ts";
import { showRun } from "../../../actions/start-game.ts";
import { Button, IconButton } from "../../../ui/controls.tsx";
import { ago, counted } from "../../../ui/format.ts";
import { Picture } from "../../../ui/picture.tsx";
import { useAsync } from "../../../ui/use-async.ts";
import { removeRuns } from "../storage/remove.ts";
import { Entry, facts, nameOf, timeOf } from "./entries.tsx";

type ListedRun = History["runs"][number] & { run: Run };

export async function listRuns(game: Game): Promise<ListedRun[]> {
  const [history, all] = await Promise.all([historyOf(game, PERSON_SESSION), runsOf(game.id)]);
  return history.runs.flatMap((listed) =>
    all.filter(({ id }) => id === listed.id).map((run) => ({ ...listed, run })),
  );
}

/** Finds a picture of where the run was left, or the nearest one before that. */
async function pictureOf({ id, game }: Run, frame: number): Promise<Uint8Array | undefined> {
  const play = (await plays.values(game)).find(({ run }) => run === id);
  if (play) return play.picture;
  const keys = (await thumbnails.keys(id)).sort((a, b) => a[2] - b[2]);
  const key = keys.findLast(([, , at]) => at <= frame) ?? keys[0];
  return key && (await thumbnails.get(...key))?.png;
}

export function RunEntry({ listed, namesGame }: { listed: ListedRun; namesGame?: boolean }) {
  const { run, playedAt, frame, frames, marks, romEdits, resumes, machine, revision } = listed;
  const { value: picture } = useAsync(() => pictureOf(run, frame), [run.id, playedAt]);
  const who = run.isReplay ? "A replay" : nameOf(run.by);
  return (
    <Entry
      picture={<div class="still">{picture && <Picture bytes={picture} alt="" />}</div>}
      title={facts(namesGame ? run.title : who, ago(Date.parse(playedAt)))}
      tag={resumes ? "Your place" : machine && `Open on ${machine}`}
      detail={facts(
        counted(frames, "frame"),
        frame < frames && `left at ${frame.toLocaleString("en")}`,
        !!marks && counted(marks, "mark"),
        !!romEdits && counted(romEdits, "ROM edit"),
        timeOf(Date.parse(playedAt)),
        `revision ${revision.slice(0, 6)}`,
      )}
    >
      <Button onClick={() => showRun(run)}>Open</Button>
      <IconButton icon={Trash2} label="Remove" onClick={() => removeRuns([run.id])} />
    </Entry>
  );
}
