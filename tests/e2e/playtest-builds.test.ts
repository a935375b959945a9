/** Packed builds as testers meet them: several on one host, and one after another at one address. */
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { readRunFile } from "../../worker/engine/timeline/files/read-run-file.ts";
import { button, entries, frameShown, pause, playsPast } from "../support/page.ts";
import { downloaded } from "../support/page-files.ts";
import { launchBrowser, openPage, runCommand } from "../support/relay.ts";
import { currentSaves, PAD, saveInGame, savingRom } from "../support/saving.ts";
import { scratchFolder } from "../support/scratch.ts";
import { installedPage, staticHost } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

async function pack(out, bytes) {
  const rom = join(scratchFolder(), "game.nes");
  writeFileSync(rom, bytes);
  expect(await runCommand(["pack", rom, "--out", out, "--title", "Zap"]).exited).toBe(0);
}

/** The same program, with so much else in its spare bank that its content does not tell it for a rebuild. */
function grownRom() {
  const rom = savingRom();
  for (let at = 0x20; at < 0x4000; at++) rom[at] = Math.imul(at * at, 0x9e3779b1) >>> 24;
  return rom;
}

async function twoBuilds(second) {
  const root = scratchFolder();
  await pack(join(root, "a"), savingRom());
  await pack(join(root, "b"), second);
  const { url } = await staticHost(root);
  const page = await openPage(await launchBrowser(), `${url}a/`, { serviceWorkers: "block" });
  const visit = async (name) => {
    await page.goto(`${url}${name}/`);
    await page.locator(".frame-counter").waitFor();
  };
  return { root, page, visit };
}

slowTest(
  "two builds on one host keep their own places and saves, even with one title and one ROM",
  async () => {
    const { page, visit } = await twoBuilds(savingRom());
    await playsPast(page, 10);
    await saveInGame(page, "ArrowRight", "Zap");
    const inFirst = await pause(page);
    await visit("b");
    await playsPast(page, 10);
    expect(await currentSaves(page)).toEqual({ Zap: PAD.ArrowRight });
    await saveInGame(page, "ArrowLeft", "Zap (b)");
    const inSecond = await pause(page);
    await visit("a");
    expect(await frameShown(page)).toBe(inFirst);
    await visit("b");
    expect(await frameShown(page)).toBe(inSecond);
    expect(await currentSaves(page)).toEqual({ Zap: PAD.ArrowRight, "Zap (b)": PAD.ArrowLeft });
  },
);

/** Takes from each game what format 1 lacked. It knew a build by its title, and one machine served them all. */
function forgetAddresses() {
  return new Promise((resolve) => {
    indexedDB.open("romtab").onsuccess = ({ target }) => {
      const transaction = target.result.transaction("records", "readwrite");
      const records = transaction.objectStore("records");
      for (const table of ["machine", "binding"]) records.delete(IDBKeyRange.bound([table], [table, []]));
      records.getAll(IDBKeyRange.bound(["game"], ["game", []])).onsuccess = (event) => {
        for (const { builds, revisions, ...game } of event.target.result) {
          const pathless = revisions.map(({ path, ...revision }) => revision);
          records.put({ ...game, paths: ["Zap.nes"], revisions: pathless }, ["game", game.id]);
        }
      };
      transaction.oncomplete = () => resolve();
    };
  });
}

slowTest(
  "a game that was stored by its title alone carries on, through a build that has changed much",
  async () => {
    const { root, page, visit } = await twoBuilds(savingRom());
    await playsPast(page, 10);
    await saveInGame(page, "ArrowRight", "Zap");
    const stopped = await pause(page);
    await page.evaluate(forgetAddresses);
    await pack(join(root, "a"), grownRom());
    await visit("a");
    await button(page, "Back to where I was").click();
    await page.getByText("You are playing an earlier build.").waitFor();
    expect(await frameShown(page)).toBeGreaterThanOrEqual(stopped);
    await button(page, "History and saves").click();
    await entries(page, "Revisions").first().waitFor();
    expect(await entries(page, "Revisions").count()).toBe(2);
    expect(await currentSaves(page)).toEqual({ Zap: PAD.ArrowRight });
  },
);

slowTest(
  "an update says what will happen, keeps the save, and leaves a way back to the earlier build",
  async () => {
    const out = scratchFolder();
    await pack(out, savingRom());
    const { page } = await installedPage(out);
    await playsPast(page, 10);
    await saveInGame(page, "ArrowUp", "Zap");
    const update = async (promise) => {
      await page.evaluate(
        async () => void (await (await navigator.serviceWorker.getRegistration()).update()),
      );
      await page.getByText(promise).waitFor();
      const frame = await frameShown(page);
      await Promise.all([page.waitForEvent("load"), button(page, "Update").click()]);
      return frame;
    };
    await playsPast(page, 150);
    await pack(out, grownRom());
    const stopped = await update(/starts from power-on with your battery save/);
    await page.getByText("This is a new build").waitFor();
    await playsPast(page, 5);
    await button(page, "Report a bug").click();
    await page.getByLabel("What went wrong?").fill("Nothing");
    const report = await downloaded(page, () => button(page, "Download the report").click());
    expect((await readRunFile({ name: report.name, bytes: report.buffer })).recording.battery[0]).toBe(
      PAD.ArrowUp,
    );

    await button(page, "Back to where I was").click();
    await page.getByText("You are playing an earlier build.").waitFor();
    expect(await frameShown(page)).toBeGreaterThanOrEqual(stopped);
    await button(page, "Play the newest build").click();
    await page.getByText("Going on from where you stopped.").waitFor();

    appendFileSync(join(out, "sw.js"), "\n// A later romtab, with the same game.");
    const frame = await update(/your games wait, paused, where they are/);
    await button(page, /go on/).waitFor();
    expect(await frameShown(page)).toBeGreaterThanOrEqual(frame);
  },
);
