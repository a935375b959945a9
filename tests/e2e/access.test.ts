import { expect } from "vitest";
import { button, playDemo, playsPast, seriousFindings } from "../support/page.ts";
import { PHONE, setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

const DARK_PHONE = { ...PHONE, colorScheme: "dark" };

slowTest.each([{ colorScheme: "light" }, DARK_PHONE])(
  "axe-core finds nothing serious in $colorScheme",
  async (context) => {
    const { page, call } = await setUp(context);
    const findings = [];
    const check = async () => findings.push(...(await seriousFindings(page)));
    await button(page, /Play the demo/).waitFor();
    await check();
    await playDemo(page, 10);
    await call("host", { op: "pause" });
    await call("state", { op: "save", name: "start" });
    await call("playtest", { op: "open", prompt: "Try it" });
    await call("frame", { op: "stepAndShot" });
    for (const tab of await page.getByRole("tablist", { name: "Panel" }).getByRole("tab").all()) {
      await tab.click();
      await page.waitForLoadState("networkidle");
      await check();
    }
    for (const dialog of ["Controls", "Settings", "Ready for agents"]) {
      await button(page, dialog).click();
      await page.getByRole("dialog").waitFor();
      await check();
      await page.keyboard.press("Escape");
    }
    await button(page, "Library").click();
    await page.getByText(/used of/).waitFor();
    await check();
    await button(page, "History of Star Catcher").click();
    await button(page, "Open").waitFor();
    await check();
    await button(page, "Library").click();
    await button(page, "Delete Star Catcher").click();
    await button(page, "Bin").click();
    await button(page, "Bring back").waitFor();
    await check();
    expect(findings).toEqual([]);
  },
);

slowTest("the keyboard alone opens, plays, saves, deletes and brings back a game", async () => {
  const { page } = await setUp();
  const reach = async (target) => {
    await target.waitFor();
    for (let tabs = 0; !(await target.evaluate((element) => element === document.activeElement)); tabs++) {
      expect(tabs).toBeLessThan(100);
      await page.keyboard.press("Tab");
    }
  };
  const use = (name) => reach(button(page, name)).then(() => page.keyboard.press("Enter"));
  await use(/Play the demo/);
  await playsPast(page, 10);
  await page.keyboard.press("?");
  await page.getByRole("dialog").getByText("Rewind, while held").waitFor();
  await page.keyboard.press("Escape");
  await reach(page.getByRole("tab", { name: "Feed" }));
  await page.keyboard.press("ArrowRight");
  await use("Save to slot 3");
  await button(page, "Load slot 3").waitFor();
  await use("Library");
  await use("Delete Star Catcher");
  await page.getByText("No games yet").waitFor();
  await button(page, "Undo").waitFor();
  await page.keyboard.press("F6");
  await page.keyboard.press("Enter");
  await use("History of Star Catcher");
  await use("Open");
  await button(page, /go on/).waitFor();
});
