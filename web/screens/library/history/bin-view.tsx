import { Trash2 } from "lucide-preact";
import { binOf } from "../../../../worker/engine/storage/bin.ts";
import { games } from "../../../../worker/engine/storage/records.ts";
import { callTool } from "../../../tab/person.ts";
import { Button } from "../../../ui/controls.tsx";
import { confirmed } from "../../../ui/dialog.tsx";
import { counted } from "../../../ui/format.ts";
import { LoadError } from "../../../ui/lazy.tsx";
import { say, withdrawUndos } from "../../../ui/toasts.tsx";
import { StorageMeter } from "../storage/storage-meter.tsx";
import { useLibrary } from "../storage/use-library.ts";
import { Entries, ViewHeading } from "./entries.tsx";
import { RemovedEntry } from "./removed.tsx";

/** Items from a game that is itself in the bin are hidden until that game is brought back. */
async function read() {
  const [items, all] = await Promise.all([binOf(), games.values()]);
  const titles = new Map(all.map(({ id, title }) => [id, title]));
  return {
    titles,
    removedGames: items.filter(({ kind }) => kind === "game"),
    others: items.filter(({ game }) => titles.has(game)),
  };
}

async function empty(gameCount: number, otherCount: number): Promise<void> {
  const parts = [
    gameCount > 0 && `${counted(gameCount, "game")}, with all saves, states and runs`,
    otherCount > 0 && counted(otherCount, "removed item"),
  ];
  const detail = `This deletes ${parts.filter(Boolean).join(", and ")}. It cannot be undone.`;
  if (!(await confirmed("Empty the bin?", detail, "Delete for good"))) return;
  await callTool("library", { op: "empty" });
  withdrawUndos();
  say("The bin is empty.");
}

export function BinView() {
  const { value, error } = useLibrary(read);
  if (!value) return <LoadError error={error} />;
  const { titles, removedGames, others } = value;
  return (
    <>
      <ViewHeading title="Bin">
        <Button
          icon={Trash2}
          disabled={removedGames.length + others.length === 0}
          onClick={() => empty(removedGames.length, others.length)}
        >
          Empty
        </Button>
      </ViewHeading>
      <p class="quiet">
        Whatever is removed or replaced stays here for 30 days, and takes its space until then.
      </p>
      <Entries label="Removed games" empty="None." items={removedGames}>
        {(item) => <RemovedEntry key={item.id} item={item} />}
      </Entries>
      <Entries label="Removed items" empty="None." items={others}>
        {(item) => <RemovedEntry key={item.id} item={item} game={titles.get(item.game)} />}
      </Entries>
      <StorageMeter />
    </>
  );
}
