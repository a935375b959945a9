import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { STARTER_PLATFORMS, scaffold } from "../../relay/local/building/scaffold.ts";
import { probesFor } from "../support/probes.ts";
import { BUILDING, project } from "../support/projects.ts";
import { slowTest } from "../support/tier.ts";
import { buildTimed } from "../support/timed.ts";
import { timing } from "../support/timing.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const bySymbol = ({ functions }) => Object.fromEntries(functions.map((row) => [row.symbol, row]));
const profiler = (call) => (args) => call("watch", { op: "profile", limit: 1000, ...args });

/** `timed.s`, at frame 20. */
async function timed({ symbols = true } = {}) {
  const { folder, at } = buildTimed(symbols);
  const call = tab.session("agent", { folder });
  await call("loadMedia", { path: "timed.nes" });
  const step = (frames) => call("frame", { op: "step", frames });
  const set = (address, hex) => call("memory", { op: "write", address, hex });
  await step(20);
  return { call, at, step, set, profile: profiler(call) };
}

/** For one frame: the calls, the cycles of its own, and those with its callees. */
const KNOWN = {
  outer: [1, 23, 23 + 43 + 16 + 170],
  recurse: [3, 43, 43],
  leaf: [2, 16, 16],
  delay: [1, 170, 170],
  first: [1, 6, 6],
  second: [1, 10, 10],
  nmi: [1, 24, 30],
  tick: [1, 6, 6],
};
const SLOW_CYCLES = 2 + 30 * (2 + 256 * 5 - 1 + 5) - 1 + 6;
const countsOf = ({ calls, cycles, totalCycles }) => [calls, cycles, totalCycles];

describe("a program of known times", () => {
  test("each routine has exactly its cycles, in new frames and in the past", async () => {
    const { profile, call } = await timed();
    const result = await profile({ frames: 10 });
    const rows = bySymbol(result);
    for (const [name, counts] of Object.entries(KNOWN))
      expect(countsOf(rows[name]), name).toEqual(counts.map((count) => count * 10));
    expect([rows.first, rows.second]).toMatchObject([0, 1].map((bank) => ({ pc: "0x8000", bank })));
    expect(rows.nmi).toMatchObject({ interrupt: true, source: expect.stringMatching(/^timed\.s:\d+$/) });
    expect(rows.main.calls).toBe(0);
    expect(rows.main.totalCycles + rows.nmi.totalCycles + rows.wait.idleCycles).toBe(result.cycles);
    expect(result).toMatchObject({ from: 20, to: 30, idlePercent: 98.8, overrunFrames: 0, overruns: [] });
    expect(await profile({ from: 20 })).toEqual(result);

    await call("timeline", { op: "seek", frame: 12 });
    expect(await profile({ from: 20, to: 30 })).toEqual({ ...result, frame: 12 });
    await expect(profile({ to: 31 })).rejects.toThrow("the run ends at frame 30");
    await expect(profile({ from: 9, to: 8 })).rejects.toThrow('after "to"');
  });

  test("with no symbols, the same routines are found from their calls", async () => {
    const { functions } = await (await timed({ symbols: false })).profile({ frames: 1 });
    expect(functions.map(countsOf)).toEqual(expect.arrayContaining(Object.values(KNOWN)));
    expect(functions.flatMap(({ symbol }) => symbol ?? [])).toEqual(["(entered before these frames)"]);
  });

  test("a slow frame is named with its routine, which is not charged for the interrupt in it", async () => {
    const { profile, step, set, at } = await timed();
    await set("is_slow", "01");
    await step(10);
    const result = await profile({ from: 15, path: "game.json" });
    expect(countsOf(bySymbol(result).slow)).toEqual([1, SLOW_CYCLES, SLOW_CYCLES]);
    expect(result).toMatchObject({ overrunFrames: 1, busiestFrame: 20 });
    expect(result.overruns).toMatchObject([{ frame: 20, frames: 1, path: "main > slow" }]);
    expect(result.lastIdlePercents.slice(4, 8)).toEqual([99, 0, 69, 99]);

    const { shared, profiles } = JSON.parse(readFileSync(at("game.json"), "utf8"));
    const [{ samples, weights, endValue }] = profiles;
    const paths = samples.map((stack) => stack.map((frame) => shared.frames[frame].name).join(" "));
    expect([sum(weights), endValue]).toEqual([result.cycles, result.cycles]);
    expect(sum(weights.filter((_, nth) => paths[nth].endsWith("(idle)")))).toBe(result.idleCycles);
    expect(paths.join()).toContain("main slow,nmi,nmi tick,nmi,main slow,main");
    expect(paths).toContain("main outer recurse recurse recurse");
    await expect(profile({ path: "link.cfg" })).rejects.toThrow("overwrite");
  });

  test("a profile can start and end inside a frame, and go through a reset", async () => {
    const { profile, call, step } = await timed();
    await call("breakpoint", { op: "add", on: "pc", address: "delay" });
    await call("breakpoint", { op: "continue" });
    const before = await profile({ from: 20 });
    const after = await profile({ frames: 1 });
    expect([bySymbol(before).delay, bySymbol(after).recurse]).toEqual([undefined, undefined]);
    expect(countsOf(bySymbol(after).delay)).toEqual(KNOWN.delay);
    expect(before.cycles + after.cycles).toBe((await profile({ from: 20 })).cycles);

    await call("host", { op: "reset" });
    await step(10);
    const { functions } = await profile({ from: 20 });
    expect(functions.filter(({ interrupt }) => interrupt).map(({ symbol }) => symbol)).toEqual(["nmi"]);
  });

  test("a wait that counts is idle if the interrupt ends it, or if it is named", async () => {
    const { profile, step, set } = await timed();
    await set("way", "01");
    await step(20);
    expect(await profile({ frames: 5 })).toMatchObject({ idlePercent: 98.8, overrunFrames: 0 });

    await set("way", "02");
    await step(20);
    const unnamed = await profile({ from: 60 });
    expect(unnamed).toMatchObject({ idlePercent: 0, notes: [expect.stringContaining('"idle"')] });
    expect(unnamed.overruns).toBeUndefined();
    for (const idle of ["wait", "poll@loop"])
      expect((await profile({ from: 60, idle })).idlePercent).toBeGreaterThan(98);
    expect((await profile({ from: 60, idle: "slow" })).notes.join()).toContain("No routine or loop");
  });
});

test.for(probesFor("gb").map((probe) => [probe.platform.id, probe]))(
  "%s: work and idle time add up to the frames, and the game runs as it does unwatched",
  async ([id, probe]) => {
    const call = await tab.playing("agent", id, probe.bootFrames + 10);
    const result = await profiler(call)({ frames: 30 });
    expect(sum(result.functions.map(({ cycles }) => cycles)) + result.idleCycles).toBe(result.cycles);
    expect(result.cycles / 30 / timing[id].frame[0]).toBeCloseTo(1, 2);
    expect(result.idlePercent).toBeGreaterThan(50);
    // The 2600's probe counts its lines, and so never waits for a frame.
    expect(result.overrunFrames).toBe(id === "atari2600" ? undefined : 0);

    expect(await profiler(call)({ from: result.from })).toEqual(result);
    const plain = await tab.playing("other", id, probe.bootFrames + 40);
    const ram = async (on) => (await on("memory", { op: "read", address: probe.counter, length: 8 })).hex;
    const picture = async (on) => (await on("frame", { op: "screenshot" })).images;
    expect([await ram(call), await picture(call)]).toEqual([await ram(plain), await picture(plain)]);
  },
);

const APART = "#ifdef __GNUC__\n__attribute__((noinline))\n#endif";
/** The slow routine writes a volatile, so that no compiler leaves it out. */
const PLANTED = `
volatile uint8_t is_slow;
static volatile unsigned spun;
${APART}
void dawdle(void) { for (spun = 0; spun < 30000u; ++spun) {} }
`;
/** A wait in C whose test is a call. The GBA's starter counts no vertical blanks, so it polls the line. */
const POLLING = (id) => `
${APART}
uint8_t phase(void) { return ${id === "gba" ? "*(volatile uint16_t *)0x04000006 == 160" : "crt0_vblanks"}; }
${APART}
void spin(void) { uint8_t was = ${id === "gba" ? "0; while (phase()) {}" : "phase();"} while (phase() == was) {} }
`;

async function starter(id, edits) {
  const game = project({});
  await scaffold(id, game.folder, BUILDING);
  for (const [name, edit] of Object.entries(edits))
    game.write({ [name]: edit(readFileSync(game.at(name), "utf8")) });
  const { ok, rom, diagnostics } = await game.build();
  expect(ok, JSON.stringify(diagnostics)).toBe(true);
  const call = tab.session("agent", { folder: game.folder });
  await call("loadMedia", { path: rom });
  await call("frame", { op: "step", frames: 120 });
  return { call, profile: profiler(call) };
}

slowTest.for(STARTER_PLATFORMS)(
  "the %s starter is mostly idle, until a slow routine makes it overrun",
  async (id) => {
    const plant = (text) =>
      text.replace("static void update(void) {", `${PLANTED}$&\n    if (is_slow) { is_slow = 0; dawdle(); }`);
    const { call, profile } = await starter(id, { "main.c": plant });
    const usual = await profile({ frames: 60 });
    expect([usual.overrunFrames, usual.notes]).toEqual([0, undefined]);
    expect(usual.idlePercent).toBeGreaterThan(60);
    expect(usual.functions.find(({ symbol }) => /^_?read_pad$/.test(symbol)).calls).toBe(60);
    // Its loop checks a counter after each halt, and none of that is work, wherever the replay starts.
    const wait = usual.functions.find(({ symbol }) => /crt0_wait_vblank$/.test(symbol));
    if (id === "sms") expect(wait.cycles).toBe(60 * (10 + 7 + 10));
    const main = usual.functions.find(({ symbol }) => /^_?main$/.test(symbol));
    const interrupts = usual.functions
      .filter(({ interrupt }) => interrupt)
      .map(({ totalCycles }) => totalCycles);
    expect(main.totalCycles + sum(interrupts) + usual.idleCycles).toBe(usual.cycles);

    await call("memory", { op: "write", address: "is_slow", hex: "01" });
    const { overruns } = await profile({ frames: 120 });
    expect(overruns).toHaveLength(1);
    expect([180, 181]).toContain(overruns[0].frame);
    expect(overruns[0].path).toMatch(/^_?main > .*dawdle$/);
  },
);

slowTest.for(["nes", "gb", "sms", "genesis", "gba"])(
  "%s: a wait that is written in C is idle",
  async (id) => {
    const poll = (text) =>
      text.replace(
        /void next_frame\(void\) \{([^}]*?)crt0_wait_vblank/,
        `${POLLING(id)}void next_frame(void) {$1spin`,
      );
    const result = await (await starter(id, { "console.c": poll })).profile({ frames: 60 });
    const spin = result.functions.find(({ symbol }) => /^_?spin$/.test(symbol));
    expect(spin.idleCycles / result.cycles).toBeGreaterThan(0.6);
    expect(spin.totalCycles / result.cycles).toBeLessThan(0.01);
    expect(result.overrunFrames).toBe(0);
  },
);
