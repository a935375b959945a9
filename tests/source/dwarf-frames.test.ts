import { expect, test } from "vitest";
import { valueAsJson } from "../../worker/base/expressions/show-value.ts";
import { formatSource } from "../../worker/engine/symbols/source-map.ts";
import { localsAt } from "../../worker/features/debugger/stack/locals.ts";
import { readerOf } from "../../worker/features/debugger/stack/readers.ts";
import { blocksAt, statementsAt } from "../../worker/features/debugger/statements.ts";
import { casesOf, slowTest } from "../support/tier.ts";
import { GCC_PLATFORMS, HARD_PROGRAM, visitInstructions } from "./gcc.ts";
import { buildProgram } from "./program.ts";

const PROGRAMS = { common: {}, hard: { files: HARD_PROGRAM }, starter: { starter: true } };
const INSTRUCTIONS = { common: 3000, hard: 3000, starter: 20_000 };
const build = (platform, program, flags) => buildProgram(platform, { ...PROGRAMS[program], flags });

const cases = (programs, flags) =>
  GCC_PLATFORMS.flatMap((platform) =>
    programs.flatMap((program) => flags.map((each) => [platform, program, each])),
  );
const OPTIMISED = [
  "-Og",
  "-O1",
  "-Os",
  "-O3",
  "-O2 -gdwarf-2",
  "-O2 -gdwarf-4",
  "-O2 -flto",
  "-O2 -fomit-frame-pointer",
  "-O2 -fno-omit-frame-pointer",
];

test.for(
  casesOf(
    [["gba", "hard", "-O2"]],
    [
      ["genesis", "hard", "-O2"],
      ...cases(["hard"], ["-O0"]),
      ...cases(["common", "starter"], ["-O0", "-O2"]),
      ...cases(["hard"], [...OPTIMISED, "-O0 -gdwarf-2"]),
      ["gba", "hard", "-O0 -marm"],
      ["gba", "hard", "-O2 -marm"],
    ],
  ),
)(
  "%s, %s, %s: at each instruction, unwinding gives the calls that really ran",
  async ([platform, program, flags]) => {
    const [wrong, unknown] = [new Set(), new Set()];
    let checked = 0;
    const built = await build(platform, program, flags);
    await visitInstructions(platform, built, INSTRUCTIONS[program], ({ debug, line, registers, calls }) => {
      const { symbols, emulator } = debug.timeline;
      let [at, activation] = [line, { isCalling: false, registers, memory: emulator.debug.quickBus }];
      for (const { from, isInterrupt } of calls.toReversed()) {
        const { routine, offset } = symbols.source.routineAt(at.pc, at.romOffset) ?? {};
        if (!routine?.frames || isInterrupt) return;
        const where = `${symbols.nearest(at.pc, at.romOffset)} ${at.text}, from ${symbols.nearest(line.pc)}`;
        activation.offset = offset + (activation.isCalling ? at.length : 0);
        const caller = readerOf(routine, debug.code).unwind(activation);
        if (!caller) return unknown.add(where);
        const real = { ...from.registers, returnAddress: from.line.pc + from.line.length };
        const found = Object.entries({ ...caller.registers, returnAddress: caller.returnAddress });
        const mayBeUnknown = (name) =>
          platform === "gba" && /^r(8|9|1\d)$/.test(name) && activation.offset < 20;
        const differing = found.filter(
          ([name, value]) => value !== real[name] && !(value === undefined && mayBeUnknown(name)),
        );
        if (differing.length > 0) return wrong.add(`${where}: ${differing.map(([name]) => name)}`);
        checked++;
        [at, activation] = [from.line, { ...activation, isCalling: true, registers: caller.registers }];
      }
    });
    expect([...wrong]).toEqual([]);
    expect([...unknown]).toEqual([]);
    expect(checked).toBeGreaterThan(1500);
  },
);

/** The optimiser shares code between the lines of these, so that one line can run with the values of another. */
const WITH_SHARED_CODE = ["interpret", "choose"];

/** Lists the numbers in a value, each with the path of members and elements that leads to it. */
function numbersIn(json, path) {
  if (typeof json === "number") return [[path, json]];
  const parts = typeof json === "object" ? Object.entries(json ?? {}) : [];
  return parts.flatMap(([part, value]) => numbersIn(value, `${path}.${part}`));
}

/** Gives each number that a variable or a part of one holds when a line starts, as "main.c:5 name=number". */
async function valuesAtLines(platform, program, flags) {
  const seen = new Set();
  const built = await build(platform, program, flags);
  /**
   * A variable holds anything until it is set, which all of them but `partly` are where they are declared.
   * `clamps` counts the rounds, of which a faster build plays more.
   */
  const isSet = (name, { file, line }) => {
    const lines = new TextDecoder().decode(built.files[file]).split("\n");
    const above = lines
      .slice(0, line - 1)
      .join("\n")
      .split("\n}")
      .at(-1);
    return (
      name !== "partly" &&
      name !== "clamps" &&
      new RegExp(`\\b${name}\\b`).test(above) &&
      !lines[line - 1].includes(`_t ${name} =`)
    );
  };
  await visitInstructions(platform, built, flags === "-O0" ? 6000 : 2000, ({ debug, line, cpu }) => {
    const { symbols, emulator } = debug.timeline;
    const { routine, offset } = symbols.source.routineAt(line.pc, line.romOffset) ?? {};
    for (const statement of routine ? statementsAt(symbols.source, line) : []) {
      const { position } = statement;
      const where = WITH_SHARED_CODE.includes(routine.name) ? routine.name : formatSource(position);
      const find = localsAt(debug, line, () => cpu, statement);
      for (const { name } of blocksAt(statement.inlined.at(-1) ?? routine.body, offset).flatMap(
        ({ variables }) => variables,
      )) {
        const storage = find(name)?.locate();
        if (!storage || storage.kind === "missing" || storage.doubt || !isSet(name, position)) continue;
        const { value } = valueAsJson(
          { ...find(name), expression: name, storage },
          emulator.debug.quickBus,
          100,
        );
        for (const [path, number] of numbersIn(value, name)) seen.add(`${where} ${path}=${number}`);
      }
    }
  });
  return seen;
}

slowTest.for([
  ...cases(["hard", "common"], ["-O2"]),
  ...cases(["hard"], OPTIMISED),
  ["gba", "hard", "-O2 -marm"],
])(
  "%s, %s, %s: a variable that has a value at a line has one that it has there without optimisation",
  async ([platform, program, flags]) => {
    const plain = await valuesAtLines(platform, program, "-O0");
    const optimised = await valuesAtLines(platform, program, flags);
    const keys = new Set([...plain].map((each) => each.split("=")[0]));
    const compared = [...optimised].filter((each) => keys.has(each.split("=")[0]));
    expect(compared.filter((each) => !plain.has(each)).join("; ")).toEqual("");
    expect(compared.length).toBeGreaterThan(50);
  },
);

slowTest("a 68000's interrupt handler is not taken to have a caller", async () => {
  await visitInstructions("genesis", await build("genesis", "hard", "-O2"), 1, ({ debug, registers }) => {
    const activation = {
      offset: 0,
      isCalling: false,
      registers,
      memory: debug.timeline.emulator.debug.quickBus,
    };
    const callerOf = (name) =>
      readerOf(
        debug.code.symbols.source.routines.find((routine) => routine.name === name),
        debug.code,
      ).unwind(activation);
    expect(callerOf("use")).toBeDefined();
    expect(callerOf("handler")).toBeUndefined();
  });
  expect.assertions(2);
});
