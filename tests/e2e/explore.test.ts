import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { buildDemo, DEMO_ROM, demoLabels } from "../support/demo.ts";
import { plantInCore } from "../support/faulty-roms.ts";
import { button, frameShown, pause, playDemo, SLOW, seriousFindings } from "../support/page.ts";
import { runCommand } from "../support/relay.ts";
import { probePath } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { installedPage, setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

/** The demo's `mode` is 1 in play. */
const STAYS_ON_TITLE = "u8[0x16] != 1";
const [INES_HEADER, PRG_BANK, JAM] = [16, 0x4000, 0x02];
const JAMMED = "read_pad";

slowTest("offline, the panel explores until it is stopped, and a finding leads to its frame", async () => {
  const { page, goOffline } = await installedPage();
  await goOffline();
  await playDemo(page, 20);
  const start = await pause(page);
  await page.getByRole("tab", { name: "Explore" }).click();
  await page.getByLabel(/Must always hold/).fill("lifes > 0");
  await button(page, "Explore").click();
  await page.getByText(/Unknown name "lifes"/).waitFor();

  await page.getByLabel(/Must always hold/).fill(`${STAYS_ON_TITLE}\n`);
  await button(page, "Explore").click();
  await page.waitForFunction(() => document.querySelector(".explore progress")?.value > 1000);
  await button(page, "Stop").click();
  await page.getByText(/^1 finding .* It was stopped\./).waitFor();
  expect(await frameShown(page)).toBe(start);
  const sheet = page.getByAltText(/The screens found/);
  await sheet.scrollIntoViewIfNeeded();
  await expect.poll(() => sheet.evaluate((image) => image.naturalWidth), SLOW).toBeGreaterThan(256);
  expect(await seriousFindings(page)).toEqual([]);

  const findings = page.getByRole("table", { name: "Findings" });
  const frame = Number(await findings.locator("td.mono").textContent());
  expect(frame).toBeGreaterThan(start);
  await button(findings, "invariant-1").click();
  await expect.poll(() => frameShown(page), SLOW).toBe(frame);
});

slowTest("romtab explore exits 1 on a finding, and its regression file fails", async () => {
  const [rom, out] = [DEMO_ROM, scratchFolder()];
  const command = runCommand(["explore", rom, "--frames=960", "--invariant", STAYS_ON_TITLE, "--out", out]);
  expect(await command.exited, command.output).toBe(1);
  expect(command.output).toMatch(/invariant-1 at frame \d+: "u8\[0x16\] != 1" is false/);
  expect(readdirSync(out).sort()).toEqual([
    "invariant-1.playtest.json",
    "invariant-1.romtab-run",
    "screens.png",
  ]);

  const check = runCommand(["test", out]);
  const clean = runCommand(["explore", rom, "--frames=120"]);
  expect(await check.exited).toBe(1);
  expect(check.output).toContain(STAYS_ON_TITLE);
  expect(await clean.exited).toBe(0);
});

slowTest("a crash's last instructions are listed by name, in the panel and by the command", async () => {
  const folder = buildDemo(0);
  const [rom, { [JAMMED]: address }] = [join(folder, "demo.nes"), demoLabels(folder)];
  const bytes = readFileSync(rom);
  bytes[INES_HEADER + (address % (bytes[4] * PRG_BANK))] = JAM;
  writeFileSync(rom, bytes);
  const listing = new RegExp(`${JAMMED} +jam`);
  const command = runCommand(["explore", rom, "--frames=120", "--workers=1"]);

  const { page, call } = await setUp();
  await call("loadMedia", { path: rom });
  await page.getByRole("tab", { name: "Explore" }).click();
  await page.getByLabel("Frames", { exact: true }).fill("120");
  await button(page, "Explore").click();
  expect(await page.locator(".last-instructions pre").textContent()).toMatch(listing);
  expect(await command.exited, command.output).toBe(1);
  expect(command.output).toMatch(listing);
});

slowTest(
  "a core that never returns is a crash, marked at the frame before",
  { timeout: 120_000 },
  async () => {
    const { page, call } = await setUp();
    const endlessLoop = [0x03, 0x40, 0x0c, 0, 0x0b, 1, 1];
    await plantInCore(page, endlessLoop);
    await call("loadMedia", { path: probePath("nes") });
    const { findings, stopped } = await call("explore", { frames: 120, workers: 1 });
    expect([stopped, findings]).toMatchObject([
      "coreHung",
      [{ kind: "crash", detail: expect.stringMatching(/hung/) }],
    ]);
    expect((await call("timeline", { op: "seek", mark: findings[0].mark })).frame).toBe(findings[0].frame);
  },
);
