/** A relay, a browser and its tab, with a way to kill each and to bring it back. */

import { folderUntilStop } from "../support/cleanup.ts";
import { openProfile, startRelay } from "../support/relay.ts";

/** Runs in the page, so that its Workers can be reached. */
const KEEP_WORKERS = `window.workers = new Set();
window.Worker = class extends Worker {
  constructor(...args) { super(...args); workers.add(this); }
  terminate() { workers.delete(this); super.terminate(); }
};`;

export async function startRig() {
  const profile = folderUntilStop();
  let relay = await startRelay();
  let page;

  async function openBrowser() {
    page = await openProfile("about:blank", { profile, serviceWorkers: "block" });
    await page.context().addInitScript(KEEP_WORKERS);
    await page.goto(relay.url);
  }

  /** Only this browser's own processes. */
  async function killAll(type) {
    const session = await page.context().browser().newBrowserCDPSession();
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    for (const { id } of processInfo.filter((info) => info.type === type)) process.kill(id, "SIGKILL");
  }

  await openBrowser();
  const kills = {
    async relay() {
      await relay.kill("SIGKILL");
      relay = await startRelay(["--port", relay.port]);
    },
    /** A Worker that dies without an error event is missed only by the page's watchdog. */
    async worker(random) {
      await page.waitForFunction(() => globalThis.workers.size > 0);
      await page.evaluate(
        ([choice, isSilent]) => {
          const worker = [...globalThis.workers][choice % globalThis.workers.size];
          worker.terminate();
          if (!isSilent) worker.dispatchEvent(new ErrorEvent("error", { message: "killed" }));
        },
        [random(100), random(10) === 0],
      );
    },
    async tab() {
      const dead = page;
      await Promise.all([dead.waitForEvent("crash"), killAll("renderer")]);
      page = await dead.context().newPage();
      await dead.close();
      await page.goto(relay.url);
    },
    async browser() {
      await Promise.all([page.context().waitForEvent("close"), killAll("browser")]);
      await openBrowser();
    },
  };
  return { url: relay.url, kills };
}
