import { expect } from "vitest";
import { DEMO_ROM } from "../support/demo.ts";
import { button, seriousFindings } from "../support/page.ts";
import { setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

slowTest("a person declares a struct, lays it over memory and watches it", async () => {
  const { page, call } = await setUp();
  await call("loadMedia", { path: DEMO_ROM });
  await call("frame", { op: "step", frames: 30 });
  await call("memory", { op: "write", address: "0x600", hex: "07fe0100" });
  await page.getByRole("tab", { name: "Memory" }).click();

  await page.getByText("C types", { exact: true }).click();
  await page
    .getByLabel("C declarations")
    .fill("enum Kind { GOLD = 1 };\nstruct Coin { u8 x; s8 y; enum Kind kind; };");
  await button(page, "Declare").click();
  await page.getByRole("table", { name: "C types" }).getByText("+1 s8 y").waitFor();

  await page.getByLabel("Variable name").fill("coin");
  await page.getByLabel("Variable address").fill("$600");
  await page.getByLabel("Variable type").selectOption("struct Coin");
  await button(page, "Define").click();
  await page.getByRole("table", { name: "Variables" }).getByText("{x: 7, y: -2, kind: GOLD}").waitFor();

  const watches = page.getByRole("table", { name: "Watches" });
  for (const [expression, shown] of [
    ["coin", "y: -2"],
    ["coin.kind", "$1"],
  ]) {
    await page.getByLabel("An expression to watch").fill(expression);
    await page.keyboard.press("Enter");
    await watches.getByText(shown).waitFor();
  }
  expect(await seriousFindings(page)).toEqual([]);

  await button(page, "Forget struct Coin").click();
  await page.getByText("This build has no struct Coin").waitFor();
  await button(page, "Undo").click();
  await watches.getByText("y: -2").waitFor();
});
