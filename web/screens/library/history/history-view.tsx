/** All that one game has kept: its runs, battery saves, removed items and revisions. */
import { FileDown, Merge, Pencil } from "lucide-preact";
import { savesOf } from "../../../../worker/engine/saves/saves.ts";
import { binOf } from "../../../../worker/engine/storage/bin.ts";
import { latestRevision } from "../../../../worker/engine/storage/games.ts";
import {
  currentSaves,
  type Game,
  type Revision,
  type Save,
} from "../../../../worker/engine/storage/records.ts";
import { chooseSave, downloadSave, importSave, restartFrom } from "../../../actions/battery-saves.ts";
import { playRevision, requireGame } from "../../../actions/start-game.ts";
import { thisBuild } from "../../../tab/this-build.ts";
import { historyGame } from "../../../tab/view.ts";
import { Button, FileButton, IconButton } from "../../../ui/controls.tsx";
import { ago } from "../../../ui/format.ts";
import { LoadError } from "../../../ui/lazy.tsx";
import { BackupButtons } from "../storage/backup-buttons.tsx";
import { useLibrary } from "../storage/use-library.ts";
import { Entries, Entry, facts, nameOf, timeOf, ViewHeading } from "./entries.tsx";
import { askToJoin, askToRename, splitOff } from "./regroup.tsx";
import { RemovedEntry } from "./removed.tsx";
import { listRuns, RunEntry } from "./runs.tsx";

async function read(id: string) {
  const game = await requireGame(id);
  const [runs, saves, current, removed] = await Promise.all([
    listRuns(game),
    savesOf(id),
    currentSaves.get(id),
    binOf(id),
  ]);
  const currentFirst = saves.toSorted((a, b) => Number(b.id === current?.id) - Number(a.id === current?.id));
  return { game, runs, saves: currentFirst, current: current?.id, removed };
}

function SaveEntry({ game, save, isCurrent }: { game: Game; save: Save; isCurrent: boolean }) {
  const how = save.source === "import" ? "imported from a file" : "saved in the game";
  const at = save.source === "game" && save.frame ? ` at frame ${save.frame.toLocaleString("en")}` : "";
  return (
    <Entry
      title={facts(nameOf(save.by), ago(save.savedAt))}
      tag={isCurrent ? "Current" : save.mayBePartial && "May be half-written"}
      detail={facts(how + at, timeOf(save.savedAt), `revision ${save.sha1.slice(0, 6)}`)}
    >
      {isCurrent ? (
        <Button onClick={() => restartFrom(game.id, save.id)}>Start from it</Button>
      ) : (
        <Button onClick={() => chooseSave(game.id, save.id)}>Use this one</Button>
      )}
      <IconButton icon={FileDown} label="Download" onClick={() => downloadSave(game, save)} />
    </Entry>
  );
}

function RevisionEntry({ game, revision }: { game: Game; revision: Revision }) {
  const { name, path = name, sha1, addedAt, base } = revision;
  const canSplit = !thisBuild && game.revisions.some((other) => ![other.sha1, other.base].includes(sha1));
  return (
    <Entry
      title={`Revision ${sha1.slice(0, 6)}`}
      tag={game.revisions.length > 1 && revision === latestRevision(game) && "Latest"}
      detail={facts(path, `added ${ago(addedAt)}`, base && `patched from ${base.slice(0, 6)}`)}
    >
      <Button onClick={() => playRevision(game, sha1)}>Play</Button>
      {canSplit && <Button onClick={() => splitOff(game, revision)}>Split off</Button>}
    </Entry>
  );
}

export function HistoryView() {
  const { value, error } = useLibrary(() => read(historyGame.value), [historyGame.value]);
  if (!value) return <LoadError error={error} />;
  const { game, runs, saves, current, removed } = value;
  return (
    <>
      <ViewHeading title={`History of ${game.title}`}>
        <FileButton onFile={(file) => importSave(game, file)}>Import a save</FileButton>
        {thisBuild ? (
          <BackupButtons />
        ) : (
          <>
            <Button icon={Pencil} onClick={() => askToRename(game)}>
              Rename
            </Button>
            <Button icon={Merge} onClick={() => askToJoin(game)}>
              Join
            </Button>
          </>
        )}
      </ViewHeading>
      <Entries label="Runs" empty="Nobody has played it yet." items={runs}>
        {(listed) => <RunEntry key={listed.id} listed={listed} />}
      </Entries>
      <Entries
        label="Battery saves"
        empty="It has saved nothing yet."
        items={saves}
        isMinor={({ id, isStep }) => !!isStep && id !== current}
      >
        {(save) => <SaveEntry key={save.id} game={game} save={save} isCurrent={save.id === current} />}
      </Entries>
      <Entries label="Removed items" empty="Nothing has been removed or replaced lately." items={removed}>
        {(item) => <RemovedEntry key={item.id} item={item} />}
      </Entries>
      <Entries label="Revisions" empty="" items={game.revisions.toReversed()}>
        {(revision) => <RevisionEntry key={revision.sha1} game={game} revision={revision} />}
      </Entries>
    </>
  );
}
