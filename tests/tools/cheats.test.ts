import { expect, test } from "vitest";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const [COUNTER, SCRATCH, ECHO] = [0x10, 0x14, 0x15];
const text = (lines, end = "\n") => new TextEncoder().encode(lines.join(end));

/** A Game Genie code that makes the probe copy its signature, not `scratch`, to `echo`. */
async function genieFor(call, platform, reader, start) {
  const address =
    start + Buffer.from(tab.disk.get(`probe.${platform}`)).indexOf(Buffer.from(reader, "hex")) + 1;
  return (await call("cheats", { op: "make", address, value: 0x12, compare: 0x14 })).codes.gameGenie;
}

test.for([
  ["nes", "a514", 0x8000 - 16, 0],
  ["gb", "fa14c0", 0, 0xc000],
])("cheats on %s outlast states, seeks, reloads, exports and captures", async ([id, reader, start, ram]) => {
  const call = await tab.playing("agent", id);
  const step = () => call("frame", { op: "step", frames: 3 });
  const seen = async () => [await peek(call, ram + ECHO), (await peek(call, ram + COUNTER)) === 0xc8];
  const [CHEATING, HONEST] = [
    [0x34, true],
    [0, false],
  ];
  await call("state", { op: "save", name: "honest" });
  const genie = await genieFor(call, id, reader, start);
  await call("cheats", { op: "apply", code: genie.toLowerCase(), name: "Signature" });
  await call("cheats", { op: "apply", code: `${(ram + COUNTER).toString(16)}:c8` });
  await call("cheats", { op: "apply", code: `${(ram + 0x40).toString(16)}:01`, enabled: false });
  await step();
  expect(await seen()).toEqual(CHEATING);
  await call("state", { op: "save", name: "cheating" });

  for (const [tool, args] of [
    ["state", { op: "load", name: "honest" }],
    ["host", { op: "reset" }],
    ["host", { op: "reset", hard: true }],
  ]) {
    await call(tool, args);
    await call("frame", { op: "step", frames: 20 });
    expect(await seen()).toEqual(CHEATING);
  }
  await call("timeline", { op: "seek", frame: 19 });
  expect(await seen()).toEqual(HONEST);
  expect((await call("cheats")).cheats.map(({ status }) => status)).toEqual(["off", "off", "off"]);
  await call("timeline", { op: "seek", frame: 83 });
  await tab.reload();
  await step();
  expect(await seen()).toEqual(CHEATING);
  await call("host", { op: "fork", name: "copy" });
  await step();
  expect(await seen()).toEqual(CHEATING);

  await call("timeline", { op: "export", path: "run", includeRom: true });
  await tab.wipe();
  await call("timeline", { op: "import", path: "run" });
  await step();
  expect(await seen()).toEqual(CHEATING);
  expect((await call("cheats")).cheats.map(({ status }) => status)).toEqual(["on", "on"]);

  await call("state", { op: "save", name: "cheating" });
  await call("cheats", { op: "remove", name: "signature" });
  await call("state", { op: "load", name: "cheating" });
  await step();
  expect(await seen()).toEqual([0, true]);

  const path = "/game/cheat.playtest.json";
  tab.disk.set("/game/probe", tab.disk.get(`probe.${id}`));
  const expected = [`u8[${ram + COUNTER}]`, `u8[${ram + ECHO}]`];
  await call("regression", { op: "capture", path, rom: "/game/probe", expect: expected });
  const file = JSON.parse(Buffer.from(tab.disk.get(path)));
  expect(file.steps.filter((one) => one.cheat || one.removeCheat)).toMatchObject([
    { cheat: genie, note: "Signature" },
    { format: "raw" },
    { removeCheat: genie },
  ]);
  expect((await call("regression", { op: "check", path })).failures ?? []).toEqual([]);
  for (const left of ["cheat", "removeCheat"]) {
    const steps = file.steps.filter((one) => !(left === "cheat" ? one.format === "raw" : one.removeCheat));
    tab.disk.set(path, text([JSON.stringify({ ...file, steps })]));
    expect((await call("regression", { op: "check", path })).failures).toHaveLength(1);
  }
});

test("a .cht file gives the same cheats however it was saved, and its bad lines are named", async () => {
  const call = await tab.playing();
  const lines = [
    "cheats = 4",
    'cheat0_desc = "Echo # 1"',
    'cheat0_code = "0014:2a"',
    "cheat0_enable = true",
    'cheat1_desc = "A heading"',
    'cheat1_code = ""',
    'cheat2_desc = "Stop the clock"',
    'cheat2_handler = "1"',
    'cheat2_address = "16"',
    'cheat2_value = "99"',
    'cheat2_enable = "false"',
  ];
  const imported = async (file) => {
    await call("cheats", { op: "remove", all: true });
    tab.disk.set("game.cht", file);
    return call("cheats", { op: "import", path: "game.cht" });
  };
  const clean = await imported(text(lines));
  expect(clean).toMatchObject({
    imported: 2,
    on: 1,
    cheats: [{ name: "Echo # 1", status: "on" }, { status: "off" }],
  });
  const shouted = lines.map((line) => (line.includes("desc") ? line : ` ${line.toUpperCase()}  # why`));
  expect(await imported(text(["\ufeff# My cheats", "", ...shouted, ""], "\r\n"))).toEqual(clean);
  await call("cheats", { op: "apply", name: "stop the clock" });
  await call("frame", { op: "step", frames: 2 });
  expect([await peek(call, ECHO), await peek(call, COUNTER)]).toEqual([42, 99]);
  expect((await call("cheats", { op: "import", path: "game.cht" })).on).toBe(2);
  expect((await call("cheats", { query: "CLOCK" })).count).toBe(1);

  const { skipped, ...rest } = await imported(text([...lines, "oops", 'cheat3_code = "0075:??"']));
  expect(rest).toMatchObject({ imported: 2, badLines: 2 });
  expect(skipped.map(({ line, reason }) => `${line} ${reason}`).join()).toMatch(/^12 "oops".*,13 .*fill in/);
  await expect(imported(text(['cheat0_code = "C222-D4DD"']))).rejects.toThrow(
    /no cheat that the NES can use. Line 1/,
  );
  await expect(imported(new Uint8Array(5 << 20))).rejects.toThrow(/4 MB/);
});

test("what cannot work is said, and what cannot be read changes nothing", async () => {
  const call = await tab.playing();
  const apply = (code) => call("cheats", { op: "apply", code });
  const told = async (code) => {
    const { status, notes = [] } = await apply(code);
    return [status, ...notes].join(": ");
  };
  await expect(apply("SXIOP")).rejects.toThrow(/"SXIOP" is not a code for the NES.*SXIOPO/);
  await expect(apply("0014:01+7E0014:01")).rejects.toThrow(/outside the 2A03's bus/);
  await expect(apply("")).rejects.toThrow(/not a code/);
  await expect(apply("0".repeat(30_000))).rejects.toThrow(/characters at most/);
  await expect(apply("RA:0:0:1:3:0:0:FFFFFF")).rejects.toThrow(/writes in a frame/);
  await expect(call("cheats", { op: "remove", code: "SXIOPO" })).rejects.toThrow(/Unknown cheat/);
  const make = (args) => call("cheats", { op: "make", address: SCRATCH, ...args });
  await expect(make({ value: 1, format: "Game Genie" })).rejects.toThrow(/No gameGenie code changes RAM/);
  await expect(make({ value: 256, size: 1 })).rejects.toThrow(/does not fit/);
  expect((await call("cheats")).count).toBe(0);

  expect(await told("8000?EE:01")).toMatch(
    /^no effect: The ROM has 0xB0 at 0x8000, not the compare byte 0xEE/,
  );
  expect(await told("0014:01+5000:01")).toMatch(/^partly on: There is no RAM at 0x5000/);
  expect(await told("2000:80")).toBe("on");
  expect(await told("ppufinex@00:01")).toMatch(/^no effect: .*"ppufinex"/);
  expect(await told("0012?01:02")).toMatch(/^on: 0x0012 holds 0x34/);
  await apply("8000:01");
  await apply("8000:02");
  expect(await peek(call, 0x8000)).toBe(2);
  expect((await call("cheats", { query: "8000:01" })).cheats[0].notes[0]).toMatch(/later code/);
  await call("cheats", { op: "remove", code: "$8000:2" });
  expect(await peek(call, 0x8000)).toBe(1);

  await call("symbols", { op: "define", name: "score", address: 0x20, type: "u16" });
  expect((await make({ address: "score", value: 5 })).codes).toEqual({
    actionReplay: "0000-2005+0000-2100",
    raw: "0020:0005",
  });
});

test("a cheat can be applied while the debugger stands inside a frame", async () => {
  const call = await tab.playing();
  await call("cpu", { op: "step", count: 5 });
  await call("cheats", { op: "apply", code: "0014:2A" });
  await call("cpu", { op: "step", count: 5 });
  await call("frame", { op: "step", frames: 2 });
  await tab.reload();
  expect(await peek(call, ECHO)).toBe(42);
});
