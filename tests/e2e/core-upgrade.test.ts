/** What the page says of a run that was played on another version of its core. */
import { expect } from "vitest";
import { button, frameShown, pause, playsPast, SLOW } from "../support/page.ts";
import { playRom } from "../support/page-files.ts";
import { batteryOnStage, PAD, saveInGame, savingRom } from "../support/saving.ts";
import { pageAlone } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

/** Makes the stored run one from an older core, on which RAM was different at frame 240. */
function backdate(page) {
  return page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("romtab"));
    const records = database.transaction("records", "readwrite").objectStore("records");
    const [run] = await done(records.getAll(IDBKeyRange.bound(["run"], ["run", []])));
    await done(records.put({ ...run, coreVersion: "4.0.0" }, ["run", run.id]));
    const key = ["thumbnail", run.id, 0, 240];
    const thumbnail = await done(records.get(key));
    await done(records.put({ ...thumbnail, ram: `${thumbnail.ram}0` }, key));
    database.close();
  });
}

slowTest("a run that replays differently says so, and the person goes on from their save", async () => {
  const page = await pageAlone();
  await playRom(page, "game.nes", savingRom(), 250);
  await saveInGame(page, "ArrowUp");
  await pause(page);
  await backdate(page);
  await page.reload();

  const notice = page.locator(".notice", { hasText: "played on FCEUmm 4.0.0" });
  expect(await notice.textContent(SLOW)).toMatch(/RAM differs at frame 240.*opened at frame 120/);
  expect(await frameShown(page)).toBe(120);
  await button(notice, "Start from my save").click();
  await notice.waitFor({ state: "detached" });
  await playsPast(page, 10);
  expect(await batteryOnStage(page)).toBe(PAD.ArrowUp);
});
