/** What the tab's and a guest's sockets to a relay have in common. */
import { KEEP_ALIVE } from "../../worker/base/protocol/wire.ts";
import { isWebKit } from "../ui/browser.ts";

const RETRY_MS = 500;
/** With no relay at all, as on a static host, trying often would only cost battery. */
const SLOWEST_RETRY_MS = 2500;
const QUICK_RETRIES = 40;
/** After this many checks the socket is tried anyway, because a proxy may pass sockets and block the check. */
const MAX_CHECKS = 100;
const CHECK_MS = 5000;
/** Cloudflare and nginx close a socket that has been silent for 100 and 60 seconds. */
const KEEP_ALIVE_MS = 45_000;

export const isLoopback = ({ hostname }: URL) => /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/.test(hostname);

/** Why this browser will not let the page open a socket, if it will not. */
export function whyBlocked(socket: URL): string | undefined {
  if (location.protocol !== "https:" || socket.protocol !== "ws:") return undefined;
  if (!isLoopback(socket))
    return `Browsers do not let an HTTPS page reach ${socket.host} without HTTPS. Put that relay behind HTTPS, or open its own page.`;
  return isWebKit
    ? `Safari does not let an HTTPS page reach a relay on this machine. Use Chrome or Firefox, or open the relay's own page, http://${socket.host}.`
    : undefined;
}

/**
 * Waits until the relay answers over HTTP. A socket must not be used to find out, because Firefox delays each new
 * socket for longer after a failed one, up to a minute.
 */
export async function untilRelayAnswers(socket: URL, signal?: AbortSignal): Promise<void> {
  const url = socket.href.replace(/^ws/, "http");
  for (let checks = 0; checks < MAX_CHECKS; checks++) {
    await new Promise((done) => setTimeout(done, checks < QUICK_RETRIES ? RETRY_MS : SLOWEST_RETRY_MS));
    if (signal?.aborted) return;
    const answer = await fetch(url, { signal: AbortSignal.timeout(CHECK_MS) }).catch(() => undefined);
    if (answer?.status === 204) return;
  }
}

/** Keeps a shared room's socket open. The relay answers these messages without waking the room. */
export function keepAlive(socket: WebSocket): void {
  const timer = setInterval(
    () => socket.readyState === WebSocket.OPEN && socket.send(KEEP_ALIVE),
    KEEP_ALIVE_MS,
  );
  socket.addEventListener("close", () => clearInterval(timer));
}
