/** Opens the page, from a relay or from a static host. */
import { once } from "node:events";
import { join } from "node:path";
import { serve } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { onStop } from "./cleanup.ts";
import { connectAgent, launchBrowser, openPage, startRelay } from "./relay.ts";
import { ROOT } from "./roms.ts";

export const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };

export async function setUp(context = {}, flags = []) {
  const relay = await startRelay(flags);
  const browser = await launchBrowser();
  const page = await openPage(browser, relay.url, { serviceWorkers: "block", ...context });
  return { relay, browser, page, ...(await connectAgent(relay.url)) };
}

/** A page with no relay. */
export async function pageAlone(context = {}) {
  return openPage(await launchBrowser(), (await staticHost()).url, { serviceWorkers: "block", ...context });
}

/** A page on a static host that its service worker has stored. `goOffline` stops the host and reloads the page. */
export async function installedPage(root) {
  const host = await staticHost(root);
  const page = await openPage(await launchBrowser(), host.url);
  await isInstalled(page);
  const goOffline = async () => {
    host.stop();
    await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
    await page.reload();
  };
  return { host, page, goOffline };
}

/** Serves a folder under a path, as GitHub Pages would. */
export async function staticHost(root = join(ROOT, "dist/web"), base = "/some/path") {
  const app = new Hono().get(
    `${base}/*`,
    serveStatic({ root, rewriteRequestPath: (path) => path.slice(base.length) }),
  );
  const server = serve({ fetch: app.fetch, port: 0, hostname: "127.0.0.1" });
  await once(server, "listening");
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  onStop(stop);
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, url: `${origin}${base}/`, stop };
}

export async function isInstalled(page) {
  await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
}
