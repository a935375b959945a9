/** Every console op that writes, in a real workspace, through the relay's real gate on a real disk. */
import {
  chmodSync,
  copyFileSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { Batch } from "../../worker/engine/storage/database.ts";
import { STORAGE_ID, settings } from "../../worker/engine/storage/records.ts";
import { tools } from "../../worker/tools/index.ts";
import { probePath, probeRom } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const SOURCE = "int main(void) {}\n";

async function playing(platform = "nes") {
  const folder = scratchFolder();
  const at = (name) => join(folder, name);
  const call = tab.session("agent", { folder });
  const rom = `game.${platform}`;
  copyFileSync(probePath(platform), at(rom));
  await call("loadMedia", { path: rom });
  await call("frame", { op: "step", frames: 20 });
  const dump = (path, more) => call("memory", { op: "read", address: 0, length: 16, path, ...more });
  const shoot = (path, more) => call("frame", { op: "screenshot", path, ...more });
  return { folder, at, call, dump, shoot, text: (name) => readFileSync(at(name), "utf8") };
}

const WRITERS = [
  ["frame", { op: "screenshot" }, "main.c"],
  ["frame", { op: "stepAndShot" }, "main.c"],
  ["memory", { op: "read", address: 0 }, "main.c"],
  ["audio", { op: "record", frames: 2 }, "jump.wav"],
  ["cpu", { op: "trace", count: 2 }, "notes.txt"],
  ["graphics", { op: "grid" }, "art.png"],
  ["graphics", { op: "sprites" }, "art.png"],
  ["graphics", { op: "tiles" }, "art.png"],
  ["graphics", { op: "palette" }, "art.png"],
  ["graphics", { op: "background" }, "art.png"],
  ["timeline", { op: "clip", count: 1 }, "art.png"],
  ["timeline", { op: "export" }, "a.romtab-run"],
  ["state", { op: "export" }, "a.state"],
  ["state", { op: "exportSram" }, "game.sav"],
  ["disasm", { op: "log" }, "game.cdl"],
  ["symbols", { op: "export" }, "linker.mlb"],
  ["romPatch", { op: "read", offset: 0 }, "a.bin"],
  ["romPatch", { op: "create" }, "a.bps"],
  ["romPatch", { op: "export" }, "a.nes"],
  ["regression", { op: "capture" }, "a.playtest.json"],
  ["regression", { op: "capture" }, "a.zip"],
  ["disasm", { op: "export" }, "source.zip"],
  ["library", { op: "backup" }, "a.zip"],
];

test("each op leaves someone's file alone, replaces it when told to, and then may write it again", async () => {
  const { at, call, text } = await playing();
  await call("symbols", { op: "define", name: "score", address: 0x10, type: "u8" });
  await call("romPatch", { op: "write", offset: 16, hex: "01" });
  for (const [tool, args, name] of WRITERS) {
    const what = `${tool} ${args.op}`;
    writeFileSync(at(name), SOURCE);
    const { frame } = await call("host");
    const refusal = await call(tool, { ...args, path: name }).catch((error) => error);
    expect([refusal.status, refusal.message], what).toEqual([409, expect.stringContaining(at(name))]);
    expect(refusal.message, what).toContain('"overwrite": true');
    expect([text(name), (await call("host")).frame], what).toEqual([SOURCE, frame]);
    const written = await call(tool, { ...args, path: name, overwrite: true });
    expect(written.path ?? written.paths[0], what).toBe(at(name));
    expect(text(name), what).not.toBe(SOURCE);
    await call("frame", { op: "step" });
    await call(tool, { ...args, path: name });
  }
});

test("an op whose path is not a file to read takes overwrite", () => {
  const without = tools.flatMap(({ name, ops }) =>
    Object.entries(ops)
      .filter(
        ([, { args }]) => "path" in args.shape && !("overwrite" in args.shape) && !("base64" in args.shape),
      )
      .map(([op]) => `${name} ${op}`.trim()),
  );
  expect(without.sort()).toEqual([
    "build scaffold",
    "build status",
    "build unwatch",
    "romPatch hook",
    "script",
    "symbols declare",
  ]);
});

test("a file that someone has changed since romtab wrote it is theirs, even at the same size", async () => {
  const { at, dump } = await playing();
  await dump("ram.bin");
  writeFileSync(at("ram.bin"), "sixteen of mine!");
  await expect(dump("ram.bin")).rejects.toThrow(/has changed since romtab wrote it/);
  expect(readFileSync(at("ram.bin"), "utf8")).toBe("sixteen of mine!");
});

test("a loaded ROM is never replaced, under any of its names", async () => {
  const { folder, at, call, dump } = await playing();
  symlinkSync("game.nes", at("link.bin"));
  symlinkSync(folder, at("here"));
  linkSync(at("game.nes"), at("hard.bin"));
  const archive = zipSync({ "a#1.gb": probeRom("gb") });
  writeFileSync(at("set #2.zip"), archive);
  await call("library", { op: "add", path: "set #2.zip" });
  writeFileSync(at("dropped.gg"), probeRom("gg"));
  await call("library", { op: "add", name: "dropped.gg", base64: readFileSync(at("dropped.gg"), "base64") });
  const names = ["game.nes", "x/../game.nes", `file://${at("game.nes")}`, "link.bin", "here/game.nes"];
  for (const name of [...names, "hard.bin", "set #2.zip", "dropped.gg"])
    await expect(dump(name, { overwrite: true }), name).rejects.toThrow(/loaded ROM, which romtab never/);
  await expect(call("library", { op: "backup", path: "game.nes", overwrite: true })).rejects.toThrow(
    /loaded/,
  );
  expect(readFileSync(at("game.nes")).equals(probeRom("nes"))).toBe(true);
  expect(readFileSync(at("set #2.zip")).equals(archive)).toBe(true);
});

test("a loaded ROM that romtab exported takes the next export, and nothing else unasked", async () => {
  const { at, call, dump } = await playing();
  const release = async (hex) => {
    await call("romPatch", { op: "write", offset: 16, hex });
    await call("romPatch", { op: "export", path: "hack.nes" });
  };
  await release("01");
  await call("library", { op: "add", path: "hack.nes" });
  await expect(dump("hack.nes")).rejects.toThrow(/loaded ROM/);
  await release("02");
  expect(readFileSync(at("hack.nes"))[16]).toBe(2);
});

test("a link is written through and stays a link, and its target is judged", async () => {
  const { at, shoot, text } = await playing();
  writeFileSync(at("main.c"), SOURCE);
  symlinkSync("main.c", at("to-source"));
  await expect(shoot("to-source")).rejects.toThrow(/did not write it/);
  symlinkSync("shots/new.png", at("dangling"));
  await shoot("dangling");
  await shoot("shots/new.png", { scale: 3 });
  await shoot("dangling", { scale: 2 });
  expect([lstatSync(at("dangling")).isSymbolicLink(), text("shots/new.png").slice(1, 4)]).toEqual([
    true,
    "PNG",
  ]);
  expect(text("main.c")).toBe(SOURCE);
});

test("writing the bytes that a file holds changes nothing, and does not make it romtab's", async () => {
  const { at, dump, shoot } = await playing();
  await shoot("a.png");
  copyFileSync(at("a.png"), at("kept.png"));
  const { ino } = statSync(at("kept.png"));
  expect((await shoot("kept.png")).path).toBe(at("kept.png"));
  expect(statSync(at("kept.png")).ino).toBe(ino);
  await expect(dump("kept.png")).rejects.toThrow(/did not write it/);
});

test("a read-only file needs overwrite, and keeps its mode", async () => {
  const { at, dump, shoot } = await playing();
  await shoot("a.png");
  chmodSync(at("a.png"), 0o400);
  await expect(shoot("a.png", { scale: 2 })).rejects.toThrow(/read-only/);
  await dump("a.png", { overwrite: true });
  expect(statSync(at("a.png"))).toMatchObject({ size: 16, mode: 0o100400 });
});

test("calls that write one path at the same time all succeed", async () => {
  const { folder, call } = await playing();
  await call("loadMedia", { rom: "game.nes", machine: "b" });
  const { machines } = await call("host", { op: "list" });
  expect(machines).toHaveLength(2);
  await Promise.all(
    Array.from({ length: 12 }, (_, at) =>
      call("memory", {
        op: "read",
        address: 0,
        length: at + 1,
        path: "a.bin",
        machine: machines[at % 2].machine,
      }),
    ),
  );
  expect(readdirSync(folder).sort()).toEqual(["a.bin", "game.nes"]);
});

test("a call that writes several files writes none if its last is refused", async () => {
  const { folder, at, call } = await playing("genesis");
  for (const [tool, args, name] of [
    ["graphics", { op: "background" }, "map.png"],
    ["regression", { op: "capture" }, "a.playtest.json"],
  ]) {
    const trial = await call(tool, { ...args, path: `trial/${name}` });
    const last = (trial.paths ?? trial.files).at(-1).split("/").at(-1);
    writeFileSync(at(last), SOURCE);
    const before = readdirSync(folder);
    await expect(call(tool, { ...args, path: name })).rejects.toThrow(at(last));
    expect(readdirSync(folder)).toEqual(before);
  }
});

test("update rewrites a hand-written test and its picture, which stay their author's", async () => {
  const { at, call, text } = await playing();
  const file = {
    rom: "game.nes",
    steps: [{ frames: 20 }, { expect: "u8[0x12]", equals: 1 }, { picture: "a.png" }],
  };
  writeFileSync(at("a.playtest.json"), JSON.stringify(file));
  await call("frame", { op: "screenshot", scale: 2, path: "other.png" });
  copyFileSync(at("other.png"), at("a.png"));
  const check = (more) => call("regression", { op: "check", path: "a.playtest.json", ...more });
  expect((await check({ update: true })).updated).toEqual([at("a.png"), at("a.playtest.json")]);
  expect((await check()).passed).toBe(true);
  await expect(call("regression", { op: "capture", path: "a.playtest.json" })).rejects.toThrow(
    /did not write/,
  );

  writeFileSync(at("main.c"), SOURCE);
  writeFileSync(at("a.playtest.json"), JSON.stringify({ ...file, steps: [{ picture: "main.c" }] }));
  await check({ update: true }).catch(() => {});
  expect(text("main.c")).toBe(SOURCE);
});

test("a failing test's replay replaces neither a source nor the ROM that it played", async () => {
  const folder = scratchFolder();
  const call = tab.session("agent", { folder });
  copyFileSync(probePath("nes"), join(folder, "game.nes"));
  const file = { rom: "game.nes", steps: [{ frames: 2 }, { expect: "0" }] };
  writeFileSync(join(folder, "a.playtest.json"), JSON.stringify(file));
  const notes = async (more) =>
    (await call("regression", { op: "check", path: "a.playtest.json", ...more })).notes.join();
  expect(await notes({ replay: "a.playtest.json" })).toMatch(/no replay.*did not write it/);
  expect(await notes({ replay: "game.nes", overwrite: true })).toMatch(/no replay.*loaded ROM/);
  expect(await notes({ replay: "game.nes", rom: "game.nes", overwrite: true })).toMatch(/loaded ROM/);
  expect(readFileSync(join(folder, "game.nes")).equals(probeRom("nes"))).toBe(true);
});

test("an error about a relative path names the folder where it started", async () => {
  const { folder, at, call, shoot } = await playing();
  const hint = `Relative paths start in "${folder}".`;
  mkdirSync(at("shots"));
  await expect(call("loadMedia", { path: "../nowhere/a.nes" })).rejects.toThrow(hint);
  await expect(shoot("shots")).rejects.toThrow(`it is a folder. ${hint}`);
  await expect(shoot(at("shots"))).rejects.toThrow(/it is a folder\.$/);
});

test("romtab's own file is not replaced by another sort of file, nor a backup by another library's", async () => {
  const { at, call, shoot } = await playing();
  await call("state", { op: "exportSram", path: "game.sav" });
  await expect(shoot("game.sav")).rejects.toThrow(
    /wrote it as the output of state exportSram, and this is a picture/,
  );
  await expect(call("state", { op: "export", path: "game.sav" })).rejects.toMatchObject({ status: 409 });
  await shoot("look.png");
  await call("graphics", { op: "tiles", path: "look.png" });

  const backUp = (more) => call("library", { op: "backup", path: "all.zip", ...more });
  await backUp();
  await call("frame", { op: "step" });
  const { size } = await backUp();
  await tab.wipe();
  await Batch.of((batch) => settings.put(batch, [STORAGE_ID], { value: "another" }));
  await expect(backUp()).rejects.toThrow(/wrote it as a backup of the library/);
  expect(statSync(at("all.zip")).size).toBe(size);
  expect((await backUp({ overwrite: true })).games).toBe(0);
});
