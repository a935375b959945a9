import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { readHex } from "../support/calls.ts";
import { demoRom } from "../support/demo.ts";
import { alertSaying, button, entries, frameShown, pause, playsPast, SLOW } from "../support/page.ts";
import { asFile, choose, downloaded, drop, playRom } from "../support/page-files.ts";
import { probeOf } from "../support/probes.ts";
import { connectAgent, launchBrowser, openPage, startRelay } from "../support/relay.ts";
import { probeRom } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { pageAlone, setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

const text = (words) => new TextEncoder().encode(words);
const cards = (page) => entries(page, "Games");

test("files, archives and folders fill a library that can be searched, and a deleted game comes back", async () => {
  const { page } = await setUp();
  await drop(page, { "notes.txt": text("Not a game.") });
  await alertSaying(page, /notes\.txt/).waitFor();
  await drop(page, {
    "<img src=x onerror=alert(1)>.nes": probeRom("nes"),
    "two.zip": zipSync({ "a.sms": probeRom("sms"), "b.pce": probeRom("pce"), "readme.txt": text("Hello") }),
  });
  await expect.poll(() => cards(page).count(), SLOW).toBe(3);
  await page.getByRole("heading", { name: "<img src=x onerror=alert(1)>" }).waitFor();

  const folder = scratchFolder();
  for (const platform of ["gba", "snes"]) {
    mkdirSync(join(folder, platform));
    writeFileSync(join(folder, platform, "game.bin"), probeRom(platform));
    writeFileSync(join(folder, platform, "Makefile"), "all:");
  }
  await choose(page, "Add a folder", folder);
  await expect.poll(() => cards(page).count(), SLOW).toBe(5);

  await page.getByRole("searchbox").fill("pc engine");
  await expect.poll(() => cards(page).count()).toBe(1);
  await button(page, "Delete b").click();
  await page.getByText("No game matches.").waitFor();
  await button(page, "Undo").click();
  await button(page, "Play b").waitFor();
});

slowTest("ROMs of one name stay apart, from two folders or one after another", async () => {
  const page = await pageAlone();
  const folder = scratchFolder();
  for (const [name, rom] of Object.entries({ probe: probeRom("nes"), demo: demoRom() })) {
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, "game.nes"), rom);
  }
  await button(page, "Library").click();
  await choose(page, "Add a folder", folder);
  for (const path of [/^probe\/game\.nes/, /^demo\/game\.nes/]) await cards(page).getByText(path).waitFor();

  const other = await openPage(page.context().browser(), page.url(), { serviceWorkers: "block" });
  await playRom(other, "game.nes", demoRom(), 5);
  await drop(other, { "game.nes": probeRom("nes") });
  await other.getByText(/so this is a game of its own/).waitFor();
  await button(other, "Library").click();
  await button(other, "Resume game").waitFor();
  expect(await cards(other).count()).toBe(2);
});

slowTest("a game resumes where it stopped, here and from a backup in another browser", async () => {
  const { page, browser, relay, call } = await setUp();
  const { scratch, saved } = probeOf("nes");
  await playRom(page, "probe.nes", probeRom("nes"), 60);
  await call("memory", { op: "write", address: scratch, hex: "5a" });
  await expect.poll(() => readHex(call, saved), SLOW).toBe("5a");
  const stopped = await pause(page);
  await button(page, "Close m1").click();
  await button(page, "Library").click();
  await cards(page).getByText("NES · just now").waitFor();
  await cards(page).locator("img").waitFor();
  await page.getByText(/MB used of/).waitFor();
  const backup = await downloaded(page, () => button(page, "Back up").click());

  const other = await openPage(browser, relay.url, { serviceWorkers: "block" });
  await drop(other, { [backup.name]: backup.buffer });
  await button(other, "Resume probe").click();
  expect(await frameShown(other)).toBeGreaterThanOrEqual(stopped);

  await button(page, "Start probe from power-on").click();
  await page.getByRole("tab", { name: "States" }).click();
  const battery = await downloaded(page, () => button(page, "Export the battery save").click());
  expect(battery.buffer[saved - 0x6000]).toBe(0x5a);
  battery.buffer[saved - 0x6000] = 0x77;
  await drop(page, { [battery.name]: battery.buffer });
  await button(page, "Restart with it").click();
  await page.getByText("Restarted with that save.").waitFor();
  expect(await readHex(call, saved)).toBe("77");
});

slowTest("a file that the system opens is played", async () => {
  const { page } = await setUp();
  await page.addInitScript(
    (bytes) => {
      const files = [{ getFile: async () => new File([new Uint8Array(bytes)], "launched.nes") }];
      Object.defineProperty(window, "launchQueue", {
        value: { setConsumer: (consume) => consume({ files }) },
      });
    },
    [...probeRom("nes")],
  );
  await page.reload();
  await playsPast(page, 10);
  const manifest = await (await page.request.get(new URL("manifest.webmanifest", page.url()).href)).json();
  expect(Object.values(manifest.file_handlers[0].accept).flat()).toEqual(
    expect.arrayContaining([".nes", ".gba"]),
  );
});

slowTest("a full disk is said plainly, and what was stored stays", async () => {
  const relay = await startRelay();
  const { call } = await connectAgent(relay.url);
  // Chromium remembers how much space it found, so the quota must shrink before the first write.
  const page = await openPage(await launchBrowser(), `${relay.url}/healthz`, { serviceWorkers: "block" });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: relay.url, quotaSize: 3e6 });
  await page.goto(relay.url);
  await playRom(page, "probe.nes", probeRom("nes"), 10);
  const stopped = await pause(page);
  const large = Buffer.from(Array.from({ length: 8 << 20 }, () => Math.random() * 256));
  large.set(probeRom("gba"));
  await button(page, "Library").click();
  await choose(page, "Add files", asFile("large.gba", large));
  await alertSaying(page, /storage is full/).waitFor();
  await page.reload();
  expect((await call("library")).games.map(({ title }) => title)).toEqual(["probe"]);
  expect((await call("host")).frame).toBe(stopped);
});
