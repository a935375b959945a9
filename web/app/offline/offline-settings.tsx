import { useSignal } from "@preact/signals";
import { CloudDownload } from "lucide-preact";
import { thisBuild } from "../../tab/this-build.ts";
import { Button } from "../../ui/controls.tsx";
import { useAsync } from "../../ui/use-async.ts";
import { cacheCore, cachedCores, coreNames } from "./core-cache.ts";
import { canGoOffline } from "./service-worker.ts";

function CoreProgress() {
  const fetched = useSignal(0);
  const isFetching = useSignal(false);
  const { value: cached = [] } = useAsync(cachedCores, [fetched.value]);
  const cacheAll = async () => {
    isFetching.value = true;
    try {
      for (const core of coreNames) await cacheCore(core).then(() => fetched.value++);
    } catch {
      throw new Error("A core could not be stored. Check the connection and the free space, and try again.");
    } finally {
      isFetching.value = false;
    }
  };
  const isComplete = cached.length === coreNames.length;
  return (
    <div class="row">
      <progress value={cached.length} max={coreNames.length} aria-label="Cores stored" />
      <p class="grow" role="status">
        {isComplete
          ? "Every console works offline."
          : `${cached.length} of ${coreNames.length} cores are stored.`}
      </p>
      {!isComplete && (
        <Button icon={CloudDownload} disabled={isFetching.value} onClick={cacheAll}>
          Store them all
        </Button>
      )}
    </div>
  );
}

export function OfflineSettings() {
  if (!canGoOffline || thisBuild) return null;
  return (
    <>
      <h3>Offline</h3>
      <p class="quiet">
        The page and the demo work with no network. Each other console does after its first use.
      </p>
      <CoreProgress />
    </>
  );
}
