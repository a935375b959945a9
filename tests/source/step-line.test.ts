import { describe, expect, test } from "vitest";
import { casesOf } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";
import { lineOf, loadProgram } from "./program.ts";

const tab = useWorkspace();
const at = (marker) => lineOf(marker).at;

async function standingAt(address, platform, options) {
  const { call, files } = await loadProgram(tab, platform, options);
  await call("breakpoint", { op: "add", address: typeof address === "string" ? address : address(files) });
  await call("breakpoint", { op: "continue" });
  await call("breakpoint", { op: "remove" });
  const step = (how, more) => call("cpu", { op: "stepLine", how, ...more });
  const walk = async (count, how, more) => {
    const stops = [];
    while (stops.length < count) stops.push(await step(how, more));
    return stops;
  };
  return { call, step, walk };
}

const momentOf = ({ frame, instructionIndex, source }) => ({ frame, instructionIndex, source });

describe.each(
  casesOf(
    [["nes", {}]],
    [
      ["gb", {}],
      ["sms", {}],
      ["snes", {}],
      ["pce", {}],
      ["gba", { flags: "-O0" }],
      ["genesis", { flags: "-O0" }],
    ],
  ),
)("stepping by lines on %s", (platform, options) => {
  test("goes over calls, into them past their prologue, and out of them", async () => {
    const { call, step, walk } = await standingAt(at("call-factorial"), platform, options);
    expect((await walk(2, "over")).map(({ source }) => source)).toEqual([at("call-mix"), at("call-move")]);
    expect(await step("into")).toMatchObject({ reached: true, source: at("move-first") });
    expect((await call("cpu", { op: "locals" })).frames[0].arguments.dx).toBe(-3);
    await step("out");
    expect((await call("cpu", { op: "locals" })).frames[0].function).toBe("play");
  });

  test("leaves a function whose arguments are on the stack", async () => {
    const { call, step } = await standingAt(at("mix-store"), platform, options);
    const caller = async () => (await call("cpu", { op: "locals" })).frames[0].function;
    const start = await call("cpu", { op: "read" });
    await step("out");
    expect(await caller()).toBe("play");
    await call("timeline", { op: "seek", frame: start.frame, instruction: start.instructionIndex });
    await call("cpu", { op: "stepOut" });
    expect(await caller()).toBe("play");
  });

  test("stays in its own call of a recursive function, unless a breakpoint is on the way", async () => {
    const { call, step } = await standingAt(at("factorial-call"), platform, options);
    const n = async () => (await call("memory", { op: "evaluate", expressions: ["n"] })).values[0];
    expect([(await step("over")).source, await n()]).toEqual([at("factorial-return"), 5]);
    await step("over", { back: true });
    const { id } = await call("breakpoint", { op: "add", address: at("factorial-base") });
    expect(await step("over")).toMatchObject({
      reached: false,
      source: at("factorial-base"),
      hit: { breakpoint: id },
    });
    expect(await step("out", { back: true })).toMatchObject({ source: at("factorial-call") });
    expect(await n()).toBe(2);
  });
});

test.each(
  casesOf(
    [["gb", "into"]],
    [
      ["nes", "into"],
      ["gba", "into"],
      ["genesis", "into"],
      ["gba", "over"],
    ],
  ),
)("on %s, stepping %s and then back visits the same moments", async (platform, how) => {
  const { walk } = await standingAt(at("call-factorial"), platform);
  const forwards = (await walk(how === "into" ? 40 : 6, how)).map(momentOf);
  const backwards = (await walk(forwards.length - 1, how, { back: true })).map(momentOf);
  expect(new Set(forwards.map(({ source }) => source)).size).toBeGreaterThan(5);
  expect(backwards).toEqual(forwards.slice(0, -1).reverse());
});

test.each(casesOf(["nes"], ["gba", "gb"]))(
  "on %s, a step passes over an interrupt and a frame's end",
  async (platform) => {
    const lineWith = (files, text) =>
      `main.c:${
        new TextDecoder()
          .decode(files["main.c"])
          .split("\n")
          .findLastIndex((line) => line.includes(text)) + 1
      }`;
    let waiting;
    const { call, step } = await standingAt(
      (files) => (waiting = lineWith(files, "next_frame();")),
      platform,
      { starter: true },
    );
    const before = await call("cpu", { op: "read" });
    const after = await step("over");
    expect([after.source.split(":")[0], after.frame >= before.frame, after.source === waiting]).toEqual([
      "main.c",
      true,
      false,
    ]);
    expect(momentOf(await step("over", { back: true }))).toEqual(momentOf(before));
  },
);

test("a game with no source lines says so", async () => {
  const call = await tab.playing();
  await expect(call("cpu", { op: "stepLine" })).rejects.toThrow("no source lines");
});
