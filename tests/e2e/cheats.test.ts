import { expect } from "vitest";
import { readHex } from "../support/calls.ts";
import { DEMO_ROM } from "../support/demo.ts";
import { button, SLOW, seriousFindings } from "../support/page.ts";
import { drop } from "../support/page-files.ts";
import { setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

slowTest("a person makes, imports and switches cheats, and the agent sees them", async () => {
  const { page, call } = await setUp();
  await call("loadMedia", { path: DEMO_ROM });
  await call("frame", { op: "step", frames: 30 });
  const lives = () => readHex(call, "lives");
  await page.getByRole("tab", { name: "Cheats" }).click();
  await page.getByText("SXIOPO").waitFor();

  await page.getByLabel("Address to change").fill("lives");
  await page.getByLabel("Value to put there").fill("9");
  await button(page, "Make").click();
  await button(page, "Use 0017:09").click();
  await expect.poll(lives, SLOW).toBe("09");

  await page.getByLabel("Cheat code").fill("ZEXPYGLA");
  await button(page, "Apply").click();
  await page.getByText(/No effect.*not the compare byte 0x03/).waitFor();

  const cht = 'cheat0_desc = "<b>Five</b> lives"\r\ncheat0_code = "0017:05"\r\ncheat1_code = "?"\r\n';
  await drop(page, { "demo.cht": Buffer.from(cht) });
  await page.getByText(/Imported 1 cheat.*Line 3/).waitFor();
  await page.getByRole("checkbox", { name: "<b>Five</b> lives" }).click();
  await expect.poll(lives, SLOW).toBe("05");
  await page.getByText("0x0017 = 0x05").waitFor();
  expect(await seriousFindings(page)).toEqual([]);

  await button(page, "Remove all").click();
  await page.getByText("No cheats yet").waitFor();
  expect((await call("cheats")).count).toBe(0);

  await button(page, "Undo").click();
  await page.getByText("Undone.").waitFor();
  await page.getByRole("checkbox", { name: "<b>Five</b> lives", checked: true }).waitFor();
  expect((await call("cheats")).count).toBe(3);
});
