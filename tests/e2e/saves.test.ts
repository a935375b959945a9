/** Battery saves on the page: what is said when one is displaced, and where a dropped one goes. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { demoRom } from "../support/demo.ts";
import {
  alertSaying,
  button,
  entries,
  frameShown,
  pause,
  playsPast,
  SLOW,
  saveSlot,
  toast,
} from "../support/page.ts";
import { choose, downloaded, drop, playRom } from "../support/page-files.ts";
import { probeRom } from "../support/roms.ts";
import {
  alwaysSavingRom,
  batteryOnStage,
  currentSaves,
  hasSaves,
  PAD,
  saveFile,
  saveInGame,
  savingRom,
} from "../support/saving.ts";
import { scratchFolder } from "../support/scratch.ts";
import { pageAlone, setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

async function playing(rom = savingRom()) {
  const page = await pageAlone();
  await playRom(page, "game.nes", rom, 10);
  return page;
}

slowTest("a save made after loading an older state is told, and can be undone", async () => {
  const page = await playing();
  await saveInGame(page, "ArrowRight");
  await saveSlot(page);
  await saveInGame(page, "ArrowLeft");
  await page.keyboard.press("F4");
  await page.getByText("Loaded slot 1.").waitFor();
  expect(await toast(page, "saved over a save").count()).toBe(0);
  await saveInGame(page, "ArrowUp");
  await button(toast(page, "saved over a save"), "Undo").click();
  await hasSaves(page, { game: PAD.ArrowLeft });
  await button(page, "Switch off and on").click();
  await button(page, "Restart with the current save").click();
  await page.getByText("Restarted with that save.").waitFor();
  expect(await batteryOnStage(page)).toBe(PAD.ArrowLeft);
});

slowTest(
  "the person is told what an agent removes of theirs, and a double click deletes one game",
  async () => {
    const { page, call } = await setUp();
    await playRom(page, "game.nes", savingRom(), 10);
    await saveSlot(page);
    await call("state", { op: "delete", name: "slot 1" });
    await button(toast(page, "removed or replaced your state"), "Undo").click();
    await expect.poll(async () => (await call("state", { op: "list" })).count, SLOW).toBe(1);

    await drop(page, { "a.gb": probeRom("gb"), "b.nes": demoRom() });
    const cards = entries(page, "Games");
    await expect.poll(() => cards.count(), SLOW).toBe(3);
    const remove = button(cards.nth(1), /^Delete/);
    await remove.click();
    await expect.poll(() => cards.count(), SLOW).toBe(2);
    await remove.dispatchEvent("click", { detail: 2 });
    await button(toast(page, "to the bin"), "Undo").click();
    await expect.poll(() => cards.count(), SLOW).toBe(3);
  },
);

slowTest("a game that saves in every frame is told of once, however often it is rewound", async () => {
  const page = await playing(alwaysSavingRom());
  await playsPast(page, 150);
  const rewind = async () => {
    await page.keyboard.press("Backspace", { delay: 200 });
    await playsPast(page, (await frameShown(page)) + 70);
  };
  await rewind();
  await button(toast(page, "saved over a save"), "Dismiss").click();
  await rewind();
  await rewind();
  expect(await page.locator(".toast").count()).toBe(0);
});

test("an import in mid-game pauses, restarts with that save though play went on, and can be undone", async () => {
  const page = await playing();
  await saveInGame(page, "ArrowRight");
  await drop(page, { "game.sav": Buffer.from("abc") });
  await alertSaying(page, /game\.sav/).waitFor();
  await button(page.getByRole("alert"), "Dismiss").click();
  await drop(page, { "GAME.SRM": saveFile(0x55) });
  await toast(page, "Imported").waitFor();
  await hasSaves(page, { game: 0x55 });
  await button(page, "Undo").click();
  await hasSaves(page, { game: PAD.ArrowRight });

  await button(page, /go on/).click();
  await drop(page, { "game.sav": saveFile(0x77) });
  await toast(page, "Imported").waitFor();
  await button(page, /go on/).click();
  await saveInGame(page, "ArrowLeft");
  await toast(page, "saved over a save").waitFor();
  await button(page, "Restart with it").click();
  await page.getByText("Restarted with that save.").waitFor();
  expect(await batteryOnStage(page)).toBe(0x77);
  expect(await entries(page, "Machines").count()).toBe(1);
});

slowTest(
  "a dropped file goes to the game that it is named for or came with, and otherwise the page asks",
  async () => {
    const page = await pageAlone();
    await drop(page, { "first.zip": zipSync({ "game.nes": savingRom(), "slot a.sav": saveFile(0x11) }) });
    await playsPast(page, 10);
    expect(await batteryOnStage(page)).toBe(0x11);
    await page.getByRole("tab", { name: "States" }).click();
    await button(page, "Save to slot 1").click();
    const state = await downloaded(page, () => button(page, "Export slot 1").click());
    await drop(page, { "demo.nes": demoRom() });
    await entries(page, "Machines").getByText("demo").waitFor();

    await drop(page, { "game.sav": saveFile(0x22) });
    await hasSaves(page, { game: 0x22 });
    await toast(page, "game.sav").waitFor();
    await button(page, "Library").click();
    await drop(page, { "mystery.sav": saveFile(0x33) });
    await button(page, "Cancel").click();
    await drop(page, { "mystery.sav": saveFile(0x44) });
    await page.getByRole("combobox", { name: "Game" }).selectOption({ label: "game · NES" });
    await button(page, "Use it for this game").click();
    await toast(page, "mystery.sav").waitFor();
    expect(await currentSaves(page)).toEqual({ game: 0x44 });

    await drop(page, { "any name.state": state.buffer });
    await page.getByText("Loaded the state into game.").waitFor();
    await page.locator(".machine.focused").getByText("game").waitFor();
    await button(page, "Library").click();
    await drop(page, { "codes.cht": Buffer.from('cheat0_code = "0017:05"\n') });
    await page.getByRole("combobox", { name: "Game" }).selectOption({ label: "demo · NES" });
    await button(page, "Use it for this game").click();
    await entries(page, "Cheats").getByText("0017:05").waitFor();
    await page.locator(".machine.focused").getByText("demo").waitFor();
  },
);

slowTest(
  "a folder's saves go with their ROMs, and when it is added again they leave newer ones current",
  async () => {
    const page = await pageAlone();
    const folder = scratchFolder();
    const files = {
      "roms/game.nes": savingRom(),
      "roms/other.gb": probeRom("gb"),
      "saves/game.sav": saveFile(0x11),
      "roms/other.sav": saveFile(0x22),
      "roms/other.cht": "cheats = 0",
    };
    for (const name of ["roms", "saves"]) mkdirSync(join(folder, name));
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
    await button(page, "Library").click();
    await choose(page, "Add a folder", folder);
    await page.getByText("Added 2 ROMs and 2 battery saves").waitFor();
    await button(toast(page, /Left out ".*other\.cht"/), "Dismiss").click();
    expect(Object.values(await currentSaves(page)).sort()).toEqual([0x11, 0x22]);

    await button(page, "Play game").click();
    await playsPast(page, 10);
    await saveInGame(page, "ArrowUp");
    await button(page, "Library").click();
    await choose(page, "Add a folder", folder);
    await button(page, "Use the file's save").waitFor();
    expect(await currentSaves(page)).toMatchObject({ game: PAD.ArrowUp });
    await button(page, "Use the file's save").click();
    await expect.poll(() => currentSaves(page), SLOW).toMatchObject({ game: 0x11 });
  },
);

slowTest("a restore offers the backup's save and place where the ones here stay current", async () => {
  const page = await playing();
  await saveInGame(page, "ArrowRight");
  await playsPast(page, 120);
  const stopped = await pause(page);
  await button(page, "Library").click();
  const backup = await downloaded(page, () => button(page, "Back up").click());
  await button(page, "Start game from power-on").click();
  await page.getByText("Started from power-on.").waitFor();
  await saveInGame(page, "ArrowLeft");

  await button(page, "Library").click();
  await choose(page, "Restore", backup);
  expect(await toast(page, "Restored").textContent()).toBe("Restored 1 game from the backup.✕");
  expect(await currentSaves(page)).toEqual({ game: PAD.ArrowLeft });
  await button(page, "Use the backup's save").click();
  await hasSaves(page, { game: PAD.ArrowRight });
  await button(page, "Go on from the backup's place").click();
  expect(await frameShown(page)).toBeGreaterThanOrEqual(stopped);
  expect(await batteryOnStage(page)).toBe(PAD.ArrowRight);
});
