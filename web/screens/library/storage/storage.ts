/** What the page does by itself to look after the library. */
import { effect, signal } from "@preact/signals";
import type { SaveNews } from "../../../../worker/engine/saves/saves.ts";
import { journalBudget, type Overflow } from "../../../../worker/engine/storage/trim.ts";
import { tellIfPersons } from "../../../actions/undo.ts";
import { machines } from "../../../tab/focus.ts";
import { currentWorkspace } from "../../../tab/person.ts";
import { owner } from "../../../tab/tab.ts";
import { isWebKit } from "../../../ui/browser.ts";
import { attempt } from "../../../ui/toasts.tsx";
import type { MachineHandle } from "../../../workspace/machine-handle.ts";

const TRIM_MS = 5 * 60_000;

const isInstalled = matchMedia("(display-mode: standalone)").matches || Reflect.get(navigator, "standalone");

/** Safari, and so every browser on iOS, deletes the storage of a site that has gone unused for seven days. */
export const expiresWhenIdle = isWebKit && !isInstalled;

/** The person's oldest runs, while runs take more than their share of storage. */
export const overflow = signal<Overflow | undefined>(undefined);

export async function trim(): Promise<void> {
  overflow.value = await currentWorkspace().trim(journalBudget((await navigator.storage.estimate()).quota));
}

function keepJournalsBounded(): void {
  effect(() => {
    if (!owner.value) return undefined;
    // If a trim fails, the next one does its work.
    const tryTrim = () => void trim().catch(() => {});
    const timer = setInterval(tryTrim, TRIM_MS);
    tryTrim();
    return () => {
      clearInterval(timer);
      overflow.value = undefined;
    };
  });
}

/** Asks the browser not to evict the library. It asks only once, because Firefox passes the question to the person. */
function persistOnceStored(): void {
  let hasAsked = false;
  effect(() => {
    if (hasAsked) return;
    hasAsked =
      !!owner.value?.workspace.changes.value || machines.value.some((machine) => machine.changes.value > 0);
    if (hasAsked) void navigator.storage.persist();
  });
}

function tellOfSaves(): void {
  const told = new WeakSet<SaveNews>();
  effect(() => {
    for (const { run, saveNews } of machines.value) {
      const news = saveNews.value;
      if (!news || told.has(news)) continue;
      told.add(news);
      void attempt(async () => (await import("../../../actions/save-news.ts")).tellOfSave(run, news));
    }
  });
}

function tellOfRemovals(): void {
  const told = new WeakMap<MachineHandle, string>();
  effect(() => {
    for (const machine of machines.value) {
      const id = machine.binnedByAgent.value;
      if (id === undefined || told.get(machine) === id) continue;
      told.set(machine, id);
      void attempt(() => tellIfPersons(machine.run.game, id));
    }
  });
}

export function lookAfterLibrary(): void {
  keepJournalsBounded();
  persistOnceStored();
  tellOfSaves();
  tellOfRemovals();
}
