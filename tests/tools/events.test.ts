/** The event view, against the picture that the core itself draws. */
import { hex } from "@scure/base";
import { expect, test } from "vitest";
import { EVENT_COLOURS } from "../../worker/features/debugger/events/kinds.ts";
import { plotOf, pointOf } from "../../worker/features/debugger/events/plot.ts";
import { colour } from "../../worker/formats/pictures/drawing.ts";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { io } from "../support/machine-code.ts";
import { probeOf } from "../support/probes.ts";
import { slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const call = tab.session("agent");
const events = (args) => call("watch", { op: "events", ...args });
const pixelAt = ({ pixels, width }, { x, y }) => pixels[Math.floor(y) * width + Math.floor(x)];

/** Leaves the machine inside a frame, about to run a program from RAM with its interrupts masked. */
async function startProgram(id, code) {
  const { cpu, origin } = probeOf(id).program;
  const bytes = Uint8Array.from([...cpu.quiet, ...code, ...cpu.stop]);
  await call("memory", { op: "write", address: origin, hex: hex.encode(bytes) });
  if (id === "gba") await call("cpu", { op: "setReg", reg: "cpsr", value: 0x9f });
  await call("cpu", { op: "setReg", reg: "pc", value: origin });
}
const stores = (id, list) => list.flatMap((store) => probeOf(id).program.cpu.put(...store));

/** Checks that a write is marked where it is listed, and that the game's picture changes there too. */
function expectSplitAt({ images, shape }, write, dot) {
  const [picture, plot] = [decodePng(images[0].bytes), plotOf(shape)];
  expect(pixelAt(picture, pointOf(plot, write))).toBe(colour(EVENT_COLOURS.write));
  const behind = (lines) => pixelAt(picture, pointOf(plot, { scanline: write.scanline + lines, dot }));
  expect(behind(-2)).toBe(behind(-5));
  expect(behind(2)).toBe(behind(5));
  expect(behind(-2)).not.toBe(behind(2));
}

test("a palette that a Game Boy changes at line 40 is shown at line 40, also from a later frame", async () => {
  await tab.playing("agent", "gb");
  const waitFor = (line) => [0xf0, 0x44, 0xfe, line, 0x20, 0xfa];
  await startProgram("gb", [
    ...waitFor(40),
    ...stores("gb", [[0xff47, 0xff]]),
    ...waitFor(150),
    ...stores("gb", [[0xff46, 0xc0]]),
  ]);
  const ahead = await events({ frame: 20 });
  expect(ahead).toMatchObject({ frame: 20, shownFrame: 20 });
  await call("frame", { op: "step", frames: 1 });
  const now = await events();
  expect(now.events).toEqual(ahead.events);
  const [write] = (await events({ register: "bgp" })).events;
  expect(write).toMatchObject({ scanline: 40, kind: "write", name: "BGP", address: "0xFF47", value: 0xff });
  expectSplitAt(now, write, 240);

  await call("frame", { op: "step", frames: 10 });
  const past = (args) => events({ frame: 20, ...args }).then((result) => result.events);
  expect(await past({ scanline: 39, lastScanline: 41 })).toEqual([write]);
  expect(await past({ register: "$FF47" })).toEqual([write]);
  expect(await past({ kind: "read", scanline: 40, limit: 1 })).toMatchObject([{ name: "LY" }]);
  expect(await past({ frame: 21, kind: "dma" })).toMatchObject([{ scanline: 150, name: "DMA" }]);
  expect(await events({ frame: 20, kind: "read" })).toMatchObject({ truncated: true });
  await expect(events({ register: "BGPP" })).rejects.toThrow(/Did you mean "BGP"/i);
  await expect(events({ frame: 32 })).rejects.toThrow("ends at frame 31");

  await call("timeline", { op: "seek", frame: 20, instruction: write.instructionIndex });
  expect(await call("cpu")).toMatchObject({ next: { pc: write.pc }, scanline: 40 });
});

/** For each console: stores that change the probe's backdrop, and the name of its probe's interrupt, if it has one. */
// biome-ignore format: a table
const SPLITS = {
  nes: [[[0x2001, 0x0b]], "NMI"],
  snes: [[[0x2100, 0x00]]],
  gba: [[[0x04000000, 0x0080, 2]]],
  genesis: [[[0xc00004, 0xc0000000, 4], [0xc00000, 0x0e00, 2]], "VBlank"],
  sms: [[[io(0xbf), 0], [io(0xbf), 0xc0], [io(0xbe), 0x30]], "IRQ"],
  gg: [[[io(0xbf), 0], [io(0xbf), 0xc0], [io(0xbe), 0], [io(0xbe), 0x0f]], "IRQ"],
  pce: [[[0x0402, 0], [0x0403, 0], [0x0404, 0x07], [0x0405, 0]], "VDC"],
  atari7800: [[[0x20, 0x8f]]],
  c64: [[[0xd021, 6]]],
};

slowTest.each(Object.entries(SPLITS))(
  "on the %s a write is drawn where the picture changes",
  async (id, [list, interrupt]) => {
    await tab.playing("agent", id, probeOf(id).bootFrames + 4);
    const usual = await events({ kind: "interrupt" });
    if (interrupt) expect(usual.events).toMatchObject([{ name: interrupt }]);
    const { scanlines, dots } = usual.shape.visible;
    await startProgram(id, id === "nes" ? stores(id, [[0x2000, 0]]) : []);
    await call("frame", { op: "step", frames: 2 });
    const isDue = ({ scanline }) => scanline >= scanlines[0] + 30 && scanline < scanlines[0] + 50;
    while (!isDue(await call("cpu"))) await call("cpu", { op: "step", count: 150 });
    await startProgram(id, stores(id, list));
    const result = await events({ kind: "write" });
    const write = result.events.at(-1);
    expect(write.value).toBe(list.at(-1)[1]);
    // This column is clear of the probe's box and of the mark.
    const near = dots[0] + ((dots[1] - dots[0]) * 7) / 8;
    expectSplitAt(result, write, Math.abs(write.dot - near) < 6 ? near - 12 : near);
  },
);

slowTest.each([
  ["nes", [[0x4014, 3]], "DMA"],
  [
    "snes",
    [
      [0x4300, 0],
      [0x4301, 0x22],
      [0x4305, 8],
      [0x4306, 0],
      [0x420b, 1],
    ],
    "DMA",
  ],
  [
    "gba",
    [
      [0x040000d4, 0x08000000, 4],
      [0x040000d8, 0x02000000, 4],
      [0x040000dc, 0x84000001, 4],
    ],
    "DMA 3",
  ],
  [
    "genesis",
    [0x8114, 0x9301, 0x9400, 0x9500, 0x9600, 0x9700, 0x4000, 0x0080].map((word) => [0xc00004, word, 2]),
    "DMA",
  ],
])("the %s's DMA is shown once, at the write that starts it", async (id, list, name) => {
  await tab.playing("agent", id);
  await startProgram(id, stores(id, list));
  const all = (await events({ frame: 20 })).events;
  const start = all.findIndex(({ kind }) => kind === "dma");
  const { pc, cycle } = all[start - 1];
  expect(all.filter(({ kind }) => kind === "dma")).toMatchObject([{ name, pc, cycle }]);
  expect(all[start - 1].value).toBe(list.at(-1)[1]);
  expect(all.length).toBeLessThan(50);
});

slowTest("an Atari 2600's writes to WSYNC come one to a scanline", async () => {
  await tab.playing("agent", "atari2600");
  const { events: waits, shape } = await events({ register: "WSYNC", limit: 1000 });
  const lines = waits.map(({ scanline }) => scanline).filter((line) => line >= 60 && line < 200);
  expect(lines).toEqual(Array.from({ length: 140 }, (_, nth) => 60 + nth));
  expect(shape.dots).toBe(228);
});

slowTest("a Lynx's write is on the line that its vertical timer counts", async () => {
  await tab.playing("agent", "lynx");
  // The timer at $FD0A counts down from 104. This is `lda`, `cmp` and `bne`.
  const waitFor = (line) => [0xad, 0x0a, 0xfd, 0xc9, line, 0xd0, 0xf9];
  await startProgram("lynx", [
    ...waitFor(70),
    ...stores("lynx", [[0xfda0, 1]]),
    ...waitFor(60),
    ...stores("lynx", [[0xfda0, 2]]),
  ]);
  await call("frame", { op: "step", frames: 3 });
  const found = [];
  for (const frame of [20, 21, 22]) found.push(...(await events({ frame, register: "GREEN0" })).events);
  expect(found.map(({ scanline }) => scanline)).toEqual([101 - 70, 101 - 60]);
});
