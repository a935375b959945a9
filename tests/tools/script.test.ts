import { expect, test } from "vitest";
import { readHex } from "../support/calls.ts";
import { slowTest } from "../support/tier.ts";
import { peek, usePlayingAgent } from "../support/workspace.ts";

const { tab, call } = usePlayingAgent();
const ram = () => readHex(call, 0, 64);

test("a script reads, writes, presses and looks", async () => {
  await call("symbols", { op: "define", name: "score", address: "$300", type: "bcd16" });
  const code = `
    write("score", 1234); write(0x302, -2, "s16"); write("score+4", new Uint8Array([1, 2]));
    hold(["Start", "right"]); step(); const pad = read(0x18); hold([]);
    press("a"); screenshot(); console.log("at", frame(), { pad });
    ({ bytes: readBytes(0x300, 6), score: read("score"), next: evaluate("score + 1"), met: until("frame == 40"), never: until(() => false, 2) })`;
  expect(await call("script", { code })).toMatchObject({
    result: { bytes: [0x34, 0x12, 0xfe, 0xff, 1, 2], score: 1234, next: 1235, met: true, never: false },
    log: ['at 24 {"pad":17}'],
    frame: 42,
    images: [{ mimeType: "image/png" }],
  });
});

test("each wait for a change starts from the value that it finds", async () => {
  const call = await tab.playing();
  const code = `
    const wait = () => { const start = frame(); until("changed(u8[0x10])"); return frame() - start; };
    save(); const first = wait(); restore(); const second = wait(); step(5); [first, second, wait()]`;
  expect((await call("script", { code })).result).toEqual([1, 1, 1]);
});

slowTest("a thousand tries leave one line of play, which replays to the same machine", async () => {
  const code = `
    const start = save();
    for (let tries = 0; tries < 1000; tries++) {
      restore(start); write(0x30, tries % 256); hold(tries % 2 ? "a" : "b"); step(tries === 701 ? 150 : 2);
      if (tries === 701) save("best");
    }
    restore("best"); step(); return read(0x30);`;
  expect(await call("script", { code })).toMatchObject({ result: 701 % 256, frame: 171 });
  const before = await ram();
  expect(await call("timeline")).toMatchObject({ branches: 1, index: 2 });
  await tab.reload();
  await call("timeline", { op: "seek", frame: 0 });
  await call("timeline", { op: "seek", frame: 171 });
  expect(await ram()).toBe(before);
});

test("it reaches nothing outside the machine", async () => {
  const code =
    '["fetch", "indexedDB", "self", "process", "require", "WebSocket", "importScripts", "host"].filter((name) => Function("return typeof " + name)() !== "undefined")';
  expect((await call("script", { code })).result).toEqual([]);
});

test.each([
  ['log("so far");\npress("strat")', /line 3: .*Did you mean "start".*so far/],
  ["return nope()", /line 2: ReferenceError/],
  ["let = ;", /SyntaxError/],
  ["write(0x30, 256)", /256 does not fit in a u8/],
  ["step(-1)", /whole number/],
  ["const all = []; for (;;) all.push(new Uint8Array(1 << 20))", /64 MB of memory/],
  ["(function again() { again(); })()", /stack/],
])("%j fails, and leaves the machine good", async (code, error) => {
  await expect(call("script", { code: `write(0x30, 9); step(5);\n${code}` })).rejects.toThrow(error);
  expect([await peek(call, 0x30), (await call("script", { code: "step(); frame()" })).result]).toEqual([
    0, 21,
  ]);
});

test.each(["for (;;) { try { step(); } catch {} }", "for (;;) {}", "/(a+)+$/.test('a'.repeat(60) + 'b')"])(
  "%s stops at the time budget",
  async (code) => {
    const { stopped, frame, framesRun } = await call("script", { code, timeBudget: 0.5 });
    expect([stopped, frame]).toEqual(["timeBudget", 20 + framesRun]);
  },
);

test("one script leaves nothing for the next, and each can recurse", async () => {
  await call("script", { code: "var left = 1; step = null;" });
  const code = "const down = (n) => (n ? down(n - 1) + 1 : 0); [typeof left, typeof step, down(300)]";
  expect((await call("script", { code })).result).toEqual(["undefined", "function", 300]);
});
