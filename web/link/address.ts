import { signal } from "@preact/signals";
import { TAB_SOCKET_PATH } from "../../worker/protocol/wire.ts";

const STORED = "romtab.relay";

/** Where this page's files are, with a final slash. */
export const siteUrl = new URL(".", location.href);

/** The page's own address, unless a copy on a static host has been pointed at a relay. */
export const relayUrl = signal(new URL(localStorage.getItem(STORED) ?? siteUrl));

export function pointAtRelay(text: string): void {
  const url =
    text.trim() === "" ? siteUrl : new URL(/^\w+:\/\//.test(text.trim()) ? text : `http://${text.trim()}`);
  url.pathname = url.pathname.replace(/(\/mcp)?\/?$/, "/");
  localStorage.setItem(STORED, url.href);
  relayUrl.value = url;
}

export function socketUrl(relay: URL, path: string = TAB_SOCKET_PATH): URL {
  return new URL(`.${path}${relay.search}`, relay.href.replace(/^http/, "ws"));
}
