import { useSignal } from "@preact/signals";
import { FilePlus, FolderOpen, Trash2 } from "lucide-preact";
import { latestRevision } from "../../../worker/engine/storage/games.ts";
import { type Game, games } from "../../../worker/engine/storage/records.ts";
import { lastPlay } from "../../../worker/engine/storage/runs.ts";
import { platformById } from "../../../worker/platforms/index.ts";
import { WatchFileButton } from "../../panels/build/watch-file-button.tsx";
import { view } from "../../tab/view.ts";
import { Button, chooseFiles } from "../../ui/controls.tsx";
import { LoadError } from "../../ui/lazy.tsx";
import { openDemo } from "./files/demo.ts";
import { openFiles } from "./files/open-files.ts";
import { GameCard, type ListedGame } from "./game-card.tsx";
import { BackupButtons } from "./storage/backup-buttons.tsx";
import { StorageMeter } from "./storage/storage-meter.tsx";
import { useLibrary } from "./storage/use-library.ts";

/** Lists the games, the most recently played first. */
async function listGames(): Promise<ListedGame[]> {
  const stored = await games.values();
  const namesOf = (game: Game) => [`title ${game.title}`, `file ${latestRevision(game).name}`];
  const uses = new Map<string, number>();
  for (const name of stored.flatMap(namesOf)) uses.set(name, (uses.get(name) ?? 0) + 1);
  const all = stored.map(async (game) => {
    const { play, run } = (await lastPlay(game.id)) ?? {};
    return { game, play, run, hasNamesake: namesOf(game).some((name) => uses.get(name) !== 1) };
  });
  return (await Promise.all(all)).sort(
    (a, b) => (b.play?.at ?? 0) - (a.play?.at ?? 0) || a.game.title.localeCompare(b.game.title),
  );
}

function matches({ game }: ListedGame, query: string): boolean {
  const text = [
    game.title,
    game.platform,
    platformById(game.platform).name,
    ...game.revisions.map(({ name }) => name),
  ]
    .join(" ")
    .toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

const addFiles = async () => openFiles(await chooseFiles({ multiple: true }));
const addFolder = async () => openFiles(await chooseFiles({ webkitdirectory: true }));

export function LibraryView() {
  const query = useSignal("");
  const { value: all, error } = useLibrary(listGames);
  const found = all?.filter((listed) => matches(listed, query.value)) ?? [];
  return (
    <>
      <div class="row spread">
        <h2>Library</h2>
        <input
          type="search"
          aria-label="Search the library"
          placeholder="Search by title or console"
          onInput={(event) => (query.value = event.currentTarget.value)}
        />
        <div class="row">
          <Button class="primary" icon={FilePlus} onClick={addFiles}>
            Add files
          </Button>
          <Button icon={FolderOpen} onClick={addFolder}>
            Add a folder
          </Button>
          <WatchFileButton />
          <BackupButtons />
          <Button icon={Trash2} onClick={() => (view.value = "bin")}>
            Bin
          </Button>
        </div>
      </div>
      <LoadError error={error} />
      {all?.length === 0 && (
        <div class="empty">
          <p>No games yet. Drop ROMs, archives or a folder anywhere on this page.</p>
          <Button onClick={openDemo}>Play the demo</Button>
        </div>
      )}
      {!!all?.length && found.length === 0 && <p class="empty">No game matches.</p>}
      <ul class="cards" aria-label="Games">
        {found.map((listed) => (
          <GameCard key={listed.game.id} {...listed} />
        ))}
      </ul>
      <StorageMeter />
    </>
  );
}
