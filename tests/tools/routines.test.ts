import { describe, expect, test } from "vitest";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { platforms } from "../../worker/platforms/index.ts";
import { assembled } from "../analysis/assembled.ts";
import { platformsOf } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();

/** It runs state 0 for ever. Bank 1 is mapped, and bank 2 has other code at the same address. */
const GAME = `
  start: ldx #$ff : txs : lda #0 : sta $10 : sta $11 : lda #1 : sta $e001
  loop: jsr update : jsr $8000 : jmp loop
  update: lda $11 : beq calm
  rare: jsr hurt
  calm: inc $0812 : lda $10 : jsr engine
  table: .word playing, paused
  playing: ldx $13 : lda speeds,x : sta $0300,x : rts
  paused: lda #2 : sta $e00c : jsr $8000 : lda $14 : sta $e00c
  unsure: jsr $8000 : rts
  hurt: dec $12 : lda #0 : sta $2009 : rts
  engine: asl a : tay : pla : sta $04 : pla : sta $05 : iny : lda ($04),y : sta $06 : iny : lda ($04),y : sta $07 : jmp ($0006)
  speeds: .byte 1, 2, 3, 4
  unused: inx : rts`;

async function playing() {
  const { rom, labels } = await assembled(
    "uxrom",
    GAME,
    [0x8000, 0x4010, "inc $20 : rts"],
    [0x8000, 0x8010, "dec $12 : rts"],
  );
  const call = tab.session("agent");
  await tab.load(call, "game.nes", rom);
  const at = Object.fromEntries(
    Object.entries(labels).map(([name, offset]) => [name, `0x${(offset - 16).toString(16).toUpperCase()}`]),
  );
  await call("frame", { op: "step", frames: 3 });
  return { call, at, disasm: (op, args) => call("disasm", { op, ...args }) };
}

test("xrefs finds what has not run, through mirrors, indexes, tables and banks", async () => {
  const { disasm, at } = await playing();
  const xrefs = async (args) => (await disasm("xrefs", args)).xrefs;
  expect(await xrefs({ address: 0x12 })).toMatchObject([
    { instruction: "inc $0812", kind: "data", access: "read, write", ran: true },
    { instruction: "dec $12", bank: 2, count: 0, ran: false },
    { instruction: "dec $12", pc: at.hurt, count: 0, ran: false },
  ]);
  expect(await xrefs({ address: "PPUMASK" })).toMatchObject([
    { instruction: "sta PPUMASK", access: "write", ran: false },
  ]);
  expect(await xrefs({ address: 0x305 })).toMatchObject([
    { instruction: "sta $0300,x", base: "0x0300", ran: true },
  ]);
  expect(await xrefs({ address: Number(at.speeds) + 2 })).toMatchObject([
    { base: at.speeds, access: "read" },
  ]);
  expect((await xrefs({ address: at.paused })).map(({ kind, ran }) => [kind, ran])).toEqual([
    ["jump", false],
    ["table", false],
  ]);
  expect(await xrefs({ address: at.start })).toMatchObject([{ kind: "vector", pc: "0xFFFC" }]);

  const unsure = { pc: at.unsure, ran: false, bankUnknown: true };
  expect(await xrefs({ address: 0x8000, bank: 1 })).toMatchObject([{ kind: "call", ran: true }, unsure]);
  const inBank2 = await xrefs({ offset: 0x8010 });
  expect(inBank2).toMatchObject([{ kind: "call", ran: false }, unsure]);
  expect(inBank2[0].bankUnknown).toBeUndefined();
  await expect(disasm("xrefs")).rejects.toThrow(/Give the "address"/);
});

test("routine gives a listing and all that it touches, and follows play and edits", async () => {
  const { call, disasm, at } = await playing();
  await call("symbols", { op: "define", name: "hurt", address: at.hurt });
  await call("symbols", { op: "define", name: "is_hit", address: 0x11 });
  await call("symbols", { op: "comment", address: 0x11, text: "Set by a collision." });
  const update = await disasm("routine", { address: Number(at.playing) + 1 });
  expect(update).toMatchObject({
    pc: at.update,
    count: 17,
    countRun: 9,
    callers: [{ name: "reset", at: at.loop, ran: true }],
    callees: [
      { name: "hurt", ran: false },
      { pc: at.engine, ran: true },
      { bank: 2, ran: false },
      { bankUnknown: true },
    ],
    hardware: [{ address: "0xE00C", access: "write", ran: false }],
    data: [{ address: at.speeds, indexed: true }],
  });
  expect(update.variables).toContainEqual({
    name: "is_hit",
    address: "0x0011",
    access: "read",
    comment: "Set by a collision.",
  });
  expect(update.text).toContain(`${at.rare.slice(2)}? jsr hurt\n${at.calm.slice(2)} inc $0812`);
  expect(update.text).toContain(`; to ${at.playing.slice(2)}, ${at.paused.slice(2)}`);
  expect((await disasm("routine", { address: at.engine })).count).toBe(13);
  expect((await disasm("routine", { address: 0x8000, bank: 2 })).text).toBe("8000? dec $12\n8002? rts");

  const rest = await disasm("routine", { address: at.update, skip: 15, limit: 1 });
  expect(rest).toMatchObject({ text: `${at.unsure.slice(2)}? jsr $8000 ; bank unknown`, next: 16 });
  await expect(disasm("routine", { address: at.table })).rejects.toThrow(/is data, so it is in no routine/);
  await expect(disasm("routine", { address: at.unused })).rejects.toThrow(/no known code leads there/);
  await expect(disasm("routine", { address: 0x300 })).rejects.toThrow(/is not in the ROM/);

  await call("memory", { op: "write", address: 0x11, hex: "01" });
  await call("frame", { op: "step", frames: 1 });
  expect(await disasm("routine", { address: "hurt" })).toMatchObject({
    countRun: 4,
    hardware: [{ name: "PPUMASK" }],
  });
  await call("romPatch", { op: "write", address: at.rare, asm: `jsr ${at.unused}` });
  expect((await disasm("routine", { address: at.unused })).callers).toMatchObject([
    { pc: at.update, ran: false },
  ]);
});

test("callGraph gives the routines around one, and functions lists those that were not called", async () => {
  const { disasm, at } = await playing();
  const { routines, images } = await disasm("callGraph", { address: at.hurt });
  expect(routines).toMatchObject([
    { name: `3:${at.hurt}`, level: 0, ran: false },
    { name: `3:${at.update}`, level: -1, ran: true, mayCall: [`3:${at.hurt}`] },
    { name: "reset", level: -2, called: [`3:${at.update}`] },
  ]);
  const { pixels } = decodePng(images[0].bytes);
  expect(new Set(pixels).size).toBeGreaterThan(4);
  const near = await disasm("callGraph", { address: at.start, depth: 1 });
  expect(near.routines.map(({ name }) => name)).toEqual(["reset", `3:${at.update}`, "1:0x8000"]);

  const listed = async (all) => (await disasm("functions", { all })).functions.map(({ pc }) => pc);
  expect(await listed(false)).not.toContain(at.hurt);
  expect(await listed(true)).toContain(at.hurt);
});

describe.each(platformsOf(platforms.map(({ id }) => id)))("%s", (platform) => {
  test("a routine of the probe is listed, and its graph is drawn", async () => {
    const call = await tab.playing("agent", platform, platform === "c64" ? 200 : 30);
    const { functions } = await call("disasm", { op: "functions", all: true, frames: 2 });
    const { pc } = functions.findLast(({ ran, romOffset }) => ran && romOffset);
    const routine = await call("disasm", { op: "routine", address: pc });
    expect(routine.pc).toBe(pc);
    expect(routine.countRun).toBeGreaterThan(0);
    expect(JSON.stringify(routine).length).toBeLessThan(8000);
    const [variable] = [...routine.variables, ...routine.hardware];
    if (variable)
      expect((await call("disasm", { op: "xrefs", address: variable.address })).count).toBeGreaterThan(0);
    expect((await call("disasm", { op: "callGraph", address: pc })).images).toHaveLength(1);
  });
});
