import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { loadProgram } from "../source/program.ts";
import { demoRom } from "../support/demo.ts";
import { scratchFolder } from "../support/scratch.ts";
import { slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const source = (name) => fileURLToPath(new URL(`../source/game-data/${name}`, import.meta.url));
const files = { "main.c": readFileSync(source("strings.c"), "utf8") };

function editing(call, lines) {
  const rom = (op, args) => call("romPatch", { op, ...args });
  const offsetOf = async (text) => (await rom("find", { text })).matches[0].offset;
  return {
    call,
    rom,
    offsetOf,
    pointers: async (text) => (await rom("pointers", { offset: await offsetOf(text) })).pointers,
    move: async (old, text, more) => rom("write", { offset: await offsetOf(old), text, move: true, ...more }),
    async line(index) {
      const { hex } = await call("memory", { op: "read", address: Number(lines) + 32 * index, length: 32 });
      return Buffer.from(hex, "hex")
        .toString("latin1")
        .replace(/^[\0\xff]+|[\0\xff].*/gs, "");
    },
  };
}

/** It is loaded with no symbols, as a game that is being hacked has none. */
async function handWritten(frames, file = "tables.s") {
  const folder = scratchFolder();
  const at = (name) => join(folder, name);
  execFileSync("ca65", [source(file), "-o", at("tables.o")]);
  execFileSync("ld65", ["-C", source("tables.cfg"), at("tables.o"), "-o", at("tables.nes")]);
  const call = tab.session("agent");
  await tab.load(call, "tables.nes", new Uint8Array(readFileSync(at("tables.nes"))));
  if (frames) await call("frame", { op: "step", frames });
  return editing(call, "0x300");
}

slowTest("a longer string is moved within its bank, and only its real pointer changes", async () => {
  const { call, rom, offsetOf, pointers, move, line } = await handWritten(6);
  const found = await pointers("BANANA");
  expect(found[0]).toMatchObject({ kind: "splitTable", confidence: "sure", bank: 0 });
  expect(found.find(({ bank }) => bank === 1)).toMatchObject({ kind: "operand", confidence: "chance" });
  const offset = await offsetOf("BANANA");
  await expect(rom("write", { offset, text: "PASSION FRUIT" })).rejects.toThrow('"move": true');

  const moved = await move("BANANA", "PASSION FRUIT");
  expect(moved).toMatchObject({ bank: 0, proven: true, live: true, pointers: [{ offset: found[0].offset }] });
  expect(moved.changed).toBe("PASSION FRUIT".length + 1 + 2);
  await call("frame", { op: "step", frames: 4 });
  expect(await line(0)).toBe("PASSION FRUIT");
  await rom("undo");
  expect((await rom("info")).changed).toBe(0);
});

slowTest(
  "the other ways of 6502 code: marked ends, lists, tables for rts, and text that nothing points at",
  async () => {
    const { call, rom, offsetOf, pointers, move, line } = await handWritten(6);
    const { matches } = await rom("find", { hex: "60 4c 00 80" });
    expect((await rom("pointers", { offset: Number(matches[0].offset) + 1 })).pointers[0]).toMatchObject({
      plus: -1,
      confidence: "likely",
    });
    expect((await pointers("ONE"))[0]).toMatchObject({ kind: "splitImmediate", confidence: "sure" });
    expect((await rom("pointers", { offset: await offsetOf("TWO") })).before).toMatchObject({
      to: await offsetOf("ONE"),
    });

    await move("MARKE", "A LONGER MARK");
    await move("TWO", "TWO AND MORE");
    await call("frame", { op: "step", frames: 4 });
    expect([await line(1), await line(2), await line(3)]).toEqual([
      "A LONGER MAR\xcb",
      "ONE",
      "TWO AND MORE",
    ]);
    await call("frame", { op: "step", frames: 4 });
    const moved = (await rom("find", { text: "ONE[00]TWO AND" })).matches[0].offset;
    await rom("write", { offset: moved, text: "ONE AND MORE", move: true });
    await call("frame", { op: "step", frames: 4 });
    expect([await line(2), await line(3)]).toEqual(["ONE AND MORE", "TWO AND MORE"]);

    // Play has not shown this one, but its table is known.
    expect(await move("CHERRY", "BLACK CHERRY")).toMatchObject({
      proven: false,
      pointers: [{ confidence: "likely" }],
    });
    const { changed } = await rom("info");
    await expect(move("ORPHAN", "NOBODY'S CHILD")).rejects.toThrow(/Play until the game shows it/);
    await expect(move("APPLE", "PINEAPPLE", { pointers: [0x20] })).rejects.toThrow("do not point there");
    await expect(move("APPLE", "PINEAPPLE", { space: 0x6000 })).rejects.toThrow("out of reach");
    expect((await rom("info")).changed).toBe(changed);
  },
);

slowTest(
  "strings that share a base keep their distances from it, though play has shown only the first",
  async () => {
    const { call, rom, move, line } = await handWritten(6, "indexed.s");
    const shown = async (choice) => {
      await call("memory", { op: "write", address: 2, hex: choice });
      await call("frame", { op: "step", frames: 4 });
      return Promise.all([0, 1, 2, 3].map(line));
    };
    for (const text of ["NORTH", "SWORD"])
      await expect(move(text, `${text} AND MORE`)).rejects.toThrow("may reach it by adding to this string's");
    expect(await move("NORTH", "NORTH BY WEST", { force: true })).toMatchObject({ proven: false });
    await rom("undo");

    expect(await move("WHO PLAYS", "WHO IS PLAYING TODAY")).toMatchObject({ proven: true, was: "WHO PLAYS" });
    expect(await move("NEVER", "NOT ON YOUR LIFE")).toMatchObject({ proven: false });
    const { offset } = (await rom("find", { text: "WHICH LEVEL" })).matches.at(-1);
    await rom("write", { offset, text: "WHICH OF THE LEVELS", move: true });
    expect(await shown("00")).toEqual(["WHO IS PLAYING TODAY", "YES", "NORTH", "SWORD"]);
    expect(await shown("01")).toEqual(["WHAT MODE", "NOT ON YOUR LIFE", "SOUTH", "SHIELD"]);
    expect(await shown("02")).toEqual(["WHICH OF THE LEVELS", "NOT ON YOUR LIFE", "SOUTH", "BOW"]);
  },
);

slowTest.for(["nes", "gb", "sms", "pce", "snes", "genesis", "gba"])(
  "%s: a compiler's strings move",
  async (platform) => {
    const flags = platform === "gba" ? "-O2 -fno-section-anchors" : undefined;
    const built = await loadProgram(tab, platform, { starter: true, files, flags });
    const resolve = async (name) => (await built.call("symbols", { op: "resolve", name })).address;
    const [lines, choice] = [await resolve("lines"), await resolve("choice")];
    // The ROM is loaded again in an empty library, without its symbols.
    await tab.wipe();
    const call = tab.session("agent");
    await tab.load(call, `bare.${built.rom.split(".").at(-1)}`, tab.disk.get(built.rom));
    const { rom, move, line } = editing(call, lines);
    const steps = [{ frames: 30 }, { buttons: [{ sms: "1", pce: "i" }[platform] ?? "a"], frames: 6 }];
    await call("input", { op: "sequence", steps });

    const direct = await move("DIRECT", "DIRECT AND LONGER");
    expect(direct).toMatchObject({ proven: true, pointers: [{ confidence: "sure" }] });
    await move("SECOND ITEM", "THE SECOND OF FOUR");
    await move("THIRD ITEM", "THE THIRD OF ALL FOUR");
    await move("COUNTED", "COUNTED AGAIN");
    await move("PLACED", "PLACED ELSEWHERE");
    await expect(move("FIXED SIZE", "FIXED AT TEN BYTES")).rejects.toThrow("stopped reading 8 bytes short");
    await rom("boot");
    await call("input", { op: "sequence", steps });
    expect(await Promise.all([0, 1, 2, 3, 4].map(line))).toEqual([
      "DIRECT AND LONGER",
      "THE SECOND OF FOUR",
      "COUNTED AGAIN",
      "PLACED ELSEWHERE",
      "FIXED SIZE",
    ]);
    await call("memory", { op: "write", address: choice, hex: "02" });
    await call("input", { op: "sequence", steps });
    expect(await line(1)).toBe("THE THIRD OF ALL FOUR");
  },
);

slowTest.for(["health = boss.health", "shown = &boss.health"])(
  "a pointer that GCC adds to is left alone: %s",
  async (use) => {
    const main = `const volatile struct { char name[8]; char health; } boss __attribute__((section(".rodata"))) = {"DRAGON", 9};
    const volatile char *volatile shown;
    volatile char health;
    void main(void) { shown = boss.name; ${use}; for (;;); }`;
    const { call } = await loadProgram(tab, "gba", { starter: true, files: { "main.c": main } });
    const { rom, move } = editing(call);
    await expect(move("DRAGON", "THE GREAT DRAGON")).rejects.toThrow("The code also reaches the data");
    expect((await rom("info")).changed).toBe(0);
  },
);

slowTest("a line in the middle of the demo's title screen grows, and the lines after it stay", async () => {
  const call = tab.session("agent");
  await tab.load(call, "demo.nes", demoRom());
  await call("frame", { op: "step", frames: 20 });
  const screen = async () => {
    const { hex } = await call("memory", { op: "read", region: "nametables", length: 960 });
    return Buffer.from(hex, "hex")
      .toString("latin1")
      .replace(/[\0 ]+/g, " ");
  };
  const before = await screen();
  const { rom, move } = editing(call);
  expect(await move("CATCH THE STARS", "CHASE ALL THE MOONS")).toMatchObject({
    movedFrom: "0x0723",
    proven: true,
    pointers: [{ kind: "splitImmediate", confidence: "sure" }],
  });
  await rom("boot");
  await call("frame", { op: "step", frames: 20 });
  expect(before).toContain("CATCH THE STARS");
  expect(await screen()).toBe(before.replace("CATCH THE STARS", "CHASE ALL THE MOONS"));
});
