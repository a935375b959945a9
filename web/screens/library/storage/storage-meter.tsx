import { useSignal } from "@preact/signals";
import { journalBudget, journalBytes } from "../../../../worker/engine/storage/trim.ts";
import { currentWorkspace } from "../../../tab/person.ts";
import { Button } from "../../../ui/controls.tsx";
import { storageSize } from "../../../ui/format.ts";
import { useAsync } from "../../../ui/use-async.ts";
import { expiresWhenIdle } from "./storage.ts";
import { IDLE_WARNING } from "./storage-notices.tsx";

async function measure() {
  const [{ usage = 0, quota = 0 }, isPersistent, journals] = await Promise.all([
    navigator.storage.estimate(),
    navigator.storage.persisted(),
    journalBytes(),
  ]);
  return { usage, quota, isPersistent, journals };
}

export function StorageMeter() {
  const requests = useSignal(0);
  const { value } = useAsync(measure, [currentWorkspace().changes.value, requests.value]);
  if (!value) return null;
  const { usage, quota, isPersistent, journals } = value;
  const ask = async () => {
    if (!(await navigator.storage.persist()))
      throw new Error(
        "The browser declined. Installing romtab usually persuades it; until then, keep a backup.",
      );
    requests.value++;
  };
  const outlook = isPersistent
    ? "The browser will keep it all."
    : "The browser may clear it when space runs low.";
  return (
    <div class="storage row">
      <meter value={usage} max={quota} aria-label="Storage used" />
      <p class="quiet">
        {storageSize(usage)} used of {storageSize(quota)}. Journals take {storageSize(journals)} of the{" "}
        {storageSize(journalBudget(quota))} that they may.{" "}
        {expiresWhenIdle ? `${IDLE_WARNING} Keep a backup.` : outlook}
      </p>
      {!isPersistent && <Button onClick={ask}>Ask it to keep the library</Button>}
    </div>
  );
}
