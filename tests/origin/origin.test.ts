import { describe, expect, test } from "vitest";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { disk } from "../support/c64-media.ts";
import { probeOf } from "../support/probes.ts";
import { probeRom } from "../support/roms.ts";
import { platformsOf, slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";
import { bytesAt, CONSOLES, romOf, started } from "./roms.ts";

const tab = useWorkspace();
const step = (call, frames) => call("frame", { op: "step", frames });
const originIn = (call) => (args) => call("watch", { op: "origin", ...args });

describe("a value that is not from the ROM", () => {
  test("is put down to a call, a cheat, a state, power-on, a controller or a counter", async () => {
    const call = await tab.playing();
    const origin = originIn(call);
    const { scratch, echo, counter, buttons } = probeOf("nes");
    const other = async (args) => {
      const { origins, others } = await origin(args);
      expect(origins.filter(({ unchanged }) => unchanged)).toEqual([]);
      return others[0];
    };
    expect(await other({ address: 0x7f0 })).toMatchObject({ from: "powerOn" });
    expect(await other({ address: counter })).toMatchObject({ from: "unfinished", frame: 4 });
    expect(await other({ address: 0x7f0, maxFrames: 5 })).toMatchObject({ from: "unfinished", frame: 15 });
    expect((await origin({ address: buttons[0].address })).others).toMatchObject([{ from: "controller" }]);

    await call("memory", { op: "write", address: scratch, hex: "5a" });
    await step(call, 3);
    expect(await other({ address: echo })).toMatchObject({
      from: "outside",
      frame: 20,
      what: /memory write call/,
      via: [{ frame: 22 }],
    });

    await call("cheats", {
      op: "apply",
      code: `${scratch.toString(16).padStart(4, "0")}:33`,
      name: "steady",
    });
    await step(call, 3);
    expect((await other({ address: echo })).what).toBe('It was set by the cheat "steady".');

    await call("state", { op: "save", name: "here" });
    await call("state", { op: "load", name: "here" });
    await step(call, 1);
    expect((await other({ address: 0x7f0 })).what).toBe("It was set by a loaded state.");
  });

  slowTest("is put down to a write that was made inside a frame, from that instruction on", async () => {
    const { rom } = await romOf("nes", "lda table : sta $10 : lda $10 : sta $11 : lda $10 : sta $12", {
      table: [7],
    });
    const call = tab.session("agent");
    await tab.load(call, "game.nes", rom);
    await call("cpu", { op: "step", count: 8 });
    await call("memory", { op: "write", address: 0x10, hex: "07" });
    await step(call, 3);
    const { origins, others } = await originIn(call)({ address: 0x11, length: 2 });
    expect(origins).toMatchObject([{ how: "copied", bytes: "0" }]);
    expect(others).toMatchObject([{ from: "outside", bytes: "1" }]);
  });

  slowTest("is not put down to power-on when another processor has written it", async () => {
    const call = await tab.playing("agent", "snes");
    const { others } = await originIn(call)({ region: "aram", offset: 0xf4, length: 2 });
    expect(others).toMatchObject([{ from: "unknown" }]);
  });
});

test("a constant gives its instruction, and a byte is followed in a register from frame to frame", async () => {
  const source =
    "ldy table : ldx #5\nnext: bit $2002 : bpl next : dex : bne next : sty $10\nset: lda #$42 : sta $11\nclear: lda $10 : and #0 : sta $12";
  const { rom, offsetOf } = await romOf("nes", source, { table: [7] });
  const call = await started(tab, "nes", rom);
  await step(call, 4);
  const before = await call("host", { op: "status" });
  const { origins } = await originIn(call)({ address: 0x10, length: 3 });
  expect(origins.map(({ romOffset, how, unchanged }) => [Number(romOffset), how, unchanged])).toEqual([
    [offsetOf("table"), "copied", true],
    [offsetOf("set") + 1, "constant", true],
    [offsetOf("clear") + 2, "constant", false],
  ]);
  expect(origins[0].via[1].frame - origins[0].via[0].frame).toBeGreaterThanOrEqual(4);
  expect(origins[1].constantIn).toMatchObject({ instruction: "lda #$42" });
  expect(await call("host", { op: "status" })).toEqual(before);
});

slowTest(
  "a value is followed through frames that are far apart, and a counter goes on where it stopped",
  async () => {
    const source = `lda table : sta $10 : sta $300 : ldx #0
    again: ldy #20
    frame: bit $2002 : bpl frame : dey : bne frame
    inc $10 : lda $300,x : inx : sta $300,x : lda #0 : jmp again`;
    const { rom, offsetOf } = await romOf("nes", source, { table: [7] });
    const call = await started(tab, "nes", rom);
    const origin = originIn(call);
    await call("runUntil", { condition: "u8[0x10] == 7 + 20", maxFrames: 1000 });
    const table = { romOffset: expect.toSatisfy((offset) => Number(offset) === offsetOf("table")) };
    expect((await origin({ address: 0x300 + 20 })).origins[0]).toMatchObject({ ...table, unchanged: true });

    const { others } = await origin({ address: 0x10 });
    expect(others).toMatchObject([{ from: "unfinished", address: "0x0010" }]);
    await call("timeline", { op: "seek", frame: others[0].frame });
    expect(await bytesAt(call, { address: 0x10, length: 1 })).toEqual([7 + 20 - 16]);
    expect((await origin({ address: 0x10 })).origins).toContainEqual(expect.objectContaining(table));
  },
);

slowTest("the snapshots that a search leaves have their pictures", async () => {
  const call = await tab.playing("agent", "sms", 1);
  const screen = async () => (await call("frame", { op: "screenshot", scale: 1 })).images[0].bytes;
  const screens = [];
  for (let frame = 2; frame <= 100; frame++) {
    await step(call, 1);
    screens[frame] = await screen();
  }
  await originIn(call)({ address: 0xd800 });
  for (let frame = 2; frame <= 100; frame++) {
    await call("timeline", { op: "seek", frame });
    expect(Buffer.compare(await screen(), screens[frame]), `frame ${frame}`).toBe(0);
  }
});

slowTest("the way lists the read, and then each routine by its last store", async () => {
  const source =
    "jsr fetch : jsr show : jmp wait\nfetch: lda table : sta $10 : ldx $10 : stx $11 : rts\nshow: lda $11 : sta $12 : rts";
  const { rom, labels } = await romOf("nes", source, { table: [7] });
  const { origins } = await originIn(await started(tab, "nes", rom))({ address: 0x12 });
  expect(origins[0].via.map(({ routine, to }) => [Number(routine), to?.address])).toEqual([
    [labels.fetch, undefined],
    [labels.fetch, "0x0011"],
    [labels.show, "0x0012"],
  ]);
});

slowTest("inside a frame, only what has run so far counts, and the machine stays there", async () => {
  const { rom, offsetOf } = await romOf("nes", "lda first : sta $10 : lda second : sta $10", {
    first: [1],
    second: [2],
  });
  const call = tab.session("agent");
  await tab.load(call, "game.nes", rom);
  await call("cpu", { op: "step", count: 7 });
  const before = await call("cpu");
  const { origins } = await originIn(call)({ address: 0x10 });
  expect(origins.map(({ romOffset }) => Number(romOffset))).toEqual([offsetOf("first")]);
  expect(await call("cpu")).toEqual(before);
});

slowTest("a block move that takes several frames is followed from its start", async () => {
  const { rom, offsetOf } = await romOf(
    "pce",
    "lda table : sta $2300 : tin $2000, $2301, 1 : tai $2300, $2400, 1 : tai table, $2500, $c000",
    { table: [9, 8] },
  );
  const { origins } = await originIn(await started(tab, "pce", rom))({ address: 0x2500 });
  expect(Number(origins[0].romOffset)).toBe(offsetOf("table"));
});

slowTest(
  "a C64 program that the KERNAL loads from a disk is found in its sectors",
  async () => {
    const { rom, offsetOf } = await romOf("c64", "lda table + 300 : sta $3000", {
      table: Array.from({ length: 400 }, (_, at) => at % 251),
    });
    const image = disk(rom.subarray(0, 600));
    const call = tab.session("agent");
    await tab.load(call, "game.d64", image);
    await call("runUntil", { condition: "u8[0x3000] == 49", maxFrames: 3000 });
    const { origins } = await originIn(call)({ address: 0x3000 });
    const inProgram = offsetOf("table") + 300;
    expect(Number(origins[0].romOffset)).toBe(
      0x15000 + 256 * Math.floor(inProgram / 254) + 2 + (inProgram % 254),
    );
  },
  120_000,
);

test.each(platformsOf(Object.keys(CONSOLES), "nes"))(
  "%s: a change to a pixel's colour in the ROM changes that pixel",
  async (id) => {
    const { picture, bootFrames } = probeOf(id);
    const screen = async (call) =>
      decodePng((await call("frame", { op: "screenshot", scale: 1 })).images[0].bytes);
    const call = await tab.playing("agent", id, bootFrames);
    const before = await screen(call);
    for (const [x, y] of picture.points.slice(1, 3)) {
      const { origins } = await originIn(call)({ at: [x, y] });
      const colour = origins.find(({ part, how }) => part === "colour" && how !== "index");
      const rom = probeRom(id);
      for (let at = 0; at < colour.length; at++) rom[Number(colour.romOffset) + at] ^= 0x66;
      const other = tab.session("other");
      await tab.load(other, `other.${id}`, rom, { platform: id });
      await step(other, bootFrames);
      expect((await screen(other)).pixels[y * before.width + x], `${x}, ${y}`).not.toBe(
        before.pixels[y * before.width + x],
      );
    }
  },
  120_000,
);

test("a tile in CHR ROM is its own origin, and bad arguments say what to give", async () => {
  const origin = originIn(await tab.playing());
  const { drawn, origins } = await origin({ at: [64, 64] });
  expect(origins[0]).toMatchObject({ part: "tile", how: "copied", unchanged: true, length: 16, via: [] });
  expect(Number(origins[0].romOffset)).toBe(0x8010 + 16 * drawn.tile);
  await expect(origin({})).rejects.toThrow('Give "address", or "region" and "offset", or else a pixel');
  await expect(origin({ at: [1, 1], address: 0 })).rejects.toThrow('Give "address"');
  await expect(origin({ at: [256, 0] })).rejects.toThrow("outside the screen, which is 256 by 240");
  await expect(origin({ address: 0x4016 })).rejects.toThrow("cannot be reached");
});
