import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { personAt } from "../support/person.ts";
import { isFull, slowTest } from "../support/tier.ts";
import { variantRom } from "../support/variants.ts";
import { openWorkspace } from "../support/workspace.ts";

const [PAD, SUM] = [0x18, 0x40];
const [A, B, DOWN, RIGHT] = [0x80, 0x40, 0x04, 0x01];
const NONE = [[], []];
const holdingDown = { op: "sequence", steps: [{ frames: 2 }, { buttons: ["down"], frames: 6 }] };

const tab = openWorkspace();
const agent = tab.session("agent");
const person = personAt(tab);
const step = (frames = 1, call = agent) => call("frame", { op: "step", frames, machine: "m1" });
const seek = (target) => agent("timeline", { op: "seek", ...target });
const set = (buttons, port = 0, call = agent) => call("input", { op: "set", buttons, port, machine: "m1" });
const held = async () => (await agent("host")).held;
const read = async (address, length = 1, machine = "m1") =>
  (await agent("memory", { op: "read", address, length, machine })).hex;
const padAfterStep = async () => (await step()) && Number.parseInt(await read(PAD), 16);

beforeAll(async () => {
  await tab.wipe();
  // This probe folds both pads of every frame into two bytes, so one wrong frame shows for good.
  const fold = (pad) => `lda ${SUM}+${pad} / cmp #$80 / rol / adc pads+${pad} / sta ${SUM}+${pad}`;
  await tab.load(agent, "game.nes", variantRom("nes", { "lda #3": `${fold(0)} / ${fold(1)} / &&` }));
  await step(20);
});
afterAll(() => tab.workspace.close());

describe("a seek", () => {
  test("to where a sequence ended has its buttons up, and keeps what was set", async () => {
    await set(["b"]);
    const { frame } = await agent("input", holdingDown);
    await set([]);
    await step(5);
    expect((await seek({ frame })).held).toEqual([["b"], []]);
    expect(await padAfterStep()).toBe(B);
    await set([]);
  });

  test("into a press leaves nothing down for good", async () => {
    const { frame } = await agent("input", holdingDown);
    await seek({ frame: frame - 3 });
    await tab.reload();
    expect(await held()).toEqual(NONE);
    expect(await padAfterStep()).toBe(0);
  });

  test("into the person's play does not hand their buttons to an agent's press", async () => {
    const { frame } = await person.step(["right", "a"], 4);
    await person.step([], 1);
    await seek({ frame: frame - 2 });
    await agent("input", { op: "press", buttons: ["a"] });
    expect(await padAfterStep()).toBe(0);
    await seek({ frame: frame - 2 });
    await set(["right", "a"]);
    expect(await padAfterStep()).toBe(A | RIGHT);
    await set([]);
  });

  test("to a branch's last frame lands before its pokes, and the branch alone after them", async () => {
    const { frame } = await agent("input", holdingDown);
    await agent("memory", { op: "write", address: 0x30, hex: "77" });
    const { branch, notes } = await seek({ frame });
    expect([await read(0x30), await held(), notes]).toEqual([
      "00",
      NONE,
      [expect.stringMatching(/"branch"/)],
    ]);
    await seek({ branch });
    expect(await read(0x30)).toBe("77");
  });
});

slowTest(
  "a frame that the debugger steps back into ends with its own buttons, which then come up",
  async () => {
    await agent("input", holdingDown);
    const ended = await read(SUM);
    await agent("cpu", { op: "stepBack", count: 3 });
    expect(await padAfterStep()).toBe(DOWN);
    expect(await read(SUM)).toBe(ended);
    expect(await padAfterStep()).toBe(0);
  },
);

slowTest("a press that is cut short, by its time budget or by cancelling, comes up", async () => {
  const endless = { op: "press", buttons: ["down"], frames: 9_000_000, timeBudget: 0.05 };
  expect((await agent("input", endless)).stopped).toBe("timeBudget");
  expect(await held()).toEqual(NONE);
  const cancelled = agent(
    "input",
    { ...endless, timeBudget: 50 },
    { id: "long", progress: () => tab.workspace.cancel("long") },
  );
  await expect(cancelled).rejects.toThrow(/cancelled/);
  expect(await padAfterStep()).toBe(0);
  await seek({ frame: 20 });
});

slowTest("a script's press comes up when its time runs out", async () => {
  // The first script loads QuickJS, which takes from the budget.
  await agent("script", { code: "0" });
  expect((await agent("script", { code: 'press("down", 9e6)', timeBudget: 2 })).stopped).toBe("timeBudget");
  expect(await held()).toEqual(NONE);
  await seek({ frame: 20 });
});

test("what an agent has set comes up when the person plays, after a rewind too, and the agent is told", async () => {
  await set(["right"]);
  await set(["b"], 1);
  const { frame } = await step(30);
  await person.call("host", { op: "resume" });
  expect(await agent("host")).toMatchObject({ held: NONE, meanwhile: { released: ["right", "b (port 1)"] } });
  await person.rewindTo(frame - 2);
  await person.call("host", { op: "resume" });
  await person.watch(2);
  expect(await read(PAD, 2)).toBe("0000");
  // An agent can still play beside the person.
  await set(["b"], 1);
  await person.watch(2);
  await person.call("host", { op: "pause" });
  expect(await read(PAD, 2)).toBe("0040");
  await set([], 1);
});

test("a session that ends lets go of its own buttons alone, after a reload too", async () => {
  const guest = tab.session("guest");
  await set(["a"], 0, guest);
  await set(["a"], 1, guest);
  await set(["b"], 1);
  await tab.reload();
  await tab.workspace.endSession("guest");
  expect(await held()).toEqual([[], ["b"]]);
  await set([], 1);
});

test.each(isFull ? [1, 2, 3, 4, 5, 6, 7, 8] : [1])(
  "the same calls from the same frame give the same machine (seed %i)",
  async (seed) => {
    let state = seed;
    const below = (limit) => {
      state = (Math.imul(state, 1103515245) + 12345) >>> 0;
      return (state >>> 16) % limit;
    };
    const pick = (list) => list[below(list.length)];
    const some = () => ["a", "b", "down", "right"].filter(() => below(3) === 0);
    const playing = () => ({ buttons: some(), frames: 1 + below(4), port: below(2) });
    const running = [
      () => ["frame", { op: "step", frames: 1 + below(4) }],
      () => ["input", { op: "press", ...playing(), buttons: [pick(["a", "down"])] }],
      () => ["input", { op: "sequence", steps: [playing(), playing()] }],
      () => ["runUntil", { condition: "u8[0x10] % 4 == 0 && changed(frame)", buttons: some() }],
      () => ["script", { code: 'hold("down"); step(2); hold([])' }],
    ];
    const standing = [
      () => ["input", { op: "set", buttons: some(), port: below(2) }],
      () => ["input", { op: "set", buttons: [], port: below(2) }],
      () => ["memory", { op: "write", address: SUM, hex: pick(["11", "22"]) }],
      () => ["state", { op: "load", name: "start" }],
    ];
    const turns = Array.from({ length: 12 }, () => [
      ...Array.from({ length: below(3) }, () => pick(standing)()),
      pick(running)(),
    ]);
    const look = async (machine = "m1") => {
      const { frame, held } = await agent("host", { machine });
      return { frame, held, ram: await read(0x10, 0x32, machine) };
    };
    const play = async (calls, machine = "m1") => {
      for (const [tool, args] of calls) await agent(tool, { ...args, machine });
      return look(machine);
    };

    await step();
    await agent("state", { op: "save", name: "start" });
    const seen = [await look()];
    for (const [at, calls] of turns.entries()) {
      await agent("timeline", { op: "mark", name: `turn ${at}` });
      seen.push(await play(calls));
    }
    const { branch } = await agent("timeline");
    for (const [at, calls] of turns.entries()) {
      await seek(at % 4 === 3 ? { mark: `turn ${at}` } : { branch, frame: seen[at].frame });
      if (at === 5) await tab.reload();
      const machine = at === 6 ? (await agent("host", { op: "fork" })).machine : "m1";
      expect([await look(machine), await play(calls, machine)], JSON.stringify(calls)).toEqual(
        seen.slice(at, at + 2),
      );
      if (machine !== "m1") await agent("host", { op: "unload", machine });
    }
  },
);
