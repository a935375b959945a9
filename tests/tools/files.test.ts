import { extname } from "node:path";
import SevenZip from "7z-wasm";
import { gzipSync, strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { sha1Hex } from "../../worker/base/hash.ts";
import { platforms } from "../../worker/platforms/index.ts";
import { inesLayout } from "../../worker/platforms/nes/ines.ts";
import { probePath, probeRom } from "../support/roms.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const call = tab.session("agent");
const nes = probeRom("nes");
const join = (...parts) =>
  Uint8Array.from(parts.flatMap((part) => [...(typeof part === "string" ? strToU8(part) : part)]));
const readme = strToU8("# A game\n".repeat(456).slice(0, 4096));

async function sevenZip(files) {
  const { FS, callMain } = await SevenZip({ print() {} });
  FS.mkdir("folder");
  for (const [name, bytes] of Object.entries(files)) FS.writeFile(`folder/${name}`, bytes);
  callMain(["a", "out.7z", "folder"]);
  return FS.readFile("out.7z");
}

const load = (name, bytes, args) => tab.load(call, name, bytes, args);

test.each([
  ["ゲーム é.NES", nes],
  ["game", nes],
  ["tail.nes", join(nes, "ripped by someone")],
  [
    "a.zip",
    zipSync({ "README.md": readme, "rom/": {}, "rom/game.nes": nes, "__MACOSX/rom/._game.nes": nes }),
  ],
  ["a.nes.gz", gzipSync(nes)],
  ["a.7z", await sevenZip({ "game.nes": nes, "readme.txt": readme })],
])("%s is the same game", async (name, bytes) => {
  expect(await load(name, bytes)).toMatchObject({ platform: "nes", sha1: sha1Hex(nes) });
});

test.for(platforms)("a $id ROM is the same game under any name, and in any archive", async ({ id }) => {
  const rom = probeRom(id);
  const name = `Ünï ゲーム (U) [!]${extname(probePath(id)).toUpperCase()}`;
  const files = {
    [name]: rom,
    "a.ZIP": zipSync({ "FILE_ID.DIZ": readme, "docs/manual.pdf": readme, [`roms/${name}`]: rom }),
    "a.gz": gzipSync(rom),
    "no ending": await sevenZip({ [name]: rom, "cover.png": readme }),
  };
  for (const [path, bytes] of Object.entries(files)) {
    tab.disk.set(path, bytes);
    const added = await call("library", { op: "add", path });
    expect(added, path).toMatchObject({ platform: id, sha1: sha1Hex(rom), revisions: 1 });
  }
});

test.each(["snes", "pce", "genesis"])("a %s ROM with a copier header is the same game", async (platform) => {
  const rom = probeRom(platform);
  const { game } = await load("plain.bin", rom);
  expect(await load("copied.bin", join(new Uint8Array(512), rom))).toMatchObject({
    game,
    sha1: sha1Hex(rom),
    notes: [expect.stringMatching(/copier/)],
  });
});

test("a 7800 ROM with no header plays as the one with it", async () => {
  const rom = probeRom("atari7800");
  const picture = async (...file) => {
    await load(...file);
    return (await call("frame", { op: "step", frames: 60 })).screenHash;
  };
  expect(await picture("bare", rom.subarray(128), { platform: "atari7800" })).toBe(
    await picture("whole", rom),
  );
});

test("text in an iNES header does not change the mapper", async () => {
  const dirty = join(nes.subarray(0, 6), [0x11], "DiskDude!", nes.subarray(16));
  expect(inesLayout(dirty).mapper).toBe(65);
  expect((await load("a.nes", dirty)).notes.join()).toMatch(/mapper is 1\./);
});

test("a trainer and a NES 2.0 header leave the banks in place", async () => {
  await load(
    "a.nes",
    join(nes.subarray(0, 6), [nes[6] | 4, 8], nes.subarray(8, 16), new Uint8Array(512), nes.subarray(16)),
  );
  expect([await peek(call, 0x8000), await peek(call, 0xc000)]).toEqual([0xb0, 0xb1]);
  const { offset } = await call("romPatch", { op: "read", address: 0xc000 });
  expect(Number(offset)).toBe(16 + 512 + 0x4000);
});

test("entry picks one ROM of several", async () => {
  const two = zipSync({ "a.nes": nes, "b/b.gb": probeRom("gb") });
  await expect(load("two.zip", two)).rejects.toThrow(/2 ROMs.*"a.nes", "b\/b.gb"/);
  expect((await load("two.zip", two, { entry: "B.GB" })).platform).toBe("gb");
});

test.each([
  ["empty.nes", new Uint8Array(), /is empty/],
  ["page.nes", strToU8("\ufeff\n<!DOCTYPE html><html>"), /HTML page/],
  ["lfs.gb", strToU8("version https://git-lfs.github.com/spec/v1\noid sha256:0"), /Git LFS/],
  ["bare.nes", nes.subarray(16), /no iNES header/],
  ["header.nes", nes.subarray(0, 16), /16 bytes.*cut off/],
  ["cut.zip", zipSync({ "a.nes": nes }).subarray(0, 100), /damaged/],
  ["cut.7z", (await sevenZip({ "game.nes": nes })).subarray(0, 100), /damaged/],
  ["none.zip", zipSync({ "readme.txt": readme }), /no ROM.*readme/],
])("%s is refused with its cause", async (name, bytes, message) => {
  await expect(load(name, bytes)).rejects.toThrow(message);
  expect((await call("library")).games).toEqual([]);
});

test("a patch makes a revision of the same game", async () => {
  const { game } = await load("a.nes", nes);
  tab.disk.set("a.ips", join("PATCH", [0, 0, 16, 0, 0, 0, 2, 0x99], "EOF"));
  expect((await load("b.nes", nes, { patches: ["a.ips"] })).game).toBe(game);
  expect((await call("memory", { op: "read", address: 0x8000, length: 2 })).hex).toBe("9999");
});
