import { describe, expect, test } from "vitest";
import { Saver, SEEN, savingDisk, savingEasyFlash, savingGmod2 } from "../../../tests/support/c64-media.ts";
import { boot, runFrames } from "../../../tests/support/cores.ts";
import { probeRom } from "../../../tests/support/roms.ts";
import { isFull } from "../../../tests/support/tier.ts";
import { equalBytes } from "../../base/bytes.ts";
import { loadPortableState, powerCycle } from "../../engine/emulator/perform.ts";
import { readSaveFile } from "../../engine/saves/save-file.ts";
import { battery } from "./battery.ts";
import { filesOf } from "./disk-files.ts";
import { c64 } from "./index.ts";

const QUICK = { vice_sid_engine: "FastSID" };
const ram = (emulator) => emulator.bus.region("ram").bytes;
const exported = (emulator) => battery.toFile(emulator.readBattery(), emulator.rom, 0);

/** Runs the disk's program to its end, and says whether it found the file that it writes. */
function findsScore(emulator, build = 1) {
  for (let frame = 0; frame < 1000 && ram(emulator)[Saver.BUILD] !== build; frame++) emulator.runFrame();
  expect(ram(emulator)[Saver.BUILD]).toBe(build);
  return ram(emulator)[Saver.SCORE] === 65;
}

test.each(isFull ? ["enabled", "disabled"] : ["enabled"])(
  "a written disk is the save (true drive %s)",
  async (drive) => {
    const options = { ...QUICK, vice_drive_true_emulation: drive };
    const emulator = await boot(c64, savingDisk(), options);
    expect(emulator.saveData().length).toBe(0);
    expect(findsScore(emulator)).toBe(false);
    const [data, file, { portable }] = [emulator.saveData(), exported(emulator), emulator.saveState()];
    // The last entry is closed only on the track under the head, which the core has not yet put in its file.
    expect(filesOf(file).map(({ name, entry }) => [name, entry[0]])).toEqual([
      ["GAME", 0x82],
      ["BEST", 0x81],
      ["COPY", 0x82],
    ]);

    powerCycle(emulator, { keepsAll: false });
    expect(emulator.saveData().length).toBe(0);
    emulator.writeBattery((await readSaveFile(emulator, { name: "a.d64", bytes: file })).bytes);
    powerCycle(emulator);
    expect([findsScore(emulator), equalBytes(emulator.saveData(), data)]).toEqual([true, true]);

    const rebuilt = await boot(c64, savingDisk(2), options);
    loadPortableState(rebuilt, portable);
    powerCycle(rebuilt);
    expect(findsScore(rebuilt, 2)).toBe(true);
    const { notes } = await readSaveFile(rebuilt, { name: "a.d64", bytes: file });
    expect(notes.join()).toMatch(/starts another program/);
    for (const bytes of [new Uint8Array(8192), savingEasyFlash()])
      await expect(readSaveFile(rebuilt, { name: "a.sav", bytes })).rejects.toThrow(
        /whose save is a whole D64/,
      );
  },
);

test("a program alone cannot take a save", () => {
  expect(() => battery.checkSize(undefined, probeRom("c64"), savingDisk())).toThrow(/Only a disk/);
});

describe("a cartridge", () => {
  async function afterSaving(rom) {
    const emulator = await boot(c64, rom, QUICK);
    runFrames(emulator, 20);
    expect(emulator.saveData().length).toBe(0);
    for (const score of [0x42, 0]) {
      ram(emulator)[Saver.SCORE] = score;
      runFrames(emulator, 2);
    }
    const file = exported(emulator);
    emulator.powerOn({
      battery: (await readSaveFile(emulator, { name: "a.sav", bytes: file })).bytes,
      clock: 0,
    });
    powerCycle(emulator);
    runFrames(emulator, 20);
    return { emulator, file };
  }

  test("EasyFlash keeps its flash, but not a live edit, and never hides a rebuild", async () => {
    const rom = savingEasyFlash();
    const { emulator, file } = await afterSaving(rom);
    expect([ram(emulator)[SEEN], file[0x40 + 2 * 0x2010 + 0x1010]]).toEqual([0x42, 0x42]);
    const save = emulator.readBattery();
    emulator.modify({ edits: [{ offset: 0x1850, bytes: Uint8Array.of(0x99) }], cheats: [] });
    expect(equalBytes(emulator.readBattery(), save)).toBe(true);
    expect(battery.write(emulator.core, rom.with(0x1850, 7), save)).toEqual([]);
    expect(battery.write(emulator.core, rom.with(0x40 + 2 * 0x2010 + 0x1011, 7), save).join()).toMatch(
      /left out/,
    );
  });

  test("GMod2 keeps its EEPROM", async () => {
    const { emulator, file } = await afterSaving(savingGmod2());
    expect([file.length, file[0], file[1], equalBytes(exported(emulator), file)]).toEqual([
      2048,
      0x42,
      0x43,
      true,
    ]);
  });
});
