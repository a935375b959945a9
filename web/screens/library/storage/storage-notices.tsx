import { signal } from "@preact/signals";
import { games } from "../../../../worker/engine/storage/records.ts";
import { currentWorkspace } from "../../../tab/person.ts";
import { view } from "../../../tab/view.ts";
import { counted } from "../../../ui/format.ts";
import { Notice } from "../../../ui/notice.tsx";
import { preference } from "../../../ui/preference.ts";
import { useAsync } from "../../../ui/use-async.ts";
import { expiresWhenIdle, overflow } from "./storage.ts";

const REMIND_MS = 7 * 86_400_000;

export const IDLE_WARNING =
  "This browser deletes your games and saves after seven days without a visit, unless the page is on your Home Screen or Dock.";

const warnedAt = preference("warnedOfExpiryAt", 0);
const isOverflowPutOff = signal(false);

const backUp = async () => (await import("./backups.ts")).backUp();

function ExpiryNotice() {
  const { value: stored } = useAsync(() => games.keys(), [currentWorkspace().changes.value]);
  if (!stored?.length) return null;
  const heard = () => (warnedAt.value = Date.now());
  return (
    <Notice action="Save a backup" onAction={() => backUp().then(heard)} onDismiss={heard}>
      {IDLE_WARNING}
    </Notice>
  );
}

/** Warns the person of anything that could cost them their library. */
export function StorageNotices() {
  const runs = isOverflowPutOff.value || view.value === "oldRuns" ? undefined : overflow.value?.runs;
  return (
    <>
      {expiresWhenIdle && Date.now() - warnedAt.value > REMIND_MS && <ExpiryNotice />}
      {runs && (
        <Notice
          action="Review"
          onAction={() => (view.value = "oldRuns")}
          onDismiss={() => (isOverflowPutOff.value = true)}
        >
          Recorded play has outgrown its share of storage by {counted(runs.length, "old run")} of yours. None
          is removed unless you say so.
        </Notice>
      )}
    </>
  );
}
