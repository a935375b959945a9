/** What the page does and says when the browser could clear the library, or has no room for it. */
import { expect } from "vitest";
import { folderUntilStop } from "../support/cleanup.ts";
import { button, entries, pause, playsPast, SLOW } from "../support/page.ts";
import { downloaded, drop, playRom } from "../support/page-files.ts";
import { openProfile } from "../support/relay.ts";
import { probePath, probeRom } from "../support/roms.ts";
import { hasSaves, PAD, saveInGame, savingRom } from "../support/saving.ts";
import { pageAlone, setUp, staticHost } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

const CHROME_ON_IOS =
  "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) CriOS/126.0.6478.54 Mobile/15E148 Safari/604.1";

slowTest("persistent storage is asked for when an agent stores the first game", async () => {
  const { page, call } = await setUp();
  await page.evaluate(() => {
    const persist = navigator.storage.persist.bind(navigator.storage);
    window.asked = 0;
    navigator.storage.persist = () => ++window.asked && persist();
  });
  await button(page, "Library").click();
  await call("library");
  expect(await page.evaluate(() => window.asked)).toBe(0);
  await call("library", { op: "add", path: probePath("nes") });
  await call("library", { op: "add", path: probePath("gb") });
  await expect.poll(() => entries(page, "Games").count(), SLOW).toBe(2);
  expect(await page.evaluate(() => window.asked)).toBe(1);
  expect(await page.getByText(/seven days/).count()).toBe(0);
});

slowTest(
  "a browser on iOS is warned of the seven days and offered a backup, unless the page is installed",
  async () => {
    const page = await pageAlone({ userAgent: CHROME_ON_IOS });
    const warning = page.getByRole("status").getByText(/seven days/);
    await button(page, "Library").click();
    await page.getByText(/seven days.*Keep a backup/).waitFor();
    expect(await warning.count()).toBe(0);
    await drop(page, { "a.nes": probeRom("nes"), "b.gb": probeRom("gb") });
    await warning.waitFor();
    expect((await downloaded(page, () => button(page, "Save a backup").click())).name).toMatch(
      /^romtab .*\.zip$/,
    );
    await warning.waitFor({ state: "detached" });

    await page.addInitScript(() => {
      localStorage.clear();
      Object.assign(navigator, { standalone: true });
    });
    await page.reload();
    await button(page, "Library").click();
    await page.getByText(/used of/).waitFor();
    expect(await page.getByText(/seven days/).count()).toBe(0);
  },
);

slowTest("the person's old runs are removed only when they say so, after the offer of a backup", async () => {
  const page = await pageAlone();
  await playRom(page, "game.nes", savingRom(), 10);
  await saveInGame(page, "ArrowUp");
  await button(page, "Library").click();
  await button(page, "Start game from power-on").click();
  await page.getByText("Started from power-on.").waitFor();
  await playsPast(page, 10);
  await pause(page);
  // Runs get a share of the quota that the browser reports.
  await page.addInitScript(() => (navigator.storage.estimate = async () => ({ usage: 0, quota: 1000 })));
  await page.reload();
  await page.getByText(/by 1 old run of yours/).waitFor();
  await button(page, "Review").click();
  await button(entries(page, "Runs"), "Open").waitFor();
  await downloaded(page, () => button(page, "Back up").click());
  await button(page, "Remove them all").click();
  await page.getByText("Recorded play fits its share").waitFor();
  await hasSaves(page, { game: PAD.ArrowUp });
  await button(page, "Undo").click();
  await button(entries(page, "Runs"), "Open").waitFor();
});

slowTest("with storage full, a game can still be removed", async () => {
  const host = await staticHost();
  const profile = folderUntilStop();
  const roomy = await openProfile(host.url, { profile, serviceWorkers: "block" });
  await drop(roomy, { "game.nes": savingRom(), "other.gb": probeRom("gb") });
  await button(roomy, "Play game").click();
  await playsPast(roomy, 10);
  await pause(roomy);
  await roomy.context().close();

  // Chromium remembers how much space it found, so the quota must shrink before the first write.
  const page = await openProfile(`${host.url}icon.svg`, { profile, serviceWorkers: "block" });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: host.origin, quotaSize: 1 });
  await page.goto(host.url);
  await button(page, "Library").click();
  await button(page, "Delete game").click();
  await page.getByRole("dialog").getByText("Storage is too full").waitFor();
  await button(page, "Delete for good").click();
  await page.getByText("Deleted game for good").waitFor();
  await expect.poll(() => entries(page, "Games").count(), SLOW).toBe(1);
});
