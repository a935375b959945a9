import { effect, signal } from "@preact/signals";
import { siteUrl } from "../../link/address.ts";
import { focused, machines } from "../../tab/focus.ts";
import { tab } from "../../tab/tab.ts";
import { buildOf, thisBuild } from "../../tab/this-build.ts";
import { PACK_CACHE } from "./cache-names.ts";
import { cacheCore, renewCores } from "./core-cache.ts";

const CHECK_MS = 60 * 60_000;
/** An update that is found this soon after the page opens is applied without asking. */
const JUST_OPENED_MS = 4000;

/** The update that is waiting, if any. `changesGame` is true when a playtest build comes with another ROM. */
export const update = signal<{ changesGame: boolean; apply(): Promise<void> } | undefined>(undefined);

/** The relay's hidden browser and `npm run dev` must always run the current page, and never a cached one. */
export const canGoOffline =
  "serviceWorker" in navigator &&
  !import.meta.env.DEV &&
  !new URLSearchParams(location.search).has("headless");

/** The service worker that waits has stored its page in the newest of this address's caches. */
async function bringsAnotherRom(): Promise<boolean> {
  if (!thisBuild) return false;
  const cacheName = (await caches.keys()).findLast((name) => name.startsWith(`${PACK_CACHE} ${siteUrl} `));
  const page = await (await caches.match(siteUrl, { cacheName }))?.text();
  return buildOf(new DOMParser().parseFromString(page ?? "", "text/html"))?.sha1 !== thisBuild.sha1;
}

async function register(): Promise<void> {
  const { Workbox } = await import("workbox-window");
  const workbox = new Workbox("sw.js");
  const apply = async () => {
    // Play is committed only twice a second, and parking commits the rest.
    await Promise.all(machines.value.map((machine) => machine.park()));
    // Another tab may have let the update in already.
    if (!(await navigator.serviceWorker.getRegistration())?.waiting) return location.reload();
    workbox.addEventListener("controlling", () => location.reload());
    workbox.messageSkipWaiting();
  };
  workbox.addEventListener("waiting", async () => {
    update.value = { changesGame: await bringsAnotherRom(), apply };
    const isIdle =
      tab.value.kind === "owner" &&
      !machines.value.some((machine) => machine.isRunning || machine.agentCalls.value > 0);
    if (isIdle && performance.now() < JUST_OPENED_MS && !navigator.userActivation.hasBeenActive)
      await apply();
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
    const machine = focused.value;
    if (!thisBuild && machine?.worker.value) cacheCore(machine.run.core).catch(() => {});
  });
}
