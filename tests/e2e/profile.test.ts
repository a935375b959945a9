import { expect } from "vitest";
import { button, SLOW, seriousFindings } from "../support/page.ts";
import { downloaded } from "../support/page-files.ts";
import { setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";
import { buildTimed } from "../support/timed.ts";

slowTest("a person reads the flame graph, goes to a frame that overran, and takes the file", async () => {
  const { page, call } = await setUp();
  const bar = (name) => page.locator(".flame-graph").getByRole("button", { name: new RegExp(`^${name}:`) });
  const widthOf = async (name) => (await bar(name).first().boundingBox()).width;
  await call("loadMedia", { path: buildTimed().at("timed.nes") });
  await call("frame", { op: "step", frames: 100 });
  await call("memory", { op: "write", address: "is_slow", hex: "01" });
  await call("frame", { op: "step", frames: 300 });
  const screen = async () => (await page.locator("canvas").first().screenshot()).toString("base64");
  await page.getByText("frame 400").first().waitFor();
  await page.waitForTimeout(500);
  const before = await screen();
  const { idlePercent } = await call("watch", { op: "profile" });
  await page.getByRole("tab", { name: "Profile" }).click();
  await button(page, "Profile").click();
  await page.getByText(`were ${idlePercent}% idle. 1 frame overran.`).waitFor();
  await expect.poll(async () => (await screen()) === before, SLOW).toBe(true);
  expect(await seriousFindings(page)).toEqual([]);

  await bar("outer").first().hover();
  await page
    .locator(".flame-detail")
    .getByText(/^timed\.s:\d+/)
    .waitFor();
  expect(await widthOf("outer")).toBeLessThan(await widthOf("All work"));
  await bar("outer").first().click();
  await expect.poll(() => widthOf("outer")).toBe(await widthOf("All work"));
  await bar("outer").focus();
  await page.keyboard.press("ArrowDown");
  await page.locator(".flame-detail b").getByText("delay").waitFor();
  await page.keyboard.press("Escape");
  await bar("nmi").waitFor();

  const strip = page.getByRole("slider", { name: /busy share/ });
  await strip.focus();
  for (const key of ["End", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  const late = 100;
  await expect.poll(async () => (await call("host")).frame, SLOW).toBe(late);
  await button(page, `Show only frame ${late}`).click();
  await bar(`Work in frame ${late}`).waitFor();
  await button(page, "Show all the frames").click();
  await strip.click();
  await expect.poll(async () => Math.abs((await call("host")).frame - 200), SLOW).toBeLessThan(8);

  const file = await downloaded(page, () => button(page, "For speedscope").click());
  expect(file.name).toMatch(/\.speedscope\.json$/);
  expect(JSON.parse(file.buffer).shared.frames.map(({ name }) => name)).toContain("outer");
});
