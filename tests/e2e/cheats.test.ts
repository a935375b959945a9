import { join } from "node:path";
import { afterEach, expect } from "vitest";
import { button, drop, SLOW, seriousFindings, setUp } from "../support/page.ts";
import { stopAll } from "../support/relay.ts";
import { ROOT } from "../support/roms.ts";
import { slowTest } from "../support/tier.ts";

afterEach(stopAll);

slowTest("a person makes, imports and switches cheats, and the agent sees them", async () => {
  const { page, call } = await setUp();
  await call("loadMedia", { path: join(ROOT, "public/demo/demo.nes") });
  await call("frame", { op: "step", frames: 30 });
  const lives = async () => (await call("memory", { op: "read", address: "lives", length: 1 })).hex;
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
