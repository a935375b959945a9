import { type Binned, expiryOf, KIND_NAMES } from "../../../../worker/engine/storage/bin.ts";
import { recover, sayDone } from "../../../actions/undo.ts";
import { Button } from "../../../ui/controls.tsx";
import { ago } from "../../../ui/format.ts";
import { Entry, facts, nameOf, timeOf } from "./entries.tsx";

async function bringBack({ id, kind }: Binned): Promise<void> {
  const recovered = await recover(id);
  const what = kind === "run" ? "the run" : recovered.name;
  const swap = recovered.undo === undefined ? "" : " What stood in its place is in the bin.";
  sayDone(`Brought back ${what}.${swap}`, recovered);
}

/** `game` is the title of the game that it is from, for a list of several games. */
export function RemovedEntry({ item, game }: { item: Binned; game?: string }) {
  const keptUntil = new Date(expiryOf(item)).toLocaleDateString(undefined, { dateStyle: "medium" });
  return (
    <Entry
      title={item.name}
      tag={KIND_NAMES[item.kind]}
      detail={facts(
        game,
        item.note,
        item.frame !== undefined && `frame ${item.frame.toLocaleString("en")}`,
        item.savedAt !== undefined && `saved ${timeOf(item.savedAt)}`,
        nameOf(item.by),
        `removed ${ago(item.removedAt)}`,
        `kept until ${keptUntil}`,
      )}
    >
      <Button onClick={() => bringBack(item)}>Bring back</Button>
    </Entry>
  );
}
