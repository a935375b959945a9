/** Debug messages through a machine's history. */
import { beforeEach, expect, test } from "vitest";
import { pack, unpack } from "../../worker/engine/journal/packing.ts";
import { Batch } from "../../worker/engine/storage/database.ts";
import { keyframes } from "../../worker/engine/storage/records.ts";
import { buildingAgent } from "../support/building.ts";
import { alphabetRom } from "../support/printing.ts";
import { project } from "../support/projects.ts";
import { slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";

const [LINE, SMALL] = ["ABCDEFGHIJKLMNOP", "abcdefghijklmnop"];
const SCRATCH = 0x14;
const rom = alphabetRom();
const tab = useWorkspace();
const call = tab.session("agent");
const step = (frames) => call("frame", { op: "step", frames });
const seek = (frame, more) => call("timeline", { op: "seek", frame, ...more });
const watch = (args) => call("watch", { op: "messages", ...args });
const listed = async (args) => (await watch({ limit: 1000, ...args })).messages;

/** The frame in which the probe prints its first letter. */
const FIRST = 4;
/** What it has printed when so many frames have ended. */
function expected(frames, line = LINE) {
  const letters = frames - FIRST;
  const whole = Array.from({ length: letters >> 4 }, (_, nth) => ({
    frame: FIRST + 16 * nth + 15,
    text: line,
  }));
  return letters % 16
    ? [...whole, { frame: frames - 1, text: line.slice(0, letters % 16), unfinished: true }]
    : whole;
}

beforeEach(() => tab.load(call, "a.nes", rom));

test("a call tells of its new messages, and a line that has no end yet is marked", async () => {
  expect((await step(FIRST)).messages).toBeUndefined();
  expect((await step(20)).messages).toEqual(expected(FIRST + 20));
  expect((await step(12)).messages).toEqual([{ frame: FIRST + 31, text: LINE }]);
  const many = await step(16 * 30);
  expect(many.messages).toEqual(expected(many.frame).slice(-20));
  expect(many.messagesCut).toContain(`"from": ${FIRST + 32}`);
  await seek(10);
  expect(await seek(many.frame)).not.toHaveProperty("messages");
});

test("the list pages, filters, and keeps to its frames", async () => {
  await step(200);
  const all = expected(200);
  expect(await watch({ limit: 5, skip: 5 })).toMatchObject({
    messages: all.slice(5, 10),
    count: 13,
    next: 10,
  });
  expect(await watch({ last: 2 })).toMatchObject({ messages: all.slice(-2), truncated: true });
  expect(await listed({ from: all[2].frame, to: all[3].frame })).toEqual(all.slice(2, 4));
  expect(await listed({ text: "mnop" })).toEqual(all.slice(0, -1));
  await seek(50);
  expect(await listed()).toEqual(expected(50));
  expect(await listed({ to: 1000 })).toEqual(all);
  expect(await watch({ from: 100 })).toMatchObject({ messages: [], since: { from: 50, skip: 0 } });
  await expect(watch({ from: 9, to: 8 })).rejects.toThrow('before "from"');
  await expect(watch({ text: "zebra", goto: true })).rejects.toThrow("No message matches");
});

test("nothing is left over from an abandoned future, and each branch has its own", async () => {
  await step(300);
  await seek(FIRST + 16 * 9 + 4);
  await call("memory", { op: "write", address: SCRATCH, hex: "20" });
  await step(28);
  const texts = [...Array(9).fill(LINE), "ABCDefghijklmnop", SMALL];
  expect((await listed({ to: 1000 })).map(({ text }) => text)).toEqual(texts);
  await seek(300, { branch: 0 });
  expect(await listed()).toEqual(expected(300));

  // A call that fails is undone, with what it printed.
  await expect(call("script", { code: `write(${SCRATCH}, 0x20); step(40); throw 1` })).rejects.toThrow();
  await step(40);
  expect(await listed()).toEqual(expected(340));
});

test("they come by replay after a page reload, on a fork and in an imported run, whole across keyframes", async () => {
  await step(300);
  await call("timeline", { op: "export", path: "run" });
  await tab.reload();
  expect(await listed({ from: 130 })).toEqual(expected(300).filter(({ frame }) => frame >= 130));
  expect(await listed()).toEqual(expected(300));
  await call("host", { op: "fork", name: "copy" });
  expect(await listed({ machine: "copy" })).toEqual(expected(300));
  await call("timeline", { op: "import", path: "run" });
  expect(await listed()).toEqual(expected(300));
});

slowTest("a line is whole across a stored keyframe that says nothing of printing", async () => {
  await step(150);
  await tab.workspace.close();
  const keys = await keyframes.keys();
  expect(keys).not.toEqual([]);
  for (const key of keys) {
    const { printState: _, ...older } = unpack((await keyframes.get(...key)).bytes);
    await Batch.of((batch) => keyframes.put(batch, key, { bytes: pack(older) }));
  }
  await tab.reload();
  expect(await listed()).toEqual(expected(150));
});

slowTest("a reset or a loaded state ends a line, and a state does not bring half of one", async () => {
  await step(FIRST + 4);
  await call("state", { op: "save", name: "four" });
  await step(3);
  await call("state", { op: "load", name: "four" });
  await step(14);
  await call("host", { op: "reset", hard: true });
  await step(FIRST + 1);
  const texts = ["ABCDEFG", "EFGHIJKLMNOP", "AB", "A"];
  expect((await listed()).map(({ text }) => text)).toEqual(texts);
  await tab.reload();
  expect((await listed()).map(({ text }) => text)).toEqual(texts);
});

slowTest("inside a frame only what has been printed counts, and polling gets each message once", async () => {
  await step(100);
  const { messages, next } = await watch({ skip: 2, limit: 1, goto: true });
  expect(await call("cpu", { op: "trace", back: true, count: 2 })).toMatchObject({
    frame: messages[0].frame,
    lines: [{ text: "lda #$0a" }, { text: expect.stringMatching(/^sta .*4018/) }],
  });
  expect(next).toBeDefined();
  const after = await watch();
  expect(after).toMatchObject({
    messages: expected(100).slice(0, 3),
    since: { from: messages[0].frame, skip: 1 },
  });
  await call("cpu", { op: "stepBack" });
  expect((await listed()).at(-1)).toEqual({ ...messages[0], unfinished: true });
  expect((await call("cpu", { op: "step" })).messages).toEqual(messages);
  expect((await call("cpu", { op: "step" })).messages).toBeUndefined();
  expect((await step(1)).messages).toBeUndefined();
  await step(32);
  const page = await watch({ ...after.since, limit: 1 });
  expect([...page.messages, ...(await listed(page.since))]).toEqual(expected(100).slice(3, 5));
});

slowTest("logging breakpoints print among the game's lines, for frames already played", async () => {
  await step(FIRST + 17);
  const add = (on, log) =>
    call("breakpoint", { op: "add", on, address: 0x10, log, condition: "u8[0x10] >= 15" });
  await add("write", "after {u8[0x10]}");
  const texts = ({ messages }) => messages.map(({ text }) => text);
  expect(texts(await watch())).toEqual(["after 15", LINE, "after 16", "after 17", "A"]);
  expect(texts(await step(2))).toEqual(["after 18", "after 19", "ABC"]);

  const { messages } = await watch({ text: "after 16", goto: true });
  expect(messages).toEqual([{ frame: FIRST + 15, text: "after 16", breakpoint: 1 }]);
  expect(texts(await watch())).toEqual(["after 15", LINE, "after 16"]);
  await call("cpu", { op: "stepBack" });
  expect(texts(await watch())).toEqual(["after 15", LINE]);
  expect(texts(await call("cpu", { op: "step" }))).toEqual(["after 16"]);
  await call("breakpoint", { op: "remove", id: 1 });
  expect(texts(await watch())).toEqual([LINE]);
});

slowTest("polling while the game runs in real time neither stops it nor misses anything", async () => {
  await call("host", { op: "resume" });
  const heard = [];
  let since = { from: 0 };
  const poll = async () => {
    const result = await watch(since);
    heard.push(...result.messages.filter(({ unfinished }) => !unfinished));
    since = result.since;
    return heard.length;
  };
  await expect.poll(poll, { interval: 20, timeout: 20_000 }).toBeGreaterThan(1);
  expect(heard).toEqual(expected(1000).slice(0, heard.length));
  expect((await call("host")).running).toBe(true);
});

slowTest("a game that floods the log is cut in results, and loses nothing", async () => {
  const after = "ldy #200 / : lda #'x' / sta $4018 / lda #10 / sta $4018 / dey / bne :-";
  await tab.load(call, "flood.nes", alphabetRom({ after }));
  const result = await step(FIRST + 800);
  expect(result.messagesCut).toBeDefined();
  expect(JSON.stringify(result).length).toBeLessThan(4000);
  expect(await watch({ limit: 1 })).toMatchObject({
    count: 800 * 200 + 50,
    messages: [{ frame: FIRST, text: "Ax" }],
  });
});

slowTest("after a reload they are the new build's", async () => {
  const game = project({ "game.nes": rom });
  const own = buildingAgent(tab, game.folder).call;
  await own("loadMedia", { path: "game.nes" });
  await own("frame", { op: "step", frames: 100 });
  game.write({ "game.nes": alphabetRom({ first: "a" }) });
  await own("build", { op: "reload", path: "game.nes" });
  expect((await own("watch", { op: "messages" })).messages).toEqual(expected(100, SMALL));
});

slowTest("polling with a logging breakpoint does not upset a breakpoint that stops play", async () => {
  const add = (more) => call("breakpoint", { op: "add", on: "write", address: 0x10, ...more });
  await add({ log: "{u8[0x10]}" });
  await add({ condition: "u8[0x10] == 60" });
  await call("host", { op: "resume" });
  const heard = [];
  for (let [since, running] = [{ from: 0 }, true]; running; ) {
    ({ running } = await call("host"));
    const result = await watch({ ...since, limit: 1000 });
    heard.push(...result.messages.filter(({ breakpoint }) => breakpoint).map(({ text }) => Number(text)));
    since = result.since;
  }
  // The first write clears the RAM.
  expect(heard).toEqual(Array.from({ length: 61 }, (_, nth) => nth));
  expect(await call("host")).toMatchObject({ frame: FIRST + 59, hit: { breakpoint: 2 } });
});
