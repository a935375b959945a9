import { useSignal } from "@preact/signals";
import { Archive, ArchiveRestore, FilePlus, FolderOpen } from "lucide-preact";
import { lastPlay } from "../../worker/library/runs.ts";
import { platformById } from "../../worker/platforms/index.ts";
import { games } from "../../worker/storage/records.ts";
import { WatchFileButton } from "../panels/build/watch-file-button.tsx";
import { slots } from "../play/focus.ts";
import { Button, chooseFiles } from "../shell/controls.tsx";
import { useAsync } from "../shell/use-async.ts";
import { callTool, currentRoom } from "../tab/person.ts";
import { GameCard, type Shelved } from "./game-card.tsx";
import { OPENERS, openDemo, openFiles } from "./open-files.ts";
import { StorageMeter } from "./storage-meter.tsx";

/** The last played first. */
async function shelf(): Promise<Shelved[]> {
  const all = (await games.values()).map(async (game) => {
    const { play, run } = (await lastPlay(game.id)) ?? {};
    return { game, play, run };
  });
  return (await Promise.all(all)).sort(
    (a, b) => (b.play?.at ?? 0) - (a.play?.at ?? 0) || a.game.title.localeCompare(b.game.title),
  );
}

function matches({ game }: Shelved, query: string): boolean {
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

function backUp(): Promise<unknown> {
  return callTool("library", { op: "backup", path: `romtab ${new Date().toISOString().slice(0, 10)}.zip` });
}

async function restore(): Promise<void> {
  for (const file of await chooseFiles()) await OPENERS.backup(file);
}

export function LibraryView() {
  const query = useSignal("");
  const running = slots.value.filter((slot) => slot.status.value.running).length;
  const { value: all, error } = useAsync(shelf, [currentRoom().changes.value, running]);
  const found = all?.filter((shelved) => matches(shelved, query.value)) ?? [];
  return (
    <section class="page stack">
      <div class="row spread">
        <h2>Library</h2>
        <input
          type="search"
          aria-label="Search the library"
          placeholder="Search by title or console"
          onInput={(event) => (query.value = event.currentTarget.value)}
        />
        <div class="row">
          <Button
            class="primary"
            icon={FilePlus}
            onClick={async () => openFiles(await chooseFiles({ multiple: true }))}
          >
            Add files
          </Button>
          <Button
            icon={FolderOpen}
            onClick={async () => openFiles(await chooseFiles({ webkitdirectory: true }))}
          >
            Add a folder
          </Button>
          <WatchFileButton />
          <Button icon={Archive} onClick={backUp}>
            Back up
          </Button>
          <Button icon={ArchiveRestore} onClick={restore}>
            Restore
          </Button>
        </div>
      </div>
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      {all?.length === 0 && (
        <div class="empty">
          <p>No games yet. Drop ROMs, archives or a folder anywhere on this page.</p>
          <Button onClick={openDemo}>Play the demo</Button>
        </div>
      )}
      {!!all?.length && found.length === 0 && <p class="empty">No game matches.</p>}
      <ul class="cards" aria-label="Games">
        {found.map((shelved) => (
          <GameCard key={shelved.game.id} {...shelved} />
        ))}
      </ul>
      <StorageMeter />
    </section>
  );
}
