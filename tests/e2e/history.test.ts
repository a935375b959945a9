/** A game's history, the bin, Undo, and the ways back to the person's own place. */

import { expect } from "vitest";
import { base64Of } from "../support/calls.ts";
import { demoRom } from "../support/demo.ts";
import {
  button,
  entries,
  frameShown,
  pause,
  playDemo,
  playsPast,
  SLOW,
  saveSlot,
  toast,
} from "../support/page.ts";
import { asFile, choose, downloaded, drop, playRom } from "../support/page-files.ts";
import { connectAgent } from "../support/relay.ts";
import { batteryOnStage, currentSaves, hasSaves, PAD, saveInGame, savingRom } from "../support/saving.ts";
import { pageAlone, setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

const counts = (list, count) => expect.poll(() => list.count(), SLOW).toBe(count);

async function undo(page, text) {
  await button(toast(page, text), "Undo").click();
}

slowTest(
  "the history opens and removes runs, chooses and downloads saves, and regroups revisions",
  async () => {
    const page = await pageAlone();
    await playRom(page, "game.nes", savingRom(), 10);
    await saveInGame(page, "ArrowRight");
    await playsPast(page, 125);
    const stopped = await pause(page);
    await page.getByRole("tab", { name: "Timeline" }).click();
    await button(page, "Mark").click();
    await button(page, "mark-1").waitFor();
    await drop(page, { "game.nes": savingRom().with(0x100, 1) });
    await page.getByText(/new revision/).waitFor();
    await saveInGame(page, "ArrowLeft");

    await button(page, "History and saves").click();
    const [runs, saves] = [entries(page, "Runs"), entries(page, "Battery saves")];
    await counts(runs, 2);
    const marked = runs.filter({ hasText: `${stopped} frames · 1 mark` });
    await marked.locator("img").waitFor();
    expect(await runs.first().textContent()).toMatch(/^You · just now.*Your place/);
    await button(marked, "Remove").click();
    await button(entries(page, "Removed items"), "Bring back").click();
    await counts(runs, 2);

    const earlier = await downloaded(page, () => button(saves.last(), "Download").click());
    expect([earlier.name, earlier.buffer.length, earlier.buffer[0]]).toEqual([
      "game.sav",
      8192,
      PAD.ArrowRight,
    ]);
    await button(saves.last(), "Use this one").click();
    await hasSaves(page, { game: PAD.ArrowRight });
    await undo(page, "now the current one");
    await hasSaves(page, { game: PAD.ArrowLeft });
    await button(toast(page, "current one again"), "Dismiss").click();

    await button(page, "Rename").click();
    await page.getByLabel("Title").fill("Quest");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "History of Quest" }).waitFor();
    await button(entries(page, "Revisions").last(), "Split off").click();
    await hasSaves(page, { Quest: PAD.ArrowLeft, game: PAD.ArrowRight });
    await counts(runs, 1);
    await button(page, "Join").click();
    await page.getByRole("combobox", { name: "Game" }).selectOption({ label: "game · NES" });
    await button(page, "Join them").click();
    await page.getByRole("heading", { name: "History of game" }).waitFor();
    await counts(entries(page, "Revisions"), 2);
    await button(marked, "Open").click();
    await button(page, "mark-1").waitFor();
    expect(await frameShown(page)).toBe(stopped);

    await button(page, "Library").click();
    await button(page, "Delete game").click();
    await button(page, "Bin").click();
    await button(page, "Empty").click();
    await button(page, "Cancel").click();
    await button(entries(page, "Removed games"), "Bring back").click();
    await hasSaves(page, { game: PAD.ArrowRight });
    await button(page, "Library").click();
    await button(page, "Delete game").click();
    await button(page, "Bin").click();
    await button(page, "Empty").click();
    await button(page, "Delete for good").click();
    await page.getByText("The bin is empty.").waitFor();
    await counts(entries(page, "Removed games"), 0);
    expect(await button(page, "Undo").count()).toBe(0);
  },
);

slowTest("each panel offers Undo for what it removes or replaces, and then shows it again", async () => {
  const { page, call } = await setUp();
  const open = (name) => page.getByRole("tab", { name, exact: true }).click();
  await playDemo(page, 10);
  await saveSlot(page);
  await button(page, "Close m1").click();
  await button(page, "Library").click();
  await button(page, "Resume Star Catcher").click();
  await playsPast(page, (await frameShown(page)) + 20);
  await pause(page);
  const slots = async () => (await call("state", { op: "list" })).states;
  const before = await slots();
  await page.keyboard.press("F2");
  await page.getByText("Saved over slot 1.").waitFor();
  await page.keyboard.press("Control+z");
  await page.getByText("Undone.").waitFor();
  expect(await slots()).toEqual(before);

  await open("States");
  await call("host", { op: "fork", name: "twin" });
  await call("state", { op: "save", name: "boss" });
  await call("state", { op: "save", name: "boss", machine: "twin" });
  await button(page, /^Star Catcher m2/).click();
  await button(page, "Delete boss (twin)").click();
  await button(page, "Load boss (twin)").waitFor({ state: "detached" });
  await undo(page, "Deleted boss (twin).");
  await button(page, "Load boss (twin)").waitFor();
  await button(page, "Load boss").waitFor();

  const comesBack = async (name, said) => {
    await button(page, name).click();
    await button(page, name).waitFor({ state: "detached" });
    await undo(page, said);
    await button(page, name).waitFor();
  };
  await call("timeline", { op: "mark", name: "here" });
  await open("Timeline");
  await comesBack("Remove here", "Removed here.");
  await call("symbols", { op: "define", name: "mine", address: "0x17", type: "u8" });
  await open("Memory");
  await comesBack("Forget mine", "Forgot mine.");
  await comesBack("Forget Star Catcher.dbg", "Forgot Star Catcher.dbg.");

  const edited = async () => (await call("romPatch", { op: "read", offset: 0x4000, length: 1 })).hex;
  await call("romPatch", { op: "write", offset: 0x4000, hex: "5a" });
  await open("Patch");
  await button(page, "Revert all").click();
  await page.getByText("None yet.").waitFor();
  await undo(page, "Reverted");
  await page.getByText("1 byte changed.").waitFor();
  await page.getByLabel("Offset or address").fill("4000");
  await button(page, "Go").click();
  await page.locator(".rom-cursor").getByText("4000").first().waitFor();
  await page.getByLabel("What to write").fill("77");
  await button(page, "Write bytes").click();
  await undo(page, "replaced earlier edits");
  await expect.poll(edited, SLOW).toBe("5a");
});

slowTest(
  "two ROMs named game.nes are two cards, and a ROM that is dropped again goes on from its place",
  async () => {
    const page = await pageAlone();
    await button(page, "Library").click();
    await choose(page, "Add files", [asFile("game.nes", savingRom()), asFile("game.nes", demoRom())]);
    await counts(entries(page, "Games"), 2);
    const files = await entries(page, "Games")
      .getByText(/^game\.nes · /)
      .allTextContents();
    expect(new Set(files).size).toBe(2);
    await button(page, "Play game").click();
    await playsPast(page, 10);
    await saveInGame(page, "ArrowUp");
    await playsPast(page, 150);
    const stopped = await pause(page);
    await button(page, "Library").click();
    await button(page, "Play game (2)").click();
    await page.locator(".machine.focused").getByText("game (2)").waitFor();
    await playsPast(page, 10);

    await drop(page, { "game.nes": savingRom() });
    await page.getByText("Going on from where you stopped.").waitFor();
    expect(await frameShown(page)).toBeGreaterThanOrEqual(stopped);
    await button(page, "Start from power-on").click();
    await page.getByText("Started from power-on.").waitFor();
    await playsPast(page, 5);
    await pause(page);
    await button(page, "Back to where I was").click();
    await button(page, "Pause").waitFor();
    expect(await frameShown(page)).toBeGreaterThanOrEqual(stopped);
    expect(await currentSaves(page)).toEqual({ game: PAD.ArrowUp });
    await pause(page);
    await button(page, "History and saves").click();
    await counts(entries(page, "Runs"), 2);
    expect(await entries(page, "Runs").first().textContent()).toContain("Your place");
  },
);

slowTest(
  "a replay leaves the person's machine, place and save alone, and agents join the game on the stage",
  async () => {
    const { page, call, relay } = await setUp();
    const joined = async () =>
      (await (await connectAgent(relay.url)).call("host", { op: "list" })).machines.find(({ bound }) => bound)
        ?.machine;
    const joins = (machine) => expect.poll(joined, SLOW).toBe(machine);
    await call("loadMedia", { base64: base64Of(savingRom()), name: "game.nes", machine: "theirs" });
    await call("frame", { op: "step", frames: 20 });
    const { link } = await call("timeline", { op: "link" });
    await button(page, "Library").click();
    await button(page, "History of game").click();
    await call("host", { op: "unload" });
    await button(entries(page, "Revisions"), "Play").click();
    await playsPast(page, 10);
    await saveInGame(page, "ArrowRight");
    await playsPast(page, 100);
    const stopped = await pause(page);

    await page.goto(link);
    await page.getByText("This is a replay.").waitFor();
    await joins("m2");
    await button(page, /go on/).click();
    await page.keyboard.down("ArrowLeft");
    await toast(page, "The stage holds a replay").waitFor();
    await page.keyboard.up("ArrowLeft");
    expect(await currentSaves(page)).toEqual({ game: PAD.ArrowRight });
    await button(page, "Back to my game").click();
    await page.locator(".machine.focused").getByText("m1").waitFor();
    expect(await frameShown(page)).toBeGreaterThanOrEqual(stopped);
    await joins("m1");

    await button(page, /^game m2/).click();
    await joins("m2");
    await button(page, "Close m2").click();
    await joins("m1");
    await page.goto(link);
    await page.getByText("This is a replay.").waitFor();
    await button(page, "Close m1").click();
    await button(page, "Library").click();
    await button(page, "Resume game").click();
    await button(page, "Pause").waitFor();
    expect(await frameShown(page)).toBeGreaterThanOrEqual(stopped);
    expect(await batteryOnStage(page)).toBe(PAD.ArrowRight);
    expect(await page.getByText("This is a replay.").count()).toBe(0);
  },
);
