import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sha1Hex } from "../../worker/base/hash.ts";
import { applyPatch } from "../../worker/formats/patches/apply.ts";
import { romPatchOf } from "../support/hooking.ts";
import { probeOf } from "../support/probes.ts";
import { probeRom, ROOT } from "../support/roms.ts";
import { slowTest } from "../support/tier.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const { address: ADD_TWICE, inner: INNER } = probeOf("nes").debug.routine;
/** A byte of RAM that the NES probe leaves alone, and padding in its fixed bank. */
const [COUNT, SPARE] = [0x0700, 0xd000];

async function editing(platform = "nes") {
  const call = await tab.playing("agent", platform, 12);
  const step = (frames) => call("frame", { op: "step", frames });
  const counted = async (frames = 5) => {
    await call("memory", { op: "write", address: COUNT, hex: "00" });
    await step(frames);
    return peek(call, COUNT);
  };
  return { call, rom: romPatchOf(call), step, counted };
}

test("a hook counts, is replaced by the next at its address, and goes whole by undo or revert", async () => {
  const { call, rom, counted } = await editing();
  await call("symbols", { op: "define", name: "count", address: COUNT });
  const first = await rom("hook", { address: INNER, asm: "tally: inc count" });
  expect(first).toMatchObject({ live: true, changes: ["flags"], labels: { tally: first.code.address } });
  expect(first.displaced).toBe("C0BD clc\nC0BE adc $12");
  // The probe switches its first bank, though it has only two.
  expect(first.code.bank).toBe(1);
  expect(await counted()).toBe(10);

  const second = await rom("hook", { address: INNER, asm: "inc count : inc count" });
  expect(second.notes.join()).toContain("replaces the hook");
  const beside = await rom("hook", { address: ADD_TWICE + 3, asm: "pha : lda #0 : pla : inc count" });
  expect(beside.changes).toEqual(["flags"]);
  expect(await counted()).toBe(25);
  const { runs } = await rom("free", { bank: 1 });
  expect(Number(runs[0].offset) + runs[0].length).toBe(Number(beside.code.offset));

  expect(await rom("revert", { offset: second.code.offset, length: 1 })).toMatchObject({
    removedHooks: ["0xC0BD"],
  });
  expect(await counted()).toBe(5);
  for (const expected of [25, 20, 10, 0]) {
    await rom("undo");
    expect(await counted()).toBe(expected);
  }
  expect(await rom("info")).toMatchObject({ changed: 0, live: true });
});

test("a refusal gives the cause and the nearest address that works", async () => {
  const { rom } = await editing();
  const { labels } = await rom("write", {
    address: SPARE,
    asm: "start: clc\nloop: inx\nnop\nnop\nbne loop\nlda peeked\npeeked: lda #1\nldx #2\nend: rts\ndata: .byte 1, 2, 3",
  });
  await rom("hook", { address: ADD_TWICE, asm: `jsr ${SPARE}`, save: true });
  const refusals = [
    [labels.start, /"bne \$d001" at 0xD004 branches to 0xD001.*nearest address that works is 0xD001/],
    [labels.peeked, /"lda \$d009" at 0xD006 reads 0xD009/],
    [labels.end, /needs 3 bytes, and the code ends with "rts".*is 0xD00B/],
    [Number(labels.end) - 1, /inside "ldx #\$02"/],
    [labels.data, /no code is known to reach/],
    [ADD_TWICE + 1, /the hook at 0xC0B6 has its jump there/],
  ];
  for (const [address, error] of refusals)
    await expect(rom("hook", { address, asm: "nop" })).rejects.toThrow(error);
  const hook = (asm, more) => rom("hook", { address: INNER, asm, ...more });
  await expect(hook("nop\nlda missing")).rejects.toThrow(/Line 2.*Unknown name "missing"/);
  await expect(hook("lda table\ntable: .byte 1")).rejects.toThrow(/runs on into its own data/);
  await expect(hook("jmp end\n.res 16000\nend:")).rejects.toThrow(
    /needs 16009 bytes.*none are known to be safe/,
  );
  await expect(hook("nop", { space: 0x1000 })).rejects.toThrow(/not all sure to be mapped/);
});

test("code is written in place, with NOPs to the end of the last old instruction", async () => {
  const { rom } = await editing();
  const address = ADD_TWICE;
  await expect(rom("write", { address, asm: "lda $1234 : clc", length: 3 })).rejects.toThrow(
    /6 bytes with the NOPs/,
  );
  tab.disk.set("edit.s", new TextEncoder().encode("\ufeff  lda PPUSTATUS\r\n  clc\r\n"));
  expect(await rom("write", { address, path: "edit.s" })).toMatchObject({
    hex: "ad022018eaea",
    replaced: "C0B6 jsr $c0bd\nC0B9 jsr $c0bd",
    notes: [expect.stringContaining("2 bytes are now NOP")],
  });
  expect((await rom("write", { address: SPARE, asm: "clc" })).hex).toBe("18");
});

test("free space leaves out what is read, pointed at or edited, and is not safe until play has been checked", async () => {
  const { rom, step } = await editing();
  const runs = async () =>
    (await rom("free", { bank: 1 })).runs.map(({ address, length, confidence }) => [
      Number(address),
      Number(address) + length,
      confidence,
    ]);
  const [[start], ...others] = await runs();
  expect([start < 0xc100, others]).toEqual([true, []]);
  // Only play can tell where this pointer leads.
  await rom("hook", {
    address: INNER,
    asm: "ldx #$e0 : stx $41 : ldy #0 : sty $40 : ldy $0700 : lda ($40),y : lda $d000,x",
    save: true,
  });
  await rom("write", { address: 0xf000, text: "HI" });
  await step(2);
  const after = await runs();
  const isFree = (address) => after.some(([from, to]) => address >= from && address < to);
  const read = 0xe000 + (await peek(tab.session("agent"), COUNT));
  expect([0xcfff, 0xd000, 0xd0ff, read, 0xe800, 0xf002, 0xfff9, 0xfffa].map(isFree)).toEqual([
    true,
    false,
    false,
    false,
    true,
    false,
    false,
    false,
  ]);
  expect(after.map(([, , confidence]) => confidence)).not.toContain("high");

  await step(2000);
  const hurried = await rom("free", { timeBudget: 0.05 });
  expect(hurried).toMatchObject({ isComplete: false, safeBytes: 0 });
});

/** Makes the probe wait in a loop of several instructions, so that its CPU is inside them between frames. */
const WAITS = {
  nes: { offset: 0x5010, asm: "wait: inx : inx : jmp wait" },
  gb: { offset: 0x2100, asm: "ei : nop : wait: halt : jr wait" },
  genesis: { offset: 0x4000, asm: "wait: nop : nop : bra.s wait", space: 0x5000 },
  gba: { offset: 0x1000, asm: ".thumb : wait: nop : nop : nop : b wait", space: 0x3000 },
};

slowTest.for(Object.keys(WAITS))(
  "on the %s, a CPU that is inside the code lives through a hook and its undo",
  async (platform) => {
    const { offset, asm, space } = WAITS[platform];
    const call = tab.session("agent");
    const rom = romPatchOf(call);
    const padded = new Uint8Array(Math.max(0x4000, probeRom(platform).length)).fill(0xff);
    padded.set(probeRom(platform));
    await tab.load(call, `probe.${platform}`, padded);
    await call("frame", { op: "step", frames: 20 });
    const { labels, address, length } = await rom("write", { offset, asm });
    // Outside any interrupt's handler, the loop is interrupted as a game's would be.
    await call("cpu", { op: "step", count: 1000 });
    if (platform === "gba") await call("cpu", { op: "setReg", reg: "cpsr", value: 0xbf });
    await call("cpu", { op: "setReg", reg: "pc", value: address });
    const step = () => call("frame", { op: "step", frames: 1 });
    const isLooping = async () => {
      const { ranges } = await call("watch", { op: "coverage", frames: 2 });
      return ranges.some(
        ({ romOffset, length: size }) =>
          Number(romOffset) <= offset + length && Number(romOffset) + size > offset,
      );
    };
    const settle = async ({ live }) => {
      for (let tries = 0; !live && tries < 20; tries++) live = (await step()) && (await rom("try")).live;
      expect(live).toBe(true);
    };
    await step();
    const notes = [];
    for (let round = 0; round < 6; round++)
      for (const edit of [
        () => rom("hook", { address: labels.wait, asm: "nop : nop", space }),
        () => rom("undo"),
      ]) {
        // The loop would otherwise be at the same instruction in every round.
        await call("frame", { op: "step", frames: 1 + round });
        const result = await edit();
        notes.push(...result.notes);
        await settle(result);
        await step();
        expect(await isLooping(), `round ${round}: ${notes.at(-1)}`).toBe(true);
      }
    expect(notes.join()).toMatch(/so it was moved/);
  },
  120_000,
);

slowTest.for([
  ["gba", "ldr r0, =0x03000100 : ldr r1, [r0] : adds r1, #1 : str r1, [r0]", 0x03000100],
  ["genesis", "addq.b #1, $ff0100", 0xff0100],
  ["gb", "ld hl, $c100 : inc [hl]", 0xc100],
  ["snes", "inc $0100", 0x0100],
])(
  "a hook on the %s ships in a patch with right checksums",
  async ([platform, asm, address]) => {
    const { call, rom, step } = await editing(platform);
    await step(20);
    const { notes } = await rom("hook", {
      address: probeOf(platform).debug.routine.address,
      asm,
      save: true,
    });
    const { patched } = await rom("create", { path: "hook.bps" });
    expect((await rom("boot")).sha1, notes.join()).toBe(patched.sha1);
    expect(sha1Hex(applyPatch(probeRom(platform), { name: "", bytes: tab.disk.get("hook.bps") }).bytes)).toBe(
      patched.sha1,
    );
    const { checksums, hooks } = await rom("info");
    expect([
      checksums.map(({ isRight }) => isRight).includes(false),
      checksums[0].isRight,
      hooks.length,
    ]).toEqual([false, true, 1]);
    await step(30);
    const before = await peek(call, address);
    await step(7);
    expect(((await peek(call, address)) - before) & 0xff).toBe(7);
  },
  60_000,
);

slowTest(
  "where no code is known, the mode is asked for",
  async () => {
    const gba = (await editing("gba")).rom;
    await expect(gba("write", { offset: 0x400, asm: "mov r0, r1" })).rejects.toThrow(/\.arm or \.thumb/);
    const inThumb = await gba("write", { address: probeOf("gba").debug.routine.inner, asm: "nop" });
    expect(inThumb).toMatchObject({ mode: { thumb: true }, modeFrom: "ran" });
    const snes = (await editing("snes")).rom;
    await expect(snes("write", { offset: 0x4000, asm: "lda #1" })).rejects.toThrow(/\.a8/);
    await expect(
      snes("hook", { address: probeOf("snes").debug.routine.inner, asm: "rep #$20" }),
    ).rejects.toThrow(/width of A/);
  },
  60_000,
);

slowTest(
  "the guide's calls give the demo nine lives and count its games",
  async () => {
    const call = tab.session("agent");
    tab.disk.set("demo/demo.nes", new Uint8Array(readFileSync(join(ROOT, "public/demo/demo.nes"))));
    const guide = readFileSync(join(ROOT, "docs/hack.md"), "utf8");
    const sections = guide.split(/^## /m).filter((section) => /^(Change|Add) code/.test(section));
    await call("loadMedia", { path: "demo/demo.nes" });
    await call("symbols", { op: "define", name: "lives", address: 0x17, type: "u8" });
    await call("frame", { op: "step", frames: 60 });
    for (const [, tool, json] of sections.join("").matchAll(/^(\w+) (\{.*\})$/gm))
      await call(tool, JSON.parse(json));
    await call("host", { op: "reset" });
    await call("frame", { op: "step", frames: 60 });
    const games = await peek(call, 0x7ff);
    await call("input", { op: "press", buttons: ["start"], frames: 5 });
    expect([await peek(call, "lives"), await peek(call, 0x7ff)]).toEqual([9, (games + 1) & 0xff]);
  },
  60_000,
);

slowTest("another session's hook is replaced only by force, and data may follow a branch", async () => {
  const { call, rom, counted } = await editing();
  const asm = `lda one : clc : adc ${COUNT} : sta ${COUNT} : bne done : beq done\none: .byte 1\ndone:`;
  expect((await rom("hook", { address: INNER, asm, save: true })).notes.join()).toContain("always be taken");
  const { machine } = await call("host", {});
  const other = (more) =>
    romPatchOf(tab.session("other"))("hook", { machine, address: INNER, asm: "nop", ...more });
  await expect(other({})).rejects.toThrow("a hook that another session made");
  expect(await counted()).toBe(10);
  expect((await other({ force: true })).notes.join()).toContain("the hook that another session made");
  expect(await counted()).toBe(0);
});

slowTest.each([
  ["nes", probeRom("nes")],
  ["snes", probeRom("snes")],
  // Without its padding, this ROM has to grow.
  ["genesis", probeRom("genesis").map((byte, at, rom) => (at > 0x1000 && byte === rom.at(-1) ? at : byte))],
])(
  "padding on the %s stays free beside the hooks of a loaded patch",
  { timeout: 120_000 },
  async (platform, bytes) => {
    const call = tab.session("agent");
    const rom = romPatchOf(call);
    const play = () => call("frame", { op: "step", frames: 30 });
    const hook = async (address) => {
      const { code, needs } = await rom("hook", { address, asm: "nop", save: true });
      if (needs === "boot") await rom("boot");
      await play();
      return code;
    };
    const { address, inner } = probeOf(platform).debug.routine;
    await tab.load(call, "game.rom", bytes, { platform });
    await play();
    await hook(address);
    const loadAsPatch = async () => {
      const before = await rom("free", { length: 64 });
      await rom("create", { path: "hook.bps" });
      await tab.load(call, "game.rom", bytes, { platform, patches: ["hook.bps"] });
      await play();
      return before;
    };
    const highBytes = ({ runs }) =>
      runs.reduce((sum, { confidence, length }) => sum + (confidence === "high" ? length : 0), 0);
    const before = highBytes(await loadAsPatch());
    expect(before).toBeGreaterThan(1000);
    expect((await hook(inner)).confidence).toBe("high");
    expect(highBytes(await loadAsPatch())).toBeGreaterThan(before - 200);
    expect(highBytes(await rom("free", { length: 64 }))).toBeGreaterThan(before - 200);
  },
);
