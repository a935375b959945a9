import { expect, test } from "vitest";
import { casesOf, slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";
import { ELF, GCC_PLATFORMS, gccProgram, HARD_PROGRAM, readElf } from "./gcc.ts";
import { buildProgram, lineOf, loadProgram } from "./program.ts";

const tab = useWorkspace();
const onBoth = (...flags) => GCC_PLATFORMS.flatMap((platform) => flags.map((each) => [platform, each]));

async function started(platform, options) {
  const { call } = await loadProgram(tab, platform, options);
  await call("frame", { op: "step", frames: 10 });
  const expectValues = async (expected) => {
    const { values } = await call("memory", { op: "evaluate", expressions: Object.keys(expected) });
    expect(Object.fromEntries(Object.keys(expected).map((name, at) => [name, values[at]]))).toEqual(expected);
  };
  /** Runs to a marked line, and gives each frame as its function and its variables. An optimiser can drop the line. */
  const stopAt = async (marker, sources) => {
    const { at } = lineOf(marker, sources);
    const added = await call("breakpoint", { op: "add", address: at });
    if (added.source === at) await call("breakpoint", { op: "continue" });
    await call("breakpoint", { op: "remove", id: added.id });
    if (added.source !== at) return undefined;
    const { source, frames } = await call("cpu", { op: "locals" });
    expect(source).toBe(at);
    return frames.map((frame) => ({ ...frame, values: { ...frame.arguments, ...frame.locals } }));
  };
  return { call, expectValues, stopAt };
}

/** Each is a marked line, its function, and the variables there. */
const STOPS = [
  ["play-first", "play", {}],
  ["factorial-return", "factorial", { n: 2, below: 1 }],
  ["mix-store", "mix", { small: -5, medium: 1000, large: 70000, sum: 995, wide: 70995 }],
  ["move-store", "move", { dx: -3, before: { x: 300, y: -20 } }],
  ["shadow-inner", "shadow", { depth: 3, value: 23, inner: 7 }],
  ["shadow-after", "shadow", { depth: 3, value: 4 }],
  ["pick-angry", "pick", { mood: "ANGRY", picked: 0 }],
  ["sum-return", "sum_list", { total: 35 }],
  ["bank-one-return", "bank_one", { n: 40, first: 41 }],
  ["bank-two-return", "bank_two", { n: 40, second: 42 }],
];

test.for(
  casesOf([["genesis", "-O2"]], [["gba", "-O2"], ...onBoth("-O0", "-Og", "-O0 -gdwarf-2", "-O2 -flto")]),
)("%s %s: the common program has its known values at its known lines", async ([platform, flags]) => {
  const { expectValues, stopAt } = await started(platform, { flags });
  const isOptimised = !flags.startsWith("-O0");
  let given = 0;
  for (const [marker, name, expected] of STOPS) {
    const frames = await stopAt(marker);
    if (!frames && isOptimised) continue;
    expect(frames[0].function).toBe(name);
    const known = Object.entries(expected).filter(
      ([variable]) => !(isOptimised && frames[0].unavailable?.[variable]),
    );
    expect(frames[0].values, marker).toMatchObject(Object.fromEntries(known));
    expect(frames.map((frame) => frame.function)).toEqual(expect.arrayContaining(["play", "main"]));
    given += known.length;
    if (name === "factorial") {
      const calls = frames.filter((frame) => frame.function === name);
      if (!isOptimised) expect(calls.map(({ values }) => values.n)).toEqual([2, 3, 4, 5]);
    }
  }
  expect(given).toBeGreaterThan(14);
  await expectValues({
    hero: {
      at: { x: 297, y: -21 },
      speed: -3,
      lives: 200,
      mood: "ANGRY",
      flags: { is_alive: 1, level: 5, keys: 9 },
      name: "Al",
    },
    "head->next->next->value": 30,
    // LTO leaves nothing of a table that it has folded into the code.
    ...(!flags.includes("lto") && { "primes[3]": 7 }),
    "main::counter": 11,
    "list::counter": -22,
    "(tick::calls - rounds) & 255": 100,
  });
});

test.for(
  casesOf(
    [["genesis", "-O2"]],
    [
      ["gba", "-O2"],
      ...onBoth(
        "-O2 -gdwarf-2 -gstrict-dwarf",
        "-O2 -gdwarf-3",
        "-O2 -gdwarf-4",
        "-O2 -fdebug-types-section",
      ),
    ],
  ),
)("%s %s: each kind of type is read", async ([platform, flags]) => {
  const { expectValues } = await started(platform, { flags, files: gccProgram("types.c") });
  await expectValues({
    bits: { low: 5, middle: -9, wide: 0x123456789a, flag: 1 },
    tight: { first: 17, across: -123456789, last: 513 },
    "mixed.right": -3,
    "mixed.number": -515,
    "level.rows[1]": 8,
    grid: [
      [1, 2, 3],
      [-4, -5, -6],
    ],
    "(*row)[2]": -6,
    temperature: -40,
    side: -2,
    range: 200,
    "side == BELOW && range == FAR": 1,
    huge: String(-0x7000000000000001n),
    third: 1.5,
    precise: -0.1,
    title: "Hello",
    "action == link_nodes + 1 || action == link_nodes": 1,
    "secret == &bits": 1,
    other_name: -12,
    // Strict DWARF 2 cannot say that a number has the other byte order.
    ...(!flags.includes("strict") &&
      (platform === "gba"
        ? { "little.number": 0x1234, "big.number": "bytes 1234" }
        : { "big.number": 0x1234, "little.number": "bytes 3412" })),
  });
});

slowTest.for([...onBoth("-O2"), ["genesis", "-O2 -fno-omit-frame-pointer"]])(
  "%s %s: an optimised function has what can be known, and says why not the rest",
  async ([platform, flags]) => {
    const { call, stopAt } = await started(platform, { flags, files: HARD_PROGRAM });
    const at = (marker) => stopAt(marker, HARD_PROGRAM);
    expect((await at("step-one"))[0].values.step).toBe(1);
    expect((await at("step-two"))[0].values.step).toBe(2);
    const [folded] = await at("folded");
    expect(folded.values).toMatchObject({
      step: 20,
      large: -5e9,
      half: 0.5,
      pair: { tag: -2, amount: platform === "gba" ? null : 7 },
      partly: { x: null, y: 8 },
    });
    expect(folded.unavailable.pointer).toMatch(/keeps out of memory/);
    if (flags.includes("frame-pointer"))
      expect(folded.values).toMatchObject({ tenth: 400000000, rest: 4000000003 % 7 });
    else if (platform === "genesis") expect(folded.unavailable.tenth).toMatch(/-fno-omit-frame-pointer/);
    await expect(call("memory", { op: "evaluate", expressions: ["partly.x"] })).rejects.toThrow(
      /optimised out/,
    );

    const [clamp, caller] = await at("clamp");
    expect(clamp).toMatchObject({
      function: "clamp",
      inlined: true,
      arguments: { value: 107, most: 50 },
      locals: { over: 57, clamps: expect.any(Number) },
    });
    expect(caller).toMatchObject({ function: "folded", source: lineOf("call-clamp", HARD_PROGRAM).at });
    // Only the replay of the call's start still knows this.
    if (platform === "gba") expect((await at("forgets-last"))[0].arguments).toEqual({ early: 99 });
  },
);

slowTest.for(["-O0", "-O2", "-O2 -gdwarf-4"])(
  "C++ at %s has its names, its base classes and `this`",
  async (level) => {
    const files = {
      ...gccProgram("classes.cpp"),
      "memory.c": "",
      "list.c": "",
      "bank1.c": "",
      "bank2.c": "",
    };
    const { expectValues, stopAt } = await started("gba", {
      flags: `${level} -x c++ -fno-exceptions -fno-rtti`,
      files,
    });
    const [frame] = await stopAt("hurt", files);
    expect(frame).toMatchObject({ function: "game::Hero::hurt", locals: { hurts: 70 } });
    await expectValues({
      "game::hero": { x: 3, y: -4, lives: 2 },
      "game::twice": { Body: { x: 3, y: -4 }, Named: { x: 9 } },
      "game::Hero::count": 68,
      "game::secret": -8,
      "game::Hero::hurt::hurts": 70,
      "_ZN4game4heroE.lives": 2,
      "this->y": -4,
      "*by": 6,
    });
  },
);

slowTest("units share their types, and one that only declares a struct gets its members", async () => {
  const files = { "other.c": "struct node; struct node *declared;" };
  const { labels, types } = readElf("gba", (await buildProgram("gba", { files })).files[ELF]).file;
  const typeOf = (name) => labels.find((label) => label.name === name).cType;
  expect(types.filter(({ name }) => name === "node" || name === "struct node")).toHaveLength(1);
  expect(types.filter(({ name }) => name === "int16_t")).toHaveLength(1);
  expect(typeOf("declared")).toBe(typeOf("head"));
});
