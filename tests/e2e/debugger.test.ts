import { expect, test } from "vitest";
import { readHex } from "../support/calls.ts";
import { DEMO_ROM } from "../support/demo.ts";
import { button, SLOW, seriousFindings } from "../support/page.ts";
import { setUp } from "../support/site.ts";

test("a person asks who took a life, and steps both ways where the agent sees it too", async () => {
  const { page, call } = await setUp();
  const table = (name) => page.getByRole("table", { name });
  await call("loadMedia", { path: DEMO_ROM });
  await call("script", { code: 'step(30); press("start"); until(() => read(0x17) === 2, 9000); step(50);' });
  await page.getByRole("tab", { name: "Memory" }).click();
  await page.locator(".hex td button").nth(0x17).click();
  await button(page, "Who wrote this?").click();
  await page.getByText(/"dec lives" at \S+ wrote 2/).waitFor();
  await button(page, /^demo\.s:\d+ /)
    .first()
    .waitFor();
  const after = await call("cpu");
  expect(await seriousFindings(page)).toEqual([]);

  await page.keyboard.press("[");
  await expect.poll(async () => (await call("cpu")).next.text, SLOW).toBe("dec lives");
  expect(await readHex(call, "lives")).toBe("03");
  await call("cpu", { op: "step" });
  await table("Code").locator('[aria-current="true"]').getByText(after.next.text).waitFor();
  const time = `Scanline ${after.scanline}, dot ${after.dot} · cycle ${after.cycle.toLocaleString("en")} of the frame`;
  await page.getByText(time).waitFor();

  await page.getByLabel("Breakpoint address").fill("lives");
  await button(page, "Add").click();
  await button(page, "Reverse").click();
  await page.getByText(/wrote 3 to lives/).waitFor();

  await button(page, /^Breakpoint 1 at demo\.s:\d+ · /).click();
  await page.getByText(/^Breakpoint 1: "dec lives" at \S+ wrote 2/).waitFor();
  expect(await call("host")).toMatchObject({ running: false, hit: { breakpoint: 1, value: 2 } });
});
