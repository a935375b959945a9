import { describe, expect, test } from "vitest";
import { COLLECTION, collectionFiles, openFile } from "./collection.ts";

const REFUSED = {
  "Atari 2600/Bad Apple.a26": /96 KB or more/,
  "Sega Master System/Super Uwol.sg": /SG-1000/,
};
/** This is filed under another system, but is for one of romtab's. */
const MISFILED = {
  "Sega 32X/Wolfenstein 3D.32x": "genesis",
};
/** A word that the error must have, where that is not the last of the folder's name. */
const NAMED_AS = {
  "Apple ][": "Apple II",
  "Atari 800": "Atari 8-bit",
  "Commodore Plus-4": "Plus/4",
  "Fairchild Channel F": "Channel F",
  "KC 85_4": "KC 85",
  "Microsoft MS-DOS": "DOS",
  "Sinclair ZX-81": "ZX81",
  "TRS-80 Co-Co": "TRS-80",
};
/** Nothing in their files tells these. */
const UNTOLD = ["Interton VC 4000", "Milton Bradley Microvision", "Raspberry Pi"];

describe.runIf(COLLECTION)("Homebrew-Hub", () => {
  test("each file for one of romtab's consoles is taken for that console", async () => {
    const files = collectionFiles().filter(({ platforms }) => platforms);
    expect(files).not.toHaveLength(0);
    for (const { path, platforms } of files) {
      const { rom, error } = await openFile(path);
      if (path in REFUSED) expect.soft(error, path).toMatch(REFUSED[path]);
      else expect.soft(platforms, path).toContain(rom?.platform.id ?? error);
    }
  });

  test("each other file is refused, and its system is named", async () => {
    const files = collectionFiles().filter(({ platforms }) => !platforms);
    expect(files).not.toHaveLength(0);
    for (const { path, system } of files) {
      const { rom, error } = await openFile(path);
      expect.soft(rom?.platform.id, path).toBe(MISFILED[path]);
      if (rom || UNTOLD.includes(system) || error.includes("nothing but zeros")) continue;
      expect
        .soft(error.replace(/"[^"]*"/g, ""), path)
        .toContain(NAMED_AS[system] ?? system.split(" ").at(-1));
    }
  });
});
