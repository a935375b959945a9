import { expect } from "vitest";
import { DEMO_ROM } from "../support/demo.ts";
import { button, SLOW, seriousFindings } from "../support/page.ts";
import { downloaded } from "../support/page-files.ts";
import { setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

slowTest("a person reads the flame graph, goes to a frame that overran, and takes the file", async () => {
  const { page, call } = await setUp();
  const bar = (name) => page.locator(".flame-graph").getByRole("button", { name: new RegExp(`^${name}:`) });
  const widthOf = async (name) => (await bar(name).first().boundingBox()).width;
  await call("loadMedia", { path: DEMO_ROM });
  await call("script", { code: 'step(100); press("start"); step(300);' });
  const { overruns, idlePercent } = await call("watch", { op: "profile" });
  await page.getByRole("tab", { name: "Profile" }).click();
  await button(page, "Profile").click();
  await page.getByText(`were ${idlePercent}% idle`).waitFor();
  expect(await seriousFindings(page)).toEqual([]);

  await bar("draw_sprites").first().hover();
  await page
    .locator(".flame-detail")
    .getByText(/^demo\.s:\d+|^sprites\.inc:\d+/)
    .waitFor();
  expect(await widthOf("draw_sprites")).toBeLessThan(await widthOf("All work"));
  await bar("draw_sprites").first().click();
  await expect.poll(() => widthOf("draw_sprites")).toBe(await widthOf("All work"));
  await page.keyboard.press("ArrowDown");
  await page
    .locator(".flame-detail b")
    .getByText(/^draw_(figure|sprite)$/)
    .waitFor();
  await page.keyboard.press("Escape");
  await bar("nmi").waitFor();

  const strip = page.getByRole("slider", { name: /busy share/ });
  await strip.focus();
  for (const key of ["End", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  const late = overruns.at(-1).frame + overruns.at(-1).frames - 1;
  await expect.poll(async () => (await call("host")).frame, SLOW).toBe(late);
  await button(page, `Show only frame ${late}`).click();
  await bar(`Work in frame ${late}`).waitFor();
  await button(page, "Show all the frames").click();
  await strip.click();
  await expect.poll(async () => Math.abs((await call("host")).frame - 200), SLOW).toBeLessThan(8);

  const file = await downloaded(page, () => button(page, "For speedscope").click());
  expect(file.name).toMatch(/\.speedscope\.json$/);
  expect(JSON.parse(file.buffer).shared.frames.map(({ name }) => name)).toContain("draw_sprites");
});
