import { expect, test } from "vitest";
import { SourceMap } from "../../worker/engine/symbols/source-map.ts";
import { statementsAt } from "../../worker/features/debugger/statements.ts";
import { NO_MIRRORS } from "../../worker/formats/symbols/location-index.ts";
import { casesOf, slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";
import { ELF, GCC_PLATFORMS, linesByBinutils, readElf } from "./gcc.ts";
import { buildProgram, loadProgram } from "./program.ts";

const tab = useWorkspace();

const EVERY_BUILD = GCC_PLATFORMS.flatMap((platform) =>
  ["-O0", "-Og", "-O2"].flatMap((level) =>
    [2, 3, 4, 5].map((version) => [platform, `${level} -gdwarf-${version}`]),
  ),
);

function expectLinesOfBinutils(platform, elf) {
  const source = new SourceMap([readElf(platform, elf).file], NO_MIRRORS);
  const expected = linesByBinutils(platform, elf);
  const found = expected.map(([address]) => {
    const position = source.lineAt(address);
    return [address, position && `${position.file.split("/").at(-1)}:${position.line}`];
  });
  expect(expected.filter(([, line]) => line).length).toBeGreaterThan(200);
  expect(found).toEqual(expected);
}

test.for(casesOf([["gba", undefined]], EVERY_BUILD))(
  "%s %s: each instruction has the line that addr2line gives",
  async ([platform, flags]) => {
    const { files } = await buildProgram(platform, { flags, starter: true });
    expectLinesOfBinutils(platform, files[ELF]);
  },
);

slowTest.for(GCC_PLATFORMS)("the %s starter shows its C and its assembly", async (platform) => {
  const { call, symbols } = await loadProgram(tab, platform, { starter: true });
  expect((await call("symbols", { op: "load", path: symbols[0] })).notes).toEqual([]);
  const sourceAt = async (address) => (await call("symbols", { op: "resolve", address })).source;
  expect(await sourceAt("main")).toMatchObject({ file: "main.c", text: "void main(void) {" });
  expect(await sourceAt("ended")).toMatchObject({ file: "crt0.s", text: expect.stringMatching(/^ended:/) });
});

slowTest.for(
  GCC_PLATFORMS.flatMap((platform) =>
    ["-O0", "-O2", "-O2 -ffunction-sections"].map((flags) => [platform, flags]),
  ),
)("%s %s: so has code in RAM and in a section of its own", async ([platform, flags]) =>
  expectLinesOfBinutils(platform, (await buildProgram(platform, { flags })).files[ELF]),
);

test.for(
  casesOf(
    [["gba", undefined]],
    [
      ["genesis", undefined],
      ...GCC_PLATFORMS.flatMap((platform) =>
        ["-O3", "-O2 -flto", "-Os -gdwarf-4"].map((flags) => [platform, flags]),
      ),
    ],
  ),
)(
  "%s %s: each statement is in the function that the source has it in, inlined or not",
  async ([platform, flags]) => {
    const { files } = await buildProgram(platform, { flags, starter: true });
    const source = new SourceMap([readElf(platform, files[ELF]).file], NO_MIRRORS);
    const functionAt = ({ file, line }) => {
      const above = new TextDecoder().decode(files[file]).split("\n").slice(0, line).join("\n");
      return [...above.matchAll(/^\w.*?(\w+)\(.*\{/gm)].at(-1)?.[1];
    };
    const places = new Map(
      source.lines.filter(({ file }) => /^(main|console)\.c$/.test(file)).map((row) => [row.address, row]),
    );
    const found = [...places.values()].flatMap(({ address, romOffset }) =>
      statementsAt(source, { pc: address, romOffset }).map(({ position, inlined }) => ({
        at: `${address.toString(16)} ${position.file}:${position.line}`,
        isInlined: inlined.length > 0,
        name: inlined.at(-1)?.inlined.name ?? source.routineAt(address, romOffset).routine.name,
        expected: functionAt(position),
      })),
    );
    expect(found.filter(({ isInlined }) => isInlined).length).toBeGreaterThan(50);
    expect(
      found.filter(({ name, expected }) => name !== expected).map(({ at, name }) => `${at} ${name}`),
    ).toEqual([]);
  },
);
