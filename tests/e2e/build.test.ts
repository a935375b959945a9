import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { sha1Hex } from "../../worker/base/hash.ts";
import { button, frameShown, pause, playsPast, SLOW, seriousFindings } from "../support/page.ts";
import { drop } from "../support/page-files.ts";
import { openProfile, startRelay } from "../support/relay.ts";
import { probeRom } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { staticHost } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

const latestReload = (page) => page.getByRole("list", { name: "Reloads" }).locator("p").first().textContent();

slowTest(
  "the panel writes a starter, shows an error at a save, and keeps its watch when the relay is restarted",
  async () => {
    const folder = join(scratchFolder(), "my game");
    const edit = (from, to) =>
      writeFileSync(join(folder, "main.c"), readFileSync(join(folder, "main.c"), "utf8").replace(from, to));
    const relay = await startRelay(["--build"]);
    const page = await openProfile(relay.url, { serviceWorkers: "block" });
    await drop(page, { "probe.nes": probeRom("nes") });
    await page.getByRole("tab", { name: "Build" }).click();
    await page.getByLabel("The project's path").fill(folder);
    await page.getByLabel("Console").selectOption("nes");
    await button(page, "Write a starter there").click();
    await page.getByRole("table", { name: "Bytes left" }).waitFor();
    await expect.poll(() => latestReload(page), SLOW).toMatch(/at frame 0$/);
    await playsPast(page, 10);
    const frame = await pause(page);

    edit("++ticks;", "++tocks;");
    await expect
      .poll(() => page.getByRole("list", { name: "Diagnostics" }).textContent(), SLOW)
      .toMatch(/main\.c:\d+.*tocks/);
    expect(await seriousFindings(page)).toEqual([]);

    await relay.kill("SIGKILL");
    await page.getByText("The relay is not connected").waitFor();
    edit("++tocks;", "ticks += 2;");
    await startRelay(["--build", "--port", relay.port]);
    await expect.poll(() => latestReload(page), SLOW).toMatch(new RegExp(`at frame ${frame}$`));
    expect(await frameShown(page)).toBe(frame);
    await button(page, "Stop watching").click();
    await page.getByText("Not watching").waitFor();
  },
);

slowTest("with no relay the page follows a picked file while it is played, and after a reload", async () => {
  const page = await openProfile((await staticHost()).url, { serviceWorkers: "block" });
  const write = async (lastByte) => {
    const rom = probeRom("nes").with(-1, lastByte);
    await page.evaluate(
      async (bytes) => {
        const handle = await (await navigator.storage.getDirectory()).getFileHandle("game.nes", {
          create: true,
        });
        const stream = await handle.createWritable();
        await stream.write(new Uint8Array(bytes));
        await stream.close();
        // No program can drive the system's own picker.
        window.showOpenFilePicker = async () => [handle];
      },
      [...rom],
    );
    return `Revision ${sha1Hex(rom).slice(0, 8)}`;
  };
  await write(1);
  await button(page, "Library").click();
  await button(page, "Watch a ROM").click();
  await page.getByRole("tab", { name: "Build" }).click();
  await playsPast(page, 30);
  const second = await write(2);
  await expect.poll(() => latestReload(page), SLOW).toContain(second);
  const replayedTo = Number((await latestReload(page)).split("frame ")[1].replace(",", ""));
  expect(replayedTo).toBeGreaterThan(30);
  await playsPast(page, replayedTo);

  const frame = await pause(page);
  await page.reload();
  const third = await write(3);
  await page.getByRole("tab", { name: "Build" }).click();
  await expect.poll(() => latestReload(page), SLOW).toBe(`${third} at frame ${frame.toLocaleString("en")}`);
  await button(page, "Stop watching").click();
  await page.getByText("Not watching").waitFor();
  await write(4);
  await page.waitForTimeout(600);
  expect(await latestReload(page)).toContain(third);
});
