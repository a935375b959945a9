import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { colourAt } from "./probe.ts";

export const SLOW = { timeout: 30_000 };

export const toast = (page, text) => page.locator(".toast", { hasText: text });
export const entries = (page, name) => page.getByRole("list", { name, exact: true }).getByRole("listitem");
export const alertSaying = (page, text) => page.getByRole("alert").getByText(text);
export const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });

export async function frameShown(page) {
  return Number((await page.locator(".frame-counter").textContent()).replace(/\D/g, ""));
}

/** The colour at that share of the way along the screen's diagonal. */
export async function colourOnScreen(page, share) {
  const picture = decodePng(await page.locator(".screen canvas").screenshot());
  return colourAt(picture, Math.round(picture.width * share), Math.round(picture.height * share));
}

export async function playsPast(page, frame) {
  await page.waitForFunction(
    (least) => Number(document.querySelector(".frame-counter")?.textContent.replace(/\D/g, "")) > least,
    frame,
  );
}

export async function playDemo(page, frames) {
  await button(page, /Play the demo/).click();
  await playsPast(page, frames);
}

export async function saveSlot(page) {
  await page.keyboard.press("F2");
  await page.getByText("Saved slot 1.").waitFor();
}

export async function pause(page) {
  await button(page, "Pause").click();
  await button(page.locator(".toolbar"), "Play").waitFor();
  return frameShown(page);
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
