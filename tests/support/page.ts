/** What a person does on the page, and a static host to find it on. */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { serve } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { connectAgent, launchBrowser, onStop, openPage, startRelay } from "./relay.ts";
import { ROOT } from "./roms.ts";

export const SLOW = { timeout: 30_000 };

export async function setUp(context = {}, flags = []) {
  const relay = await startRelay(flags);
  const browser = await launchBrowser();
  const page = await openPage(browser, relay.url, { serviceWorkers: "block", ...context });
  return { relay, browser, page, ...(await connectAgent(relay.url)) };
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

export const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });

export async function choose(page, name, files) {
  const chooser = page.waitForEvent("filechooser");
  await button(page, name).click();
  await (await chooser).setFiles(files);
}

export async function downloaded(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return {
    name: download.suggestedFilename(),
    mimeType: "application/octet-stream",
    buffer: readFileSync(await download.path()),
  };
}

export async function drop(page, files) {
  await button(page, "Library").waitFor();
  await page.evaluate(
    (named) => {
      const dataTransfer = new DataTransfer();
      for (const [name, bytes] of named) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    Object.entries(files).map(([name, bytes]) => [name, [...bytes]]),
  );
}

export async function frameShown(page) {
  return Number((await page.locator(".frame-counter").textContent()).replace(/\D/g, ""));
}

export async function playsPast(page, frame) {
  await page.waitForFunction(
    (least) => Number(document.querySelector(".frame-counter")?.textContent.replace(/\D/g, "")) > least,
    frame,
  );
}

export async function pause(page) {
  await button(page, "Pause").click();
  await button(page.locator(".toolbar"), "Play").waitFor();
  return frameShown(page);
}

export async function isInstalled(page) {
  await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
}

export async function seriousFindings(page) {
  if (!(await page.evaluate(() => "axe" in window)))
    await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  const violations = await page.evaluate(
    async () => (await globalThis.axe.run({ resultTypes: ["violations"] })).violations,
  );
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}
