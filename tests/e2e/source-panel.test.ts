import { expect } from "vitest";
import { buildProgram, lineOf } from "../source/program.ts";
import { button, SLOW, seriousFindings } from "../support/page.ts";
import { project } from "../support/projects.ts";
import { setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

slowTest(
  "a person stops at a line from the gutter, reads and changes variables, and steps both ways",
  async () => {
    const { page, call } = await setUp({ viewport: { width: 1360, height: 1000 } });
    const game = project((await buildProgram("nes")).files);
    await call("loadMedia", { path: game.at("build/game.nes") });
    await page.getByRole("tab", { name: "Source" }).click();
    await page.getByLabel("Source file").selectOption("list.c");
    const number = page.locator(".cm-lineNumbers").getByText(String(lineOf("sum-add").line), { exact: true });
    await number.click();
    await page.locator(".cm-gutterElement.breakpoint").waitFor();
    await button(page, "Play on").click();
    const current = page.locator(".cm-line.current");
    await current.getByText("@sum-add").waitFor();

    const locals = page.getByRole("list", { name: "Locals" });
    await button(locals, "p").click();
    await button(locals, "7").click();
    await page.getByLabel("New value of p->value").fill("50");
    await page.keyboard.press("Enter");
    await button(locals, "50").waitFor();
    await page.keyboard.press("o");
    await current.getByText("@sum-next").waitFor();
    expect((await call("memory", { op: "evaluate", expressions: ["total"] })).values).toEqual([50]);
    const comment = await current.getByText("@sum-next").boundingBox();
    await page.mouse.move(comment.x - 28, comment.y + 6);
    await page
      .locator(".cm-tooltip")
      .getByText(/^p->next = 0x/)
      .waitFor();
    await page.getByText("Globals").click();
    await button(page.getByRole("list", { name: "Globals" }), "hero").click();
    await page.getByRole("list", { name: "hero" }).getByText("ANGRY").waitFor();
    expect(await seriousFindings(page)).toEqual([]);

    await button(page.getByRole("list", { name: "Call stack" }), /^play/).click();
    await page.locator(".cm-line.caller").getByText("@call-sum").waitFor();
    await button(page, "Back").click();
    await current.getByText("@sum-add").waitFor();
    await number.click();
    await expect.poll(async () => (await call("breakpoint")).breakpoints, SLOW).toEqual([]);
  },
);
