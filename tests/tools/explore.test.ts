import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { captureName } from "../../web/panels/regression/capture-name.ts";
import { testsAmong } from "../../web/panels/regression/chosen-files.ts";
import { captureOf } from "../../worker/base/protocol/exploration.ts";
import { TimeSlicer } from "../../worker/base/time-slicer.ts";
import { Core } from "../../worker/cores/libretro/core.ts";
import { Archive } from "../../worker/features/explorer/archive.ts";
import { Novelty } from "../../worker/features/explorer/novelty.ts";
import { Random } from "../../worker/features/explorer/random.ts";
import { Rollout } from "../../worker/features/explorer/rollout.ts";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { readBytes } from "../support/cores.ts";
import { buildDemo, demoLabels, demoRom } from "../support/demo.ts";
import { probePath, ROOT } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { casesOf, slowTest } from "../support/tier.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const call = tab.session("agent");
afterEach(() => vi.restoreAllMocks());

const FAULTS = ["none", "jam", "deaf", "frozen", "loading", "viewer", "astray"];
const ROOM = 2;

async function maze(fault) {
  const cwd = scratchFolder();
  const source = join(import.meta.dirname, "explore-maze.s");
  execFileSync("ca65", ["-D", `FAULT=${FAULTS.indexOf(fault)}`, "-o", "maze.o", source], { cwd });
  execFileSync("ld65", ["-C", join(ROOT, "tests/probes/nes/link.cfg"), "-o", "maze.nes", "maze.o"], { cwd });
  await tab.load(call, "game.nes", await readBytes(join(cwd, "maze.nes")));
  await call("frame", { op: "step", frames: 10 });
}

test("a goal is reached, shrunk and marked, and the machine stays where it was", async () => {
  await maze("none");
  await call("symbols", { op: "define", name: "room", address: ROOM, type: "u8" });
  const result = await call("explore", { goal: "room == 3", cells: ["room"], workers: 1 });
  expect(result).toMatchObject({
    frame: 10,
    stopped: "goal",
    goalReached: true,
    findings: [{ kind: "goal" }],
  });
  const [{ mark, frame, inputFrames, steps }] = result.findings;
  expect(inputFrames).toBeLessThanOrEqual(6);
  expect(decodePng(result.images[0].bytes).width).toBeGreaterThan(256);
  expect(await peek(call, ROOM)).toBe(0);

  await call("input", { op: "sequence", steps });
  expect(await peek(call, ROOM)).toBe(3);
  await call("frame", { op: "step", frames: 5 });
  await tab.reload();
  expect((await call("timeline", { op: "seek", mark })).frame).toBe(frame);
  expect(await peek(call, ROOM)).toBe(3);
});

test("many short stretches of play still let the watchdog's pings in", async () => {
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => now);
  const yielded = vi.spyOn(TimeSlicer.prototype, "yield");
  const emulator = { hold() {}, runFrame: () => ++now > 0, takeCaveats: () => [] };
  const rollout = new Rollout(emulator, undefined, { pad: { port: 0, buttons: [] }, held: [[]] }, 0);
  for (let stretch = 0; stretch < 12; stretch++) await rollout.play(new Uint32Array(10), () => false);
  expect([rollout.framesRun, yielded.mock.calls.length]).toEqual([120, 2]);
});

const ASTRAY = ["astray", "crash", /holds nothing, 0x4c4c/i];
const HANGS = [
  ["deaf", "hang", /stops reading/],
  ["frozen", "hang", /never changes/],
];
test.for(casesOf([ASTRAY], HANGS))("a game that goes %s is one %s", async ([fault, kind, detail]) => {
  await maze(fault);
  const { findings } = await call("explore", { frames: 2880, patience: 1, shrink: false, workers: 1 });
  expect(findings).toMatchObject([{ kind, detail: expect.stringMatching(detail) }]);
  await call("timeline", { op: "seek", mark: findings[0].mark });
  await call("input", { op: "press", buttons: ["left"], frames: 30 });
  expect(await peek(call, ROOM)).toBe(3);
});

test.for([
  [true, 960],
  [false, 2880],
])("with coverage %s, a jam is one crash with its last instructions", async ([coverage, frames]) => {
  await maze("jam");
  await call("symbols", { op: "define", name: "frames", address: 0, type: "u8" });
  const result = await call("explore", { frames, coverage, patience: 1, shrink: coverage, workers: 1 });
  expect(result.findings).toMatchObject([{ kind: "crash", detail: expect.stringMatching(/CPU jams/) }]);
  const [{ lastInstructions, registers, detail, mark }] = result.findings;
  expect(lastInstructions).toHaveLength(12);
  expect(lastInstructions.slice(-4).map(({ instruction }) => instruction)).toEqual([
    "cmp frames",
    expect.stringMatching(/^beq/),
    "rts",
    "jam",
  ]);
  expect(registers).toMatchObject({ pc: lastInstructions.at(-1).pc, x: 2 });
  expect(detail).toContain(registers.pc);
  expect(result.instructionsCovered > 20).toBe(coverage);
  await call("timeline", { op: "seek", mark });
  expect(await peek(call, ROOM)).toBe(3);
});

test.for([
  // The entry point becomes NOP and an opcode that the SM83 lacks.
  ["gb", 0x100, [0x00, 0xd3], /invalid opcode at 0x0*101/, ["nop", ".byte $d3"]],
  // The header's branch skips nothing but itself, onto a jump out of the memory map.
  [
    "gba",
    0,
    [0xff, 0xff, 0xff, 0xea, 0x0f, 0xf2, 0xa0, 0xe3],
    /holds nothing, 0xf0000000/i,
    [expect.stringMatching(/^mov pc/), "(not readable)"],
  ],
])(
  "a crash at boot on the %s is found at once, beside an invariant that breaks in its frame",
  async ([platform, offset, bytes, detail, last]) => {
    const rom = await readBytes(probePath(platform));
    rom.set(bytes, offset);
    await tab.load(call, `game.${platform}`, rom);
    const { findings } = await call("explore", {
      frames: 30,
      workers: 1,
      shrink: false,
      invariants: ["frame < 1"],
    });
    expect(findings).toMatchObject([
      { kind: "invariant", frame: 1 },
      { kind: "crash", frame: 1, detail: expect.stringMatching(detail) },
    ]);
    expect(findings[1].lastInstructions.slice(-2).map(({ instruction }) => instruction)).toEqual(last);
  },
);

test("code that has run seldom is worth more than code that always runs", () => {
  const novelty = new Novelty();
  const [usual] = [1, 2, 3].flatMap(() => novelty.inCode(Int32Array.of(10, 11)));
  const [rare] = novelty.inCode(Int32Array.of(10, 40, 41, 11));
  expect([rare.key, rare.worth(), usual.worth()]).toEqual(["code 40", 1, 1 / 4]);
});

slowTest("a long load and a pause that one button ends are no hang", async () => {
  await maze("loading");
  const buttons = ["left", "right"];
  const result = await call("explore", { frames: 3840, patience: 8, buttons, workers: 1 });
  expect(result.findings).toEqual([]);
  expect(result.framesChecking).toBeGreaterThan(0);
});

test("a program that takes no input is no finding, and the result says so", async () => {
  await maze("none");
  const result = await call("explore", { frames: 960, patience: 1, buttons: ["a"], workers: 1 });
  expect(result).toMatchObject({ findings: [], note: expect.stringMatching(/No button/) });
});

slowTest("nor is one that only shows a picture, though two buttons together restart it", async () => {
  await maze("viewer");
  const result = await call("explore", {
    frames: 2880,
    patience: 1,
    buttons: ["start", "select"],
    workers: 1,
  });
  expect([result.findings, result.note]).toEqual([[], undefined]);
  expect(result.framesChecking).toBeGreaterThan(0);
});

slowTest("one Worker and three find the same, and another seed does not", async () => {
  const folder = buildDemo(0);
  await tab.load(call, "game.nes", demoRom(folder));
  const { lives, ship_y } = demoLabels(folder);
  // The first is false until the game has cleared its RAM.
  const invariants = [`u8[${lives}] <= 3`, `u8[${ship_y}] == 0 || u8[${ship_y}] > 60`];
  const explore = async (more) => {
    const { findings, ...rest } = await call("explore", { frames: 1940, invariants, shrink: false, ...more });
    return { ...rest, findings: findings.map(({ mark, ...finding }) => finding) };
  };
  const one = await explore({ workers: 1 });
  expect(one).toMatchObject({
    framesRun: 1940,
    findings: [{ kind: "invariant", expression: invariants[1] }],
  });
  expect(await explore({ workers: 3 })).toEqual(one);
  expect((await explore({ seed: 2, maxFindings: 1 })).findings).not.toEqual(one.findings);
});

test("a core that traps is marked at the frame before, with the buttons down", async () => {
  await maze("none");
  const { run } = Core.prototype;
  vi.spyOn(Core.prototype, "run").mockImplementation(function () {
    if (this.frameBuffer && this.memory(2)[ROOM] === 2) throw new WebAssembly.RuntimeError("unreachable");
    return run.call(this);
  });
  const { findings } = await call("explore", { frames: 480, shrink: false, workers: 1 });
  expect(findings).toMatchObject([{ kind: "crash", detail: expect.stringMatching(/unreachable/) }]);
  expect(findings[0].lastInstructions).toHaveLength(12);
  await call("timeline", { op: "seek", mark: findings[0].mark });
  await expect(call("frame", { op: "step" })).rejects.toThrow(/crashed/);
});

slowTest("it stops at the time budget and for the person, and a cancellation leaves nothing", async () => {
  await maze("none");
  const long = { frames: 1_000_000, invariants: ["frame < 12"], shrink: false, workers: 1 };
  expect((await call("explore", { frames: long.frames, timeBudget: 0.1 })).stopped).toBe("timeBudget");
  const once = (action) => ({ id: `${Math.random()}`, progress: ({ done }) => done > 960 && action() });

  const cancelling = once(() => tab.workspace.cancel(cancelling.id));
  await expect(call("explore", long, cancelling)).rejects.toThrow(/cancelled/);
  expect((await call("timeline")).marks).toEqual([]);

  const stop = () => tab.workspace.registry.named("m1").tell((service) => service.yieldToPerson());
  expect(await call("explore", long, once(stop))).toMatchObject({
    stopped: "person",
    findings: [{ frame: 12 }],
  });
});

test.for([
  [{ goal: "lifes == 0" }, /In "lifes == 0": Unknown name/],
  [{ cells: ["u8[1"] }, /In "u8\[1"/],
  [{ buttons: ["strat"] }, /Did you mean "start"/],
  [{ buttons: [] }, /1 to 32/],
  [{ port: 5 }, /no port 5/],
])("%j is refused", async ([args, message]) => {
  await tab.playing();
  await expect(call("explore", args)).rejects.toThrow(message);
});

test("a full archive keeps the most promising cells", () => {
  const archive = new Archive(3000);
  for (let worth = 1; worth <= 10; worth++) {
    const place = { trajectory: { frames: worth }, snapshot: { data: new Uint8Array(1000) } };
    archive.add({ kind: "given", key: `${worth}`, rank: 0, worth: () => worth }, place);
  }
  archive.trim();
  const random = new Random(1);
  const chosen = Array.from({ length: 50 }, () => archive.choose(random).trajectory.frames);
  expect(new Set(chosen)).toEqual(new Set([8, 9, 10]));
});

test("a finding's regression file checks its invariant from where the search began", async () => {
  await maze("none");
  for (const hex of ["01", "00"]) {
    await call("frame", { op: "step", frames: 5 });
    await call("memory", { op: "write", address: ROOM, hex });
  }
  const search = { invariants: [`u8[${ROOM}] == 0`], frames: 960, maxFindings: 1, coverage: false };
  const [finding] = (await call("explore", { ...search, shrink: false, workers: 1 })).findings;
  const path = captureName("Maze: 1/2", finding.mark);
  const failsAtFinding = async () => {
    await call("regression", { ...captureOf(finding), path });
    const { failures } = await call("regression", { op: "check", path });
    expect(failures).toMatchObject([{ kind: "invariant", frame: finding.frame }]);
  };
  await failsAtFinding();
  const chosen = [path, "renamed.zip"].map((name) => new File([tab.disk.get(path)], name));
  expect(await testsAmong(chosen)).toHaveLength(2);
  // A link has one branch, from power-on.
  await call("timeline", {
    op: "import",
    link: (await call("timeline", { op: "link", mark: finding.mark })).link,
  });
  await failsAtFinding();
});
