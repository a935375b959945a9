/** A game that a person can save in, and a look at what the page has stored of it. */
import { expect } from "vitest";
import { button, SLOW } from "./page.ts";
import { downloaded } from "./page-files.ts";
import { probeRom } from "./roms.ts";

/** What the NES probe reads from the pad for each key. */
export const PAD = { ArrowRight: 1, ArrowLeft: 2, ArrowDown: 4, ArrowUp: 8 };

/** The NES probe, with its `lda scratch` reading another address. It saves each value from there but zero. */
function probeSaving(address) {
  const rom = Buffer.from(probeRom("nes"));
  rom[rom.indexOf("a5148515", 0, "hex") + 1] = address;
  return rom;
}

/** It saves the buttons that are held. */
export const savingRom = () => probeSaving(0x18);
/** It saves its frame counter, and so writes its battery RAM in every frame. */
export const alwaysSavingRom = () => probeSaving(0x10);

export const saveFile = (value) => Buffer.alloc(8192).fill(value, 0, 1);

/** The first byte of each game's current save, by the game's title. */
export function currentSaves(page) {
  return page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("romtab"));
    const records = database.transaction("records").objectStore("records");
    const found = {};
    for (const { id, title } of await done(records.getAll(IDBKeyRange.bound(["game"], ["game", []])))) {
      const current = await done(records.get(["currentSave", id]));
      if (current) found[title] = (await done(records.get(["saveFile", id, current.id]))).bytes[0];
    }
    database.close();
    return found;
  });
}

export const hasSaves = (page, saves) => expect.poll(() => currentSaves(page), SLOW).toEqual(saves);

/** Holds a key of `PAD` until the game's current save has it. */
export async function saveInGame(page, key, title = "game") {
  await page.keyboard.down(key);
  await expect.poll(async () => (await currentSaves(page))[title], SLOW).toBe(PAD[key]);
  await page.keyboard.up(key);
}

/** The first byte of the battery RAM of the machine on the stage. */
export async function batteryOnStage(page) {
  await page.getByRole("tab", { name: "States" }).click();
  return (await downloaded(page, () => button(page, "Export the battery save").click())).buffer[0];
}
