/** The person's oldest runs, when recorded play has outgrown its share of storage. */
import { Archive, Trash2 } from "lucide-preact";
import { games, type Run } from "../../../../worker/engine/storage/records.ts";
import { view } from "../../../tab/view.ts";
import { Button } from "../../../ui/controls.tsx";
import { storageSize } from "../../../ui/format.ts";
import { LoadError } from "../../../ui/lazy.tsx";
import { backUp } from "../storage/backups.ts";
import { removeRuns } from "../storage/remove.ts";
import { overflow } from "../storage/storage.ts";
import { StorageMeter } from "../storage/storage-meter.tsx";
import { useLibrary } from "../storage/use-library.ts";
import { Entries, ViewHeading } from "./entries.tsx";
import { listRuns, RunEntry } from "./runs.tsx";

async function read(oldest: Run[]) {
  const owners = (await games.values()).filter(({ id }) => oldest.some(({ game }) => game === id));
  const listed = (await Promise.all(owners.map(listRuns))).flat();
  return oldest.flatMap((run) => listed.filter(({ id }) => id === run.id));
}

export function OldRunsView() {
  const { runs = [], bytes = 0 } = overflow.value ?? {};
  const { value: listed, error } = useLibrary(() => read(runs), [overflow.value]);
  if (!listed) return <LoadError error={error} />;
  return (
    <>
      <ViewHeading title="Your oldest runs">
        <Button icon={Archive} onClick={backUp}>
          Back up
        </Button>
        {listed.length > 0 ? (
          <Button icon={Trash2} onClick={() => removeRuns(listed.map(({ id }) => id))}>
            Remove them all
          </Button>
        ) : (
          <Button icon={Trash2} onClick={() => (view.value = "bin")}>
            Bin
          </Button>
        )}
      </ViewHeading>
      {listed.length > 0 && (
        <p>
          These take {storageSize(bytes)}. Removing a run leaves its game's saves and states as they are. A
          backup holds every run, and a run with a mark is never listed here.
        </p>
      )}
      <Entries label="Runs" empty="Recorded play fits its share of storage." items={listed}>
        {(one) => <RunEntry key={one.id} listed={one} namesGame />}
      </Entries>
      <StorageMeter />
    </>
  );
}
