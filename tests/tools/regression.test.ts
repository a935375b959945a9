import { decode, encode } from "fast-png";
import { describe, expect, test, vi } from "vitest";
import { Emulator } from "../../worker/engine/emulator/emulator.ts";
import { WorkerLost } from "../../worker/engine/machine/watched-worker.ts";
import { RegressionJob } from "../../worker/features/regression/job.ts";
import { toScenario } from "../../worker/features/regression/parse.ts";
import { readExpectedPicture } from "../../worker/features/regression/pictures.ts";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { platforms } from "../../worker/platforms/index.ts";
import { buildOf } from "../../worker/workspace/regression/builds.ts";
import { runJob } from "../../worker/workspace/regression/run-job.ts";
import { loadCore } from "../support/cores.ts";
import { buildDemo, demoLabels, demoRom, generousRom, startingGame } from "../support/demo.ts";
import { probesFor } from "../support/probes.ts";
import { slowTest } from "../support/tier.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const labels = demoLabels();
const path = "/game/tests/start.playtest.json";
const call = tab.session("agent");
const check = (more = {}, hooks = {}) => call("regression", { op: "check", path, ...more }, hooks);
const text = (name = path) => new TextDecoder().decode(tab.disk.get(name));

function write(content, rom = demoRom()) {
  tab.disk.set(path, new TextEncoder().encode(content));
  tab.disk.set("/game/tests/demo.nes", rom);
}

async function playDemo(rom = demoRom()) {
  await tab.load(call, "/game/build/demo.nes", rom);
  for (const name of ["lives", "ship_x"])
    await call("symbols", { op: "define", name, address: labels[name], type: "u8" });
  const steps = [
    { frames: 30 },
    { buttons: ["start"], frames: 2 },
    { frames: 8 },
    { buttons: ["left"], frames: 20 },
  ];
  await call("input", { op: "sequence", steps });
}

describe("capture", () => {
  test("writes a file that passes in an empty library, and fails on a build that differs", async () => {
    await playDemo();
    await call("timeline", { op: "mark", name: "moved", note: "After going left" });
    await call("frame", { op: "step", frames: 5 });
    const captured = await call("regression", { op: "capture", path, invariants: ["lives <= 3"] });
    expect(captured).toMatchObject({ rom: "../build/demo.nes", frame: 65 });
    expect(text()).toContain('\n    { "buttons": ["left"], "frames": 20 },\n');
    expect(text()).toContain('{ "picture": "start.frame-60.png", "note": "After going left" }');
    expect(text()).not.toContain(captured.sha1);

    await tab.wipe();
    expect(await check()).toMatchObject({ passed: true, failures: [], framesRun: 65, checks: 5 });
    tab.disk.set("/game/build/demo.nes", generousRom());
    const { passed, failures, images, replay } = await check();
    expect(passed).toBe(false);
    expect(failures).toMatchObject([
      { kind: "invariant", step: 2, values: { lives: 5 } },
      { kind: "picture", frame: 60, note: "After going left" },
      { kind: "expect", frame: 65, expression: "lives", expected: 3, actual: 5 },
      { kind: "picture", frame: 65 },
    ]);
    const sheet = decodePng(images[failures[1].image].bytes);
    expect(sheet.pixels.filter((pixel) => pixel === 0xffff00ff)).toHaveLength(failures[1].pixels);
    expect((await call("library", { op: "list" })).count).toBe(0);
    expect((await call("host", { op: "list" })).machines).toEqual([]);

    const opened = await call("timeline", { op: "import", link: replay.link, rom: "/game/build/demo.nes" });
    expect(opened.frame).toBe(failures[0].frame);
    expect(await peek(call, labels.lives)).toBe(5);
    await call("timeline", { op: "seek", frame: opened.frame - 1 });
    expect(await peek(call, labels.lives)).toBeLessThanOrEqual(3);
  });

  test.each(probesFor("nes", "gb", "snes").map(({ platform }) => platform.id))(
    "keeps inputs, pokes, resets and states on %s",
    async (id) => {
      await tab.playing("agent", id, 12);
      const { ports } = platforms.find((platform) => platform.id === id);
      const port = ports.length - 1;
      const { name: region } = (await call("memory", { op: "regions" })).regions.find(
        ({ kind }) => kind === "ram",
      );
      await call("state", { op: "save", name: "early" });
      await call("host", { op: "reset", hard: true });
      await call("input", { op: "set", port, buttons: [Object.keys(ports[port].buttons)[0]] });
      await call("frame", { op: "step", frames: 3 });
      await call("state", { op: "load", name: "early" });
      await call("memory", { op: "write", region, offset: 0x41, hex: "5aa5" });
      await call("frame", { op: "step", frames: 4 });
      const ram = () => call("memory", { op: "read", region, offset: 0, length: 128 });
      const played = await ram();
      tab.disk.set("/game/probe", tab.disk.get(`probe.${id}`));
      await call("regression", {
        op: "capture",
        path,
        rom: "/game/probe",
        expect: ["frame == 0"],
        picture: true,
      });

      await tab.wipe();
      const { failures } = await check({ replay: "/failed.romtab-run" });
      expect(failures).toMatchObject([{ kind: "expect", frame: 19, values: { frame: 19 } }]);
      await call("timeline", { op: "import", path: "/failed.romtab-run", rom: `probe.${id}` });
      expect((await ram()).hex).toBe(played.hex);
    },
  );

  test("keeps the first battery save and core options, in one zip", async () => {
    await tab.playing();
    await call("state", { op: "exportSram", path: "old.sav" });
    tab.disk.get("old.sav")[0x100] = 77;
    await call("loadMedia", {
      path: "probe.nes",
      saveRam: "old.sav",
      coreOptions: { fceumm_palette: "raw" },
    });
    await call("frame", { op: "step", frames: 10 });
    expect(await peek(call, 0x6100)).toBe(77);
    await call("regression", { op: "capture", path: "/all.zip", expect: ["u8[0x6100]"] });
    tab.disk.delete("probe.nes");
    await tab.wipe();
    expect(await check({ path: "/all.zip" })).toMatchObject({ passed: true, checks: 2 });
  });

  test("starts an invariant once the game has set itself up, and leaves the machine where it was", async () => {
    await playDemo();
    const before = await call("frame", { op: "screenshot" });
    await call("regression", {
      op: "capture",
      path,
      invariants: ["lives == 3"],
      expect: ["prev(ship_x) - ship_x"],
    });
    expect(await call("frame", { op: "screenshot" })).toEqual(before);
    expect(JSON.parse(text()).invariants[0].from).toBeGreaterThan(1);
    expect(JSON.parse(text()).steps.at(-2).equals).toBeGreaterThan(0);
    expect((await check()).passed).toBe(true);
  });

  slowTest("a hang's mark gives a file that fails until the bug is fixed", async () => {
    await playDemo(demoRom(buildDemo(1)));
    await call("memory", { op: "write", address: labels.level, hex: "02" });
    await call("memory", { op: "write", address: labels.shield, hex: "40" });
    for (const _ of ["pause", "go on"]) await call("input", { op: "press", buttons: ["start"], frames: 3 });
    await call("timeline", { op: "mark", name: "hang-1" });
    await call("timeline", { op: "seek", frame: 5 });
    await call("regression", { op: "capture", path, mark: "hang-1" });
    await call("timeline", { op: "seek", mark: "hang-1" });
    await call("frame", { op: "step", frames: 5 });
    await call("timeline", { op: "mark", name: "hang-2", note: "The picture never changes again." });
    const frozen = { path: "/game/frozen.playtest.json" };
    await call("regression", { op: "capture", ...frozen, mark: "hang-2" });
    expect((await check()).failures).toMatchObject([{ kind: "hang" }]);
    expect((await check(frozen)).failures[0].message).toMatch(/picture did not change/);
    tab.disk.set("/game/build/demo.nes", demoRom());
    for (const file of [{}, frozen]) expect(await check(file)).toMatchObject({ passed: true, checks: 1 });
  });

  slowTest("takes a broken invariant from the explorer's mark", async () => {
    await playDemo();
    const [{ mark, frame }] = (await call("explore", { invariants: ["ship_x < 150"], frames: 3000, seed: 1 }))
      .findings;
    await call("regression", { op: "capture", path, mark });
    const { failures } = await check();
    expect(failures).toMatchObject([{ kind: "invariant", expression: "ship_x < 150", frame }]);
  });
});

describe("check", () => {
  test("plays a hand-written file, as Windows saves it too", async () => {
    const steps = [
      { buttons: "Left", until: "ship_x < 100" },
      { expect: "changed(ship_x)" },
      { poke: "lives", hex: "01" },
      { expect: "lives", equals: "$01" },
      { until: "lives == 9", maxFrames: 7, note: "Never" },
      { expect: "0" },
    ];
    write(startingGame(steps));
    const clean = await check();
    expect(clean.failures).toMatchObject([{ kind: "wait", step: 8, values: { lives: 1 }, note: "Never" }]);
    write(`\ufeff${JSON.stringify(JSON.parse(text()), null, "\t").replaceAll("\n", "\r\n")}`);
    tab.disk.set(
      path,
      new TextEncoder().encode(`\ufeff${text().replace('"demo.nes"', '"..\\\\tests\\\\demo.nes"')}`),
    );
    expect(await check()).toEqual(clean);
  });

  test.each([
    [[{ butons: ["a"], frames: 1 }], {}, /Step 4: Unknown field "butons". Did you mean "buttons"/],
    [[{ buttons: ["strat"], frames: 1 }], {}, /Step 4: Unknown button "strat". Did you mean "start"/],
    [[{ expect: "livs > 0" }], {}, /Step 4: Unknown name "livs". Did you mean "lives"/],
    [[{ buttons: ["a"] }], {}, /Step 4: It needs one of .*"frames"/],
    [[{ frames: 1, expect: "1" }], {}, /Step 4: "frames" and "expect" are two steps/],
    [[{ frames: -1 }], {}, /Step 4: "frames": Too small/],
    [[{ frames: 1, ports: { 7: ["a"] } }], {}, /Step 4: .*no port 7/],
    [[{ poke: "0x8000", hex: "00" }], {}, /Step 4, at frame \d+: That is in the ROM/],
    [[{ picture: "../notes.txt" }], {}, /Step 4: "picture": Name a .png/],
    [[{ frames: 1e7 }], {}, /10000000 frames at most/],
    [[], { invariant: [] }, /Did you mean "invariants"/],
    [[], { invariants: ["lives = 3"] }, /Invariant 1: .*write "=="/],
    [[], { rom: "gone.nes" }, /gone.nes.*Build the ROM/],
    [[], { format: 4 }, /newer romtab/],
  ])("refuses %j %j", async (steps, more, error) => {
    write(startingGame(steps, more));
    await expect(check()).rejects.toThrow(error);
  });

  test("update rewrites values and pictures, but not from a broken run", async () => {
    const steps = [{ expect: "lives", equals: "0x03", note: "Mine" }, { picture: "shots/start.png" }];
    write(startingGame(steps, { invariants: [{ holds: "lives < 5", from: 10 }] }), generousRom());
    const before = text();
    expect(await check({ update: true })).toMatchObject({ passed: false, updated: [] });
    expect(text()).toBe(before);

    write(startingGame(steps), generousRom());
    expect((await check()).failures[1].message).toMatch(/is missing/);
    expect(await check({ update: true })).toMatchObject({
      passed: true,
      updated: ["/game/tests/shots/start.png", path],
    });
    expect(text()).toContain('{ "expect": "lives", "equals": "0x05", "note": "Mine" }');
    expect(await check({ update: true })).toMatchObject({ passed: true, updated: [] });

    write(startingGame([{ picture: "shots/start.png" }]));
    const [{ pixels }] = (await check()).failures;
    const passesWith = async (leeway) => {
      write(startingGame([{ picture: "shots/start.png", ...leeway }]));
      return (await check()).passed;
    };
    expect(await passesWith({ tolerance: pixels })).toBe(true);
    expect(await passesWith({ tolerance: pixels - 1 })).toBe(false);
    expect(await passesWith({ ignore: [{ x: 0, y: 0, width: 256, height: 40 }] })).toBe(true);
    expect(await passesWith({ ignore: [{ x: 0, y: 40, width: 256, height: 200 }] })).toBe(false);
  });

  test("reads a picture that another program has saved again", () => {
    const grey = [0xff000000, 0xffffffff, 0xffffffff, 0xff000000];
    const read = (png) => [...readExpectedPicture("a.png", encode({ width: 2, height: 2, ...png })).pixels];
    expect(read({ channels: 1, data: Uint8Array.of(0, 255, 255, 0) })).toEqual(grey);
    expect(read({ channels: 1, depth: 16, data: Uint16Array.of(0, 65535, 65535, 0) })).toEqual(grey);
    expect(read({ channels: 1, depth: 1, data: Uint8Array.of(0x40, 0x80) })).toEqual(grey);
    expect(() =>
      readExpectedPicture("a.png", new TextEncoder().encode("version https://git-lfs.github.com")),
    ).toThrow(/not a PNG/);
  });

  test("a run that is too long for a link becomes a file", async () => {
    const pokes = Array.from({ length: 300 }, (_, at) => ({
      poke: 0x700,
      hex: Buffer.from(crypto.getRandomValues(new Uint8Array(16))).toString("hex"),
      note: `Poke ${at}`,
    }));
    write(startingGame([...pokes, ...Array(50).fill({ expect: "lives == 0" })]));
    const { images, ...result } = await check();
    expect(result).toMatchObject({
      failureCount: 50,
      replay: { path: "/game/tests/start.failed.romtab-run" },
    });
    expect(JSON.stringify(result).length).toBeLessThan(8000);
    expect(decode(images[0].bytes).width).toBe(256);
  });

  test("keeps to its time budget, and can be cancelled", async () => {
    write(startingGame([{ frames: 5_000_000 }]));
    expect(await check({ timeBudget: 0.3 })).toMatchObject({ passed: false, stopped: "timeBudget" });
    await expect(check({}, { id: "long", progress: () => tab.workspace.cancel("long") })).rejects.toThrow(
      /cancelled/,
    );
    expect(tab.workspace.pool.size).toBe(0);
  });

  // No ROM is known to trap or hang a core, so these two inject the fault.
  test("a core that traps is a failure", async ({ onTestFinished }) => {
    write(startingGame([{ expect: "lives == 3" }]));
    const { runFrame } = Emulator.prototype;
    const spy = vi.spyOn(Emulator.prototype, "runFrame").mockImplementation(function () {
      if (spy.mock.calls.length === 17) throw new WebAssembly.RuntimeError("unreachable");
      return runFrame.call(this);
    });
    onTestFinished(() => spy.mockRestore());
    expect(await check()).toMatchObject({ passed: false, failures: [{ kind: "crash", frame: 17, step: 1 }] });
  });

  test("a capture inside a frame ends at that frame's start, and says so", async () => {
    const call = await tab.playing();
    await call("watch", { op: "lastWrite", address: 0x10, goto: true });
    await call("cpu", { op: "step" });
    const inside = await peek(call, 0x10);
    const { notes } = await call("regression", {
      op: "capture",
      path: "in.playtest.json",
      expect: ["u8[0x10]"],
    });
    expect(notes[0]).toMatch(/ends at frame 19, before the one that the debugger is inside/);
    expect(await call("regression", { op: "check", path: "in.playtest.json" })).toMatchObject({
      passed: true,
    });
    expect(await peek(call, 0x10)).toBe(inside);
  });

  test("a capture says where an invariant starts late, or never comes to hold", async () => {
    const call = await tab.playing("agent", "nes", 610);
    const { notes } = await call("regression", { op: "capture", invariants: ["frame >= 5", "frame > 605"] });
    expect(notes.slice(0, 2)).toEqual([
      expect.stringMatching(/^"frame >= 5" .* from frame 5 on/),
      expect.stringMatching(/^"frame > 605" is still false at frame 600/),
    ]);
  });

  test("a core that hangs is a failure at its very frame, with what was found before", async () => {
    const scenario = toScenario(JSON.parse(startingGame([{ expect: "lives == 0" }, { frames: 900 }])));
    const companions = new Map();
    const build = await buildOf({ name: "demo.nes", bytes: demoRom() }, scenario, companions);
    const startJob = async () => {
      const job = new RegressionJob(loadCore);
      const ask = async (request) => {
        const answer = structuredClone(await request(job));
        if (answer?.frame >= 300) throw new WorkerLost("hung");
        return answer;
      };
      return { ask, end() {} };
    };
    const context = { startJob, signal: new AbortController().signal, progress() {} };
    const { failures, recording } = await runJob(context, { scenario, companions, build }, Infinity);
    expect(failures).toMatchObject([{ kind: "expect" }, { kind: "hang", frame: 300 }]);
    expect(recording.head.branches[0].end.frame).toBe(299);
  });
});

describe("diverge", () => {
  const diverge = (more) => call("regression", { op: "diverge", other: "next.nes", ...more });

  test("finds the first frame at which RAM, the picture or an expression differs", async () => {
    tab.disk.set("next.nes", generousRom());
    await playDemo();
    const { frame, failures, images, diverged } = await diverge();
    const address = `0x${labels.lives.toString(16).padStart(4, "0").toUpperCase()}`;
    expect(diverged).toBe(true);
    expect(failures).toMatchObject([
      { kind: "ram", frame, expected: { [address]: "03" }, actual: { [address]: "05" } },
      { kind: "picture" },
    ]);
    expect(images).toHaveLength(2);
    expect((await diverge({ expressions: ["ship_x", "lives"] })).failures).toMatchObject([
      { kind: "expression", frame, expression: "lives", expected: 3, actual: 5 },
    ]);
    const lives = [];
    for (const at of [frame - 1, frame]) {
      await call("timeline", { op: "seek", frame: at });
      lives.push(await peek(call, labels.lives));
    }
    expect(lives).toEqual([0, 3]);
  });

  test("gives the other build the inputs of a file's waits, and finds nothing between twins", async () => {
    write(
      startingGame([
        { buttons: ["left"], until: "ship_x < 90" },
        { expect: "0" },
        { reset: "soft" },
        { frames: 9 },
      ]),
    );
    tab.disk.set("next.nes", demoRom());
    expect(await diverge({ path })).toMatchObject({ passed: true, diverged: false, failures: [] });
    tab.disk.set("next.nes", generousRom());
    expect(await diverge({ path, expressions: ["ship_x"] })).toMatchObject({ diverged: false });
    expect((await diverge({ path, compare: ["ram"] })).failures).toMatchObject([{ kind: "ram", step: 2 }]);
  });
});
