import { signal } from "@preact/signals";
import { TAB_SOCKET_PATH } from "../../worker/protocol/wire.ts";

const STORED = "romtab.relay";

/** Where this page's files are, with a final slash. */
export const siteUrl = new URL(".", location.href);

/** The query keeps one build's cores apart from another's in caches. */
export const coresUrl = new URL(`cores/?v=${import.meta.env.CORES_BUILD}`, siteUrl).href;

/** The page's own address, unless a copy on a static host has been pointed at a relay. */
export const relayUrl = signal(new URL(localStorage.getItem(STORED) ?? siteUrl));

export function parseRelayAddress(text: string): URL {
  const address = text.trim() || siteUrl.href;
  const url = URL.parse(/^\w+:\/\//.test(address) ? address : `http://${address}`);
  if (!url?.protocol.startsWith("http"))
    throw new Error(`"${text}" is not an address such as http://127.0.0.1:7331.`);
  url.pathname = url.pathname.replace(/(\/mcp)?\/?$/, "/");
  return url;
}

export function pointAtRelay(text: string): void {
  relayUrl.value = parseRelayAddress(text);
  localStorage.setItem(STORED, relayUrl.value.href);
}

export function socketUrl(relay: URL, path: string = TAB_SOCKET_PATH): URL {
  return new URL(`.${path}${relay.search}`, relay.href.replace(/^http/, "ws"));
}
