import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { faultingOnStart } from "../support/faulty-roms.ts";
import { playsPast, SLOW } from "../support/page.ts";
import { choose } from "../support/page-files.ts";
import { scratchFolder } from "../support/scratch.ts";
import { setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

slowTest("a person is told when their game would crash a console", async () => {
  const path = join(scratchFolder(), "odd.gen");
  writeFileSync(path, faultingOnStart());
  const { page } = await setUp();
  const notices = page.getByText(/\$007012 .* odd address \$FF1001/);
  await choose(page, /Open a ROM/, path);
  await playsPast(page, 20);
  expect(await notices.count()).toBe(0);
  await page.keyboard.down("Enter");
  await expect.poll(() => notices.count(), SLOW).toBe(1);
});
