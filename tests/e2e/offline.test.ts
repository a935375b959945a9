import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { base64Of } from "../support/calls.ts";
import { button, frameShown, pause, playDemo, playsPast, saveSlot } from "../support/page.ts";
import { drop, playRom } from "../support/page-files.ts";
import { connectAgent, launchBrowser, openPage, startRelay } from "../support/relay.ts";
import { probePath, probeRom, ROOT } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { installedPage, isInstalled } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

test("load once, stop the server, reload, play, save, reload, resume", async () => {
  const { page, goOffline } = await installedPage();
  await goOffline();
  await playDemo(page, 60);
  const stopped = await pause(page);
  await saveSlot(page);
  await page.reload();
  expect(await frameShown(page)).toBe(stopped);
  await page.keyboard.press("F4");
  await page.getByText("Loaded slot 1.").waitFor();
  await button(page, /go on/).click();
  await playsPast(page, stopped);
});

slowTest("a core works offline after its first use, and one that was never used says why not", async () => {
  const { page, goOffline } = await installedPage();
  await playRom(page, "probe.gb", probeRom("gb"), 10);
  await button(page, "Settings").click();
  await page.getByText("1 of 10 cores are stored.").waitFor();
  await goOffline();
  await button(page, /go on/).click();
  await playsPast(page, (await frameShown(page)) + 10);
  await drop(page, { "probe.pce": probeRom("pce") });
  await page.getByText(/core could not be fetched/).waitFor();
});

slowTest("one button stores every core", async () => {
  const { page, goOffline } = await installedPage();
  await button(page, "Settings").click();
  await button(page, "Store them all").click();
  await page.getByText("Every console works offline.").waitFor();
  await goOffline();
  await playRom(page, "probe.pce", probeRom("pce"), 10);
});

slowTest("an update is offered, and waits for the person", async () => {
  const site = scratchFolder();
  cpSync(join(ROOT, "dist/web"), site, { recursive: true });
  const { page } = await installedPage(site);
  await page.reload();
  await playDemo(page, 10);
  appendFileSync(join(site, "sw.js"), "\n// A later build.");
  await page.evaluate(async () => {
    window.isSamePage = true;
    await (await navigator.serviceWorker.getRegistration()).update();
  });
  await page.getByText(/your games wait, paused, where they are/).waitFor();
  const frame = await frameShown(page);
  await playsPast(page, frame + 60);
  expect(await page.evaluate(() => window.isSamePage)).toBe(true);
  await Promise.all([page.waitForEvent("load"), button(page, "Update").click()]);
  await button(page, /go on/).waitFor();
  expect(await frameShown(page)).toBeGreaterThan(frame + 60);
});

slowTest("a copy on a static host can be pointed at a relay, and gets no files", async () => {
  const { host, page } = await installedPage();
  const relay = await startRelay(["--allow-origin", host.origin]);
  await button(page, /Connect an agent/).click();
  await page.getByLabel("The relay's address").fill(`${relay.url}/mcp`);
  await button(page, "Connect").click();
  await page.getByText("This tab is connected").waitFor();
  const { call } = await connectAgent(relay.url);
  expect(await call("loadMedia", { base64: base64Of(probeRom("nes")) })).toMatchObject({
    platform: "nes",
  });
  await expect(call("loadMedia", { path: probePath("nes") })).rejects.toThrow(/origin/);
});

slowTest("the service worker leaves the relay's own pages alone", async () => {
  const relay = await startRelay();
  const page = await openPage(await launchBrowser(), relay.url);
  await isInstalled(page);
  expect(await (await page.goto(`${relay.url}/healthz`)).json()).toMatchObject({ ok: true });
});
