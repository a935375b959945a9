import { describe, expect, test } from "vitest";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { poke } from "../support/calls.ts";
import { colourAt } from "../support/probe.ts";
import { probeRom } from "../support/roms.ts";
import { slowTest } from "../support/tier.ts";
import { peek, usePlayingAgent } from "../support/workspace.ts";

const { tab, call } = usePlayingAgent();
const [COUNTER, SCRATCH, ECHO, SKIP_PADS, PAD] = [0x10, 0x14, 0x15, 0x16, 0x18];

describe("frame", () => {
  test("steps, counts lag frames and shows the picture", async () => {
    const before = await peek(call, COUNTER);
    expect(await call("frame", { op: "step", frames: 7 })).toMatchObject({
      machine: "m1",
      frame: 27,
      lagFrames: 0,
    });
    expect(await peek(call, COUNTER)).toBe(before + 7);
    await poke(call, SKIP_PADS, "01");
    const shot = await call("frame", { op: "stepAndShot", frames: 5, scale: 2, path: "shot.png" });
    expect(shot).toMatchObject({ lagFrames: 5, width: 512, height: 480 });
    const picture = decodePng(tab.disk.get("shot.png"));
    expect([colourAt(picture, 127, 128), colourAt(picture, 128, 128)]).toEqual(["red", "green"]);
    await expect(call("frame", { op: "screenshot", scale: 8 })).rejects.toThrow(/Use 7 or less/);
  });

  test("verify looks ahead and leaves the machine where it was", async () => {
    const before = await peek(call, COUNTER);
    expect(await call("frame", { op: "verify" })).toMatchObject({
      frame: 20,
      drawing: true,
      moving: false,
      pollingInput: true,
    });
    expect(await peek(call, COUNTER)).toBe(before);
  });

  test("stops at its time budget with the frames that it ran", async () => {
    const result = await call("frame", { op: "step", frames: 9_000_000, timeBudget: 0.2 });
    expect(result).toMatchObject({ stopped: "timeBudget", frame: 20 + result.framesRun });
  });

  test("a cancelled call leaves nothing behind", async () => {
    const before = await peek(call, COUNTER);
    const long = call(
      "frame",
      { op: "step", frames: 9_000_000 },
      { id: "long", progress: () => tab.workspace.cancel("long") },
    );
    await expect(long).rejects.toThrow(/cancelled/);
    expect((await call("host")).frame).toBe(20);
    expect(await peek(call, COUNTER)).toBe(before);
  });
});

describe("input", () => {
  test("set holds, and press ends with a released frame", async () => {
    await call("input", { op: "set", buttons: ["RIGHT"] });
    expect(await call("input", { op: "press", buttons: ["A"], frames: 3 })).toMatchObject({
      frame: 24,
      pressed: ["a"],
    });
    expect(await peek(call, PAD)).toBe(0x01);
  });

  test("a sequence plays each step on its port", async () => {
    await call("input", {
      op: "sequence",
      steps: [
        { buttons: ["a"], frames: 2 },
        { buttons: ["start"], port: 1, frames: 2 },
      ],
    });
    expect(await call("memory", { op: "read", addr: "$18", len: 2 })).toMatchObject({
      frame: 24,
      hex: "0010",
      address: "0x0018",
    });
  });

  slowTest("types at the C64's prompt", async () => {
    // A BASIC program with one line, "10 REM".
    await tab.load(call, "idle.prg", Uint8Array.of(1, 8, 7, 8, 10, 0, 0x8f, 0, 0, 0));
    await call("frame", { op: "step", frames: 220 });
    await call("input", { op: "typeText", text: 'poke 49152,asc("*")\n' });
    expect(await peek(call, 49152)).toBe(42);
  });
});

describe("memory", () => {
  test("a search narrows to the frame counter", async () => {
    await call("memory", { op: "search" });
    await call("frame", { op: "step", frames: 3 });
    await tab.reload();
    const found = await call("memory", { op: "searchNext", compare: "inc", value: 3 });
    expect(found).toMatchObject({
      count: 1,
      matches: [{ address: "0x0010", value: await peek(call, COUNTER) }],
    });
    expect((await call("memory", { op: "search", value: 0x1234, size: 2 })).matches).toEqual([
      { address: "0x0012", value: 0x1234 },
    ]);
    expect((await call("memory", { op: "search", value: 1234, size: 2, as: "bcd" })).count).toBe(1);
  });

  test("diff lists what changed since a snapshot", async () => {
    await call("memory", { op: "snapshot" });
    await poke(call, "$0810+4", "AB CD");
    expect((await call("memory", { op: "diff" })).changes).toEqual([
      { address: "0x0014", before: "0000", after: "abcd" },
    ]);
  });

  test("evaluate gives each value now, and names a bad expression", async () => {
    await poke(call, SCRATCH, "fe");
    const expressions = ["u16[$12]", "s8[$14]", "frame * 2", "u8[$14] > 3", "changed(u8[$10])"];
    expect(await call("memory", { op: "evaluate", expressions })).toMatchObject({
      frame: 20,
      values: [0x1234, -2, 40, 1, 0],
    });
    await expect(call("memory", { op: "evaluate", expressions: ["1", "fram"] })).rejects.toThrow(
      /Did you mean "frame"/,
    );
  });

  test("a long read is cut and says where to go on", async () => {
    const read = await call("memory", { op: "read", address: 0x8000, length: 0x8000 });
    expect(read).toMatchObject({ truncated: true, next: "0x8C00" });
    expect(JSON.stringify(read).length).toBeLessThan(8000);
  });
});

describe("runUntil", () => {
  test("stops at the first frame where the condition holds", async () => {
    const target = (await peek(call, COUNTER)) + 9;
    expect(await call("runUntil", { condition: `u8[$10] == ${target}` })).toMatchObject({
      met: true,
      framesRun: 9,
    });
    expect(await call("runUntil", { condition: "changed(u8[0x18])", buttons: ["b"] })).toMatchObject({
      met: true,
      framesRun: 1,
    });
    expect(await call("runUntil", { condition: "u16[0x12] != 0x1234", maxFrames: 5 })).toMatchObject({
      met: false,
      framesRun: 5,
    });
  });
});

describe("state", () => {
  test("load brings back memory and picture, and the frame count goes on", async () => {
    await call("state", { op: "save", name: "start" });
    const { screenHash } = await call("frame", { op: "screenshot" });
    const counter = await peek(call, COUNTER);
    await call("host", { op: "reset", hard: true });
    expect((await call("frame", { op: "step" })).screenHash).not.toBe(screenHash);
    expect(await call("state", { op: "load", name: "start" })).toMatchObject({ frame: 21, screenHash });
    await tab.reload();
    expect(await peek(call, COUNTER)).toBe(counter);
    await call("state", { op: "delete", name: "start" });
    expect((await call("state", { op: "list" })).states).toEqual([]);
  });

  test("a state of another game is refused, and one of another revision loads with a note", async () => {
    await poke(call, SCRATCH, "42");
    await call("state", { op: "export", path: "a.state" });
    const other = await tab.playing("other", "gb");
    await expect(other("state", { op: "import", path: "a.state" })).rejects.toThrow(
      /from "probe" \(nes.*runs .* \(gb/,
    );

    tab.disk.set("probe.nes", probeRom("nes").with(0x100, 0x77));
    expect((await call("loadMedia", { path: "probe.nes" })).notes.join()).toMatch(/new revision/);
    expect((await call("state", { op: "import", path: "a.state" })).notes.join()).toMatch(/another revision/);
    await call("frame", { op: "step" });
    expect(await peek(call, ECHO)).toBe(0x42);
  });

  test("a battery save stays with the game, and moves through a file", async () => {
    await poke(call, SCRATCH, "42");
    await call("frame", { op: "step" });
    await call("state", { op: "exportSram", path: "a.sav" });
    await call("loadMedia", { rom: "probe" });
    expect(await peek(call, 0x6000)).toBe(0x42);
    await call("loadMedia", { rom: "probe", blankSave: true });
    expect(await peek(call, 0x6000)).not.toBe(0x42);
    tab.disk.set("padded.sav", Uint8Array.from([...tab.disk.get("a.sav"), ...new Uint8Array(100)]));
    expect((await call("loadMedia", { rom: "probe", saveRam: "padded.sav" })).notes.join()).toMatch(
      /rest was left out/,
    );
    expect(await peek(call, 0x6000)).toBe(0x42);
  });
});

test("each mistake gets its cause, and changes nothing", async () => {
  const mistakes = [
    ["frame", { op: "stpe" }, /Did you mean "step"/],
    ["frame", { op: "step", frame: 3 }, /Did you mean "frames"/],
    ["frame", { op: "screenshot", frames: 3 }, /does not take "frames"/],
    ["frame", { op: "step", frames: 0 }, /"frames"/],
    ["frame", { op: "step", machine: "m2" }, /Unknown machine "m2"/],
    [
      "input",
      { op: "sequence", steps: [{ buttons: ["a"] }, { buttons: ["strat"] }] },
      /Did you mean "start"/,
    ],
    ["input", { op: "press", buttons: ["a"], port: 2 }, /no port 2/],
    ["input", { op: "typeText", text: "a" }, /no keyboard/],
    ["memory", { op: "read", region: "pallete" }, /Did you mean "palette"/],
    ["memory", { op: "read", address: "C06C" }, /write "0xC06C"/],
    ["memory", { op: "read", address: 0x10000 }, /outside/],
    ["memory", { op: "write", address: 0x8000, hex: "00" }, /ROM/],
    ["memory", { op: "write", address: 0, hex: "abc" }, /two hex digits/],
    ["memory", { op: "search", value: 300 }, /does not fit/],
    ["runUntil", { condition: "u8[0x10] = 3" }, /"=="/],
    ["state", { op: "load", name: "none" }, /Unknown state/],
    ["state", { op: "import", base64: "AAAA" }, /not a romtab state/],
    [
      "loadMedia",
      { path: "probe.nes", coreOptions: { fceumm_regoin: "PAL" } },
      /Did you mean "fceumm_region"/,
    ],
    ["loadMedia", { path: "probe.nes", rom: "probe" }, /exactly one/],
    ["library", { op: "remove", rom: "probe" }, /loaded on m1/],
  ];
  for (const [tool, args, message] of mistakes)
    await expect(call(tool, args), JSON.stringify(args)).rejects.toThrow(message);
  expect(await call("host")).toMatchObject({ machine: "m1", frame: 20 });
});
