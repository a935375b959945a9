/** The service worker serves cores from this cache. The page fills it, so that it knows what is there. */
import { cores } from "../../../worker/cores/index.ts";
import { coreUrl } from "../../../worker/cores/libretro/fetch-core.ts";
import { coresUrl } from "../../link/address.ts";
import { CORE_CACHE } from "./cache-names.ts";

const filesOf = (core: string) => ["js", "wasm"].map((extension) => coreUrl(coresUrl, core, extension));

export const coreNames = cores.map(({ name }) => name);

async function cachedUrls(): Promise<string[]> {
  return (await (await caches.open(CORE_CACHE)).keys()).map(({ url }) => url);
}

export async function cachedCores(): Promise<string[]> {
  const urls = await cachedUrls();
  return coreNames.filter((core) => filesOf(core).every((url) => urls.includes(url)));
}

export async function cacheCore(core: string): Promise<void> {
  if (!(await cachedCores()).includes(core)) await (await caches.open(CORE_CACHE)).addAll(filesOf(core));
}

/** Replaces the cached cores after an update, so that the consoles which worked offline still do. */
export async function renewCores(): Promise<void> {
  const current = coreNames.flatMap(filesOf);
  for (const url of await cachedUrls()) {
    const core = coreNames.find((name) => url.startsWith(new URL(`${name}.`, coresUrl).href));
    if (!core || current.includes(url)) continue;
    await cacheCore(core);
    await (await caches.open(CORE_CACHE)).delete(url);
  }
}
