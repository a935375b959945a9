/** What the page does by itself to look after the library. */
import { effect, signal } from "@preact/signals";
import type { SaveNews } from "../../../../worker/engine/saves/saves.ts";
import { journalBudget, type Overflow } from "../../../../worker/engine/storage/trim.ts";
import { slots } from "../../../tab/focus.ts";
import { currentRoom } from "../../../tab/person.ts";
import { owner } from "../../../tab/tab.ts";
import { isWebKit } from "../../../ui/browser.ts";
import { attempt } from "../../../ui/toasts.tsx";
import type { Slot } from "../../../workspace/machine-handle.ts";

const TRIM_MS = 5 * 60_000;

const isInstalled = matchMedia("(display-mode: standalone)").matches || Reflect.get(navigator, "standalone");

/** Safari, and so every browser on iOS, deletes the storage of a site that has gone unused for seven days. */
export const expiresWhenIdle = isWebKit && !isInstalled;

/** The person's oldest runs, while there are too many. */
export const overflow = signal<Overflow | undefined>(undefined);

export async function trim(): Promise<void> {
  overflow.value = await currentRoom().trim(journalBudget((await navigator.storage.estimate()).quota));
}

function keepJournalsBounded(): void {
  effect(() => {
    if (!owner.value) return undefined;
    // If this fails, the next one does its work.
    const tryTrim = () => void trim().catch(() => {});
    const timer = setInterval(tryTrim, TRIM_MS);
    tryTrim();
    return () => {
      clearInterval(timer);
      overflow.value = undefined;
    };
  });
}

/** So that the browser does not clear the library to make room. Firefox asks the person, so once is enough. */
function persistOnceStored(): void {
  let hasAsked = false;
  effect(() => {
    if (hasAsked) return;
    hasAsked = !!owner.value?.room.changes.value || slots.value.some((slot) => slot.changes.value > 0);
    if (hasAsked) void navigator.storage.persist();
  });
}

function tellOfSaves(): void {
  const told = new WeakSet<SaveNews>();
  effect(() => {
    for (const { run, saveNews } of slots.value) {
      const news = saveNews.value;
      if (!news || told.has(news)) continue;
      told.add(news);
      void attempt(async () => (await import("../../../actions/save-news.ts")).tellOfSave(run, news));
    }
  });
}

function tellOfRemovals(): void {
  const told = new WeakMap<Slot, string>();
  effect(() => {
    for (const slot of slots.value) {
      const id = slot.binnedByAgent.value;
      if (id === undefined || told.get(slot) === id) continue;
      told.set(slot, id);
      void attempt(async () => (await import("../../../actions/undo.ts")).tellIfPersons(slot.run.game, id));
    }
  });
}

export function lookAfterLibrary(): void {
  keepJournalsBounded();
  persistOnceStored();
  tellOfSaves();
  tellOfRemovals();
}
