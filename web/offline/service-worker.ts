import { effect, signal } from "@preact/signals";
import { focused, slots } from "../play/focus.ts";
import { thisBuild } from "../playtest-build/this-build.ts";
import { tab } from "../tab/tab.ts";
import { cacheCore, renewCores } from "./core-cache.ts";

const CHECK_MS = 60 * 60_000;
/** An update that is found this soon after opening interrupts nothing. */
const JUST_OPENED_MS = 4000;

/** Set while an update waits. */
export const applyUpdate = signal<(() => void) | undefined>(undefined);

/** The relay's hidden browser must always run the relay's own version of the page. */
export const canGoOffline =
  "serviceWorker" in navigator && !new URLSearchParams(location.search).has("headless");

async function register(): Promise<void> {
  const { Workbox } = await import("workbox-window");
  const workbox = new Workbox("sw.js");
  workbox.addEventListener("waiting", () => {
    applyUpdate.value = () => {
      workbox.addEventListener("controlling", () => location.reload());
      workbox.messageSkipWaiting();
    };
    const isIdle =
      tab.value.kind === "owner" && !slots.value.some((slot) => slot.isRunning || slot.agentCalls.value > 0);
    if (isIdle && performance.now() < JUST_OPENED_MS && !navigator.userActivation.hasBeenActive)
      applyUpdate.value();
  });
  await workbox.register();
  setInterval(() => workbox.update().catch(() => {}), CHECK_MS);
  // A playtest build's own service worker holds its one core.
  if (!thisBuild) await renewCores();
}

/** Each step may fail for want of a network, and is tried again at the next visit. */
export function goOffline(): void {
  if (!canGoOffline) return;
  register().catch(() => {});
  effect(() => {
    const slot = focused.value;
    if (!thisBuild && slot?.worker.value) cacheCore(slot.run.core).catch(() => {});
  });
}
