import { expect, test } from "vitest";
import { casesOf, slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";
import { buildProgram, lineOf, loadProgram } from "./program.ts";
import { randomProgram } from "./random-program.ts";
import { checkLocals, extras } from "./sdcc.ts";

const tab = useWorkspace();

/** `stopAt` runs to a marked line, and gives the frames there, each with its arguments and locals in `values`. */
async function started(id, options = {}) {
  const { call } = await loadProgram(tab, id, options);
  await call("frame", { op: "step", frames: 20 });
  const stopAt = async (marker) => {
    const { at } = lineOf(marker, options.files);
    const { id } = await call("breakpoint", { op: "add", address: at });
    await call("breakpoint", { op: "continue" });
    await call("breakpoint", { op: "remove", id });
    const { frames } = await call("cpu", { op: "locals" });
    expect(frames[0].source).toBe(at);
    return frames.map((frame) => ({ ...frame, values: { ...frame.arguments, ...frame.locals } }));
  };
  const valuesAt = async (marker) => (await stopAt(marker))[0].values;
  const evaluate = async (...expressions) => (await call("memory", { op: "evaluate", expressions })).values;
  return { call, stopAt, valuesAt, evaluate };
}

test.for(casesOf(["gb"], ["sms"]))("on %s, the C program has its known values at known lines", async (id) => {
  const { stopAt, valuesAt, evaluate } = await started(id);
  await stopAt("call-play");
  expect(await valuesAt("loop-body")).toEqual({ i: 0 });
  const recursion = await stopAt("factorial-base");
  expect(recursion.slice(0, 5).map(({ values }) => values)).toEqual([1, 2, 3, 4, 5].map((n) => ({ n })));
  expect(recursion[0].unavailable).toEqual({ below: "nothing has been assigned to it yet" });
  expect(await valuesAt("factorial-return")).toEqual({ n: 2, below: 1 });
  expect(await valuesAt("mix-first")).toEqual({ small: -5, medium: 1000, large: 70000 });
  expect(await valuesAt("mix-return")).toEqual({ large: 70000, sum: 995 });
  expect(await valuesAt("move-store")).toMatchObject({ dx: -3, before: { x: 300, y: -20 } });
  expect(
    await evaluate("*actor", "coins[2]", "packed", "primes", "head->next->value", "list::counter"),
  ).toEqual([
    {
      at: { x: 300, y: -20 },
      ...{ speed: -3, lives: 200, mood: "ANGRY", name: "Al" },
      flags: { is_alive: 1, level: 5, keys: 9 },
    },
    { x: 30, y: -3 },
    { whole: 0x1234, bytes: [0x34, 0x12] },
    [2, 3, 5, 7],
    -2,
    -22,
  ]);
  expect(await valuesAt("shadow-outer")).toEqual({ depth: 3, value: 4 });
  expect(await valuesAt("shadow-inner")).toEqual({ depth: 3, value: 23, inner: 7 });
  expect(await valuesAt("shadow-after")).toEqual({ value: 4 });
  expect(await valuesAt("pick-switch")).toEqual({ mood: "ANGRY" });
  expect(await valuesAt("pick-return")).toEqual({ picked: 5 });
  expect(await valuesAt("sum-return")).toEqual({ p: "0x0000", total: 35 });
  const [[one], [two]] = [await stopAt("bank-one-return"), await stopAt("bank-two-return")];
  expect([one.values, two.values]).toEqual([{ first: 41 }, { second: 42 }]);
  expect([one.pc, two.pc].map((pc) => Number(pc) >> 8)).toEqual([0x40, 0x40]);
  const [before, after] = [await valuesAt("tick-count"), await valuesAt("tick-return")];
  expect((after.calls - before.calls) & 0xff).toBe(1);
});

const FLAGS = ["--fomit-frame-pointer", "--fno-omit-frame-pointer --opt-code-size", "--callee-saves-bc"];

for (const [id, flags = ""] of [
  ["gb"],
  ["gb", "--callee-saves-bc"],
  ["sms"],
  ...FLAGS.map((flags) => ["sms", flags]),
])
  slowTest(`on ${id} ${flags}, each of SDCC's ways to call has its arguments`, async () => {
    const { stopAt, valuesAt, evaluate } = await started(id, { flags, files: extras(id) });
    await stopAt("after-inline");
    expect(await valuesAt("all-on-stack")).toEqual({ a: -3, b: 500, sum: 497 });
    expect(await valuesAt("cleans-up")).toEqual({ a: 700, b: 1 });
    expect(await valuesAt("guarded")).toEqual({ a: 1, b: 2, c: 900, copy: 900 });
    expect(await valuesAt("widened")).toEqual({ a: 1, b: 2, c: 1100 });
    const [callee, caller] = await stopAt("add-three");
    expect([callee.values, caller.values]).toMatchObject([{ a: 1, b: 2, c: 3 }, { kept: 40 }]);
    expect(await valuesAt("pointer-return")).toMatchObject({ kept: 40, row: [6, 51] });
    expect(await valuesAt("table-case")).toMatchObject({ base: 7, found: 0 });
    const [leaf, , far] = await stopAt("far-leaf");
    expect([leaf.values, far.values]).toEqual([
      { n: 23, step: 1 },
      { n: 20, step: 3, one: 23 },
    ]);
    await stopAt("inline-call");
    const { seen } = await valuesAt("interrupt");
    expect(await evaluate("interrupts + 1", "huge", "mixed")).toMatchObject([
      seen,
      -5_000_000_000,
      {
        low: 5,
        wide: -200,
        flag: 0,
        other: 1,
        both: { bytes: [1, 2, 3, 4] },
        ratio: 1.5,
        grid: [
          [1, 2, 3],
          [4, 5, 6],
        ],
      },
    ]);
  });

// Each of these programs has code that SDCC's records or marks describe wrongly.
for (const id of ["gb", "sms"])
  for (const seed of [3, 6, 9, 19, 21, 27, 32, 34, 43])
    slowTest(`on ${id}, random program ${seed} is given no wrong value`, async () => {
      const program = randomProgram(seed);
      const built = await buildProgram(id, { files: { "main.c": program.source } });
      const { wrong, inOrder, result } = await checkLocals(id, built, program);
      expect({ wrong, result }).toEqual({ wrong: [], result: program.table });
      expect(inOrder).toBeGreaterThan(200);
    });
