import { readFileSync } from "node:fs";
import { decode } from "fast-png";
import { expect, test } from "vitest";
import { applyPatch } from "../../worker/formats/patches/apply.ts";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { useAgent } from "./agent.ts";
import { corpusPath, GAMES } from "./files.ts";

const agent = useAgent();

test.for(GAMES)("%s is told to be for %s, and draws", async ([file, platform], context) => {
  expect((await agent.load(context, file, 900)).platform).toBe(platform);
  await agent.shoot(file);
  expect((await agent.call("frame", { op: "verify" })).drawing).toBe(true);
});

test.for([
  ["nes/instr_01-basics.nes", 120, 0x6000],
  ["gb/mem_timing-2.gb", 400, 0xa000],
])("%s passes", async ([file, frames, address], context) => {
  await agent.load(context, file, frames);
  await agent.shoot(file);
  const report = (await agent.call("memory", { op: "read", region: "sram", length: 128 })).hex;
  expect(report, `at ${address}`).toMatch(/^00deb061/);
  expect(Buffer.from(report, "hex").toString()).toContain("Passed");
});

test("nes/nestest.nes says OK beside each test", async (context) => {
  await agent.load(context, "nes/nestest.nes", 30);
  await agent.call("input", { op: "sequence", steps: [{ buttons: ["start"], frames: 5 }, { frames: 200 }] });
  await agent.shoot("nes/nestest.nes");
  const { hex } = await agent.call("memory", { op: "read", region: "nametables", length: 960 });
  expect(Buffer.from(hex, "hex").toString().match(/OK/g)).toHaveLength(14);
});

// These ROMs put ASCII codes in their tile maps.
test.for([
  ["gb/cpu_instrs.gb", 3600, /Passed/],
  ["snes/CPUADC.sfc", 300, /P\0A\0S\0S/],
])("%s passes on screen", async ([file, frames, text], context) => {
  await agent.load(context, file, frames);
  await agent.shoot(file);
  const { hex } = await agent.call("memory", {
    op: "read",
    region: "vram",
    length: file.startsWith("gb") ? 0x2000 : 0x10000,
    limit: 0x10000,
  });
  expect(Buffer.from(hex, "hex").toString("latin1")).toMatch(text);
  expect(Buffer.from(hex, "hex").toString("latin1")).not.toMatch(/F\0A\0I\0L|Failed/);
});

test("gba/arm.gba stops at test 235, a known limit of the core", async (context) => {
  await agent.load(context, "gba/arm.gba", 120);
  await agent.shoot("gba/arm.gba");
  // It keeps the three digits of the failed test at the start of IWRAM.
  const digits = await agent.read(0x03000000, 12);
  expect([0, 4, 8].map((at) => digits[at])).toEqual([2, 3, 5]);
});

test("gb/dmg-acid2.gb draws its reference picture", async (context) => {
  context.skip(!corpusPath("gb/dmg-acid2.reference-dmg.png"));
  await agent.load(context, "gb/dmg-acid2.gb", 120);
  const { pixels } = decodePng((await agent.shoot("gb/dmg-acid2.gb")).images[0]);
  const { data, depth } = decode(readFileSync(corpusPath("gb/dmg-acid2.reference-dmg.png")));
  const shade = (at) => (data[(at * depth) >> 3] >> (8 - depth - ((at * depth) & 7))) & ((1 << depth) - 1);
  expect([
    new Set(pixels).size,
    new Set(Array.from(pixels, (pixel, at) => `${pixel} ${shade(at)}`)).size,
  ]).toEqual([4, 4]);
});

test("genesis/airstriker.md keeps its lives big-endian at $FF025A", async (context) => {
  await agent.load(context, "genesis/airstriker.md", 900);
  const steps = Array(4)
    .fill([{ buttons: ["start"], frames: 5 }, { frames: 60 }, { buttons: ["b"], frames: 5 }, { frames: 60 }])
    .flat();
  await agent.call("input", { op: "sequence", steps });
  await agent.call("runUntil", { condition: "u16[$FF025A] != 0", maxFrames: 1200 });
  await agent.shoot("genesis/airstriker-playing");
  expect((await agent.read("$FF025A", 2)).readUInt16BE()).toBe(3);
});

test.for([
  ["bps.bps", "1.bin", "1m.bin"],
  ["ips_rle.ips", "rle_ips.bin", "rle_ips_modified.bin"],
])("patches/%s applies", (names, { skip }) => {
  const paths = names.map((name) => corpusPath(`patches/${name}`));
  skip(paths.includes(undefined));
  const [patch, before, after] = paths.map((path) => new Uint8Array(readFileSync(path)));
  expect(applyPatch(before, { name: names[0], bytes: patch }).bytes).toEqual(after);
});
