import { signal } from "@preact/signals";
import { TAB_SOCKET_PATH } from "../../worker/base/protocol/wire.ts";

const STORED = "romtab.relay";
const SCHEME = /^\w+:\/\//;

/** Where this page's files are, with a final slash. */
export const siteUrl = new URL(".", location.href);

// The relay has put the token in a cookie by now, and the address bar would show it to anyone who sees the screen.
const opened = new URL(location.href);
if (opened.searchParams.has("token")) {
  opened.searchParams.delete("token");
  history.replaceState(null, "", opened);
}

/** The query keeps one build's cores apart from another's in caches. */
export const coresUrl = new URL(`cores/?${import.meta.env.CORES_BUILD}`, siteUrl).href;

/** The relay's address. It is the page's own, unless a copy on a static host has been pointed at a relay. */
export const relayUrl = signal(new URL(localStorage.getItem(STORED) ?? siteUrl));

export function parseRelayAddress(text: string): URL {
  const address = text.trim() || siteUrl.href;
  const url = URL.parse(SCHEME.test(address) ? address : `http://${address}`);
  if (!url?.protocol.startsWith("http"))
    throw new Error(`"${text}" is not an address such as http://127.0.0.1:7331.`);
  url.pathname = url.pathname.replace(/(\/mcp|\/index\.html)?\/*$/, "/");
  return url;
}

/** Whether the typed text is another spelling of a relay's address. Text with no scheme may mean HTTP or HTTPS. */
export function namesRelay(typed: string, relay: string): boolean {
  const known = parseRelayAddress(relay);
  const text = typed.trim();
  const asked = parseRelayAddress(SCHEME.test(text) ? text : `${known.protocol}//${text}`);
  const [first, second] = [asked, known].map(({ protocol, hostname, port, pathname }) =>
    [
      protocol,
      hostname.replace(/\.$/, "").replace(/^(localhost|\[::1\])$/, "127.0.0.1"),
      port,
      pathname,
    ].join(" "),
  );
  return first === second && (asked.search === "" || asked.search === known.search);
}

export function pointAtRelay(text: string): void {
  relayUrl.value = parseRelayAddress(text);
  localStorage.setItem(STORED, relayUrl.value.href);
}

export function socketUrl(relay: URL, path: string = TAB_SOCKET_PATH): URL {
  return new URL(`.${path}${relay.search}`, relay.href.replace(/^http/, "ws"));
}
