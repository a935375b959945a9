import { effect } from "@preact/signals";
import { journalBudget } from "../../worker/library/trim.ts";
import { owner } from "../tab/tab.ts";

const TRIM_MS = 5 * 60_000;

let hasAsked = false;

/** So that the browser does not clear the library to make room. Firefox asks the person, so once is enough. */
export function askToPersist(): void {
  if (!hasAsked) void navigator.storage.persist();
  hasAsked = true;
}

export function keepJournalsBounded(): void {
  effect(() => {
    const room = owner.value?.room;
    if (!room) return;
    const trim = async () => room.trim(journalBudget((await navigator.storage.estimate()).quota));
    // If this fails, the next one does its work.
    const tryTrim = () => void trim().catch(() => {});
    const timer = setInterval(tryTrim, TRIM_MS);
    tryTrim();
    return () => clearInterval(timer);
  });
}
