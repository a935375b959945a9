import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { expect } from "vitest";
import { DEMO_ROM } from "../support/demo.ts";
import { button, SLOW, seriousFindings, toast } from "../support/page.ts";
import { setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

slowTest(
  "a person follows a reference, edits and hooks an instruction, and downloads the source",
  async () => {
    const { page, call } = await setUp({ viewport: { width: 1360, height: 1300 } });
    await call("loadMedia", { path: DEMO_ROM });
    const steps = [{ frames: 60 }, { buttons: ["start"], frames: 2 }, { frames: 200 }];
    await call("input", { op: "sequence", steps });
    await page.getByRole("tab", { name: "Code" }).click();
    const listing = page.getByRole("table", { name: "Listing" });
    const chosen = listing.locator('[aria-current="true"]');
    const submit = async (label, text) => {
      await page.getByLabel(label, { exact: true }).fill(text);
      await page.keyboard.press("Enter");
    };
    await submit("Place in the code", "lose_life");
    await chosen.getByText("dec lives").waitFor(SLOW);

    await page.getByText("What leads here").click();
    await page.getByRole("table", { name: "References" }).getByRole("button").first().click();
    await chosen.getByText("jsr lose_life").waitFor();
    await button(chosen, "→ lose_life").click();
    await chosen.getByText("dec lives").waitFor();
    await button(page, "Back").click();
    await chosen.getByText("jsr lose_life").waitFor();
    await button(chosen, "→ lose_life").click();
    await chosen.getByText("dec lives").waitFor();

    await submit("Instruction", "inc lifes");
    await toast(page, 'Did you mean "lives"').waitFor();
    await submit("Instruction", "inc lives");
    await chosen.getByText("inc lives").waitFor();
    expect((await call("romPatch", { op: "read", address: "lose_life", length: 1 })).hex).toBe("e6");
    await button(toast(page, "Changed"), "Undo").click();
    await chosen.getByText("dec lives").waitFor();

    await page.getByLabel("Comment").fill("<b>One fewer</b>");
    await button(page, "Comment").click();
    await chosen.getByText("; <b>One fewer</b>").waitFor();
    await page.getByText("Run new code before this line").click();
    await page.getByLabel("New code").fill("inc $07ff");
    await button(page, "Hook").click();
    await chosen.getByText(/^jmp/).waitFor();

    for (const title of ["This routine", "Call graph", "What play has run and read"])
      await page.getByText(title, { exact: true }).click();
    await page.getByRole("img", { name: /routines that call/ }).waitFor();
    await page
      .getByText(/% code, /)
      .first()
      .waitFor();
    expect(await seriousFindings(page)).toEqual([]);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      button(page, "Download the source").click(),
    ]);
    const files = unzipSync(readFileSync(await download.path()));
    expect(Object.values(files).some((bytes) => Buffer.from(bytes).includes("<b>One fewer</b>"))).toBe(true);
  },
  180_000,
);
