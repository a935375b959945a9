/** An SDCC build is read from whichever of its files are there. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/projects.ts";
import { slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";
import { buildProgram, lineOf } from "./program.ts";
import { readBuild } from "./sdcc.ts";

const tab = useWorkspace();
const textOf = (bytes) => Buffer.from(bytes).toString();

/** Reads the Game Boy program without the files that match `without`, and with those in `edits` changed. */
async function read({ name, without = /^$/, edits = {} } = {}) {
  const built = await buildProgram("gb");
  const files = Object.fromEntries(Object.entries(built.files).filter(([path]) => !without.test(path)));
  for (const [path, edit] of Object.entries(edits)) files[path] = Buffer.from(edit(textOf(files[path])));
  const { file, notes } = await readBuild("gb", { files }, name);
  const rowsOf = ({ file: source, line }) =>
    file.lines.filter((row) => row.line === line && file.sources[row.source].name === source);
  const typeOf = (label) => file.types?.[file.labels.find(({ name }) => name === label).cType];
  const variablesOf = (routine) => file.routines.find(({ name }) => name === routine).body.variables;
  return { file, notes, rowsOf, typeOf, variablesOf };
}

const debugInfoOf = ({ file: { lines, sources, types, routines } }) => ({ lines, sources, types, routines });

test("A .noi, a .cdb and the objects' .adb files give the same", async () => {
  const whole = await read({ without: /\.adb$/ });
  expect(whole.notes).toEqual([]);
  expect(debugInfoOf(await read({ name: "game.cdb", without: /\.(noi|adb)$/ }))).toEqual(debugInfoOf(whole));
  expect((await read({ without: /\.cdb$/ })).file.routines).toHaveLength(whole.file.routines.length);
  const windows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const edits = Object.fromEntries(
    ["build/game.cdb", "build/main.asm", "main.c"].map((path) => [path, windows]),
  );
  expect(debugInfoOf(await read({ without: /\.adb$/, edits }))).toEqual(debugInfoOf(whole));
});

test("Lines are in their own banks, and cover their functions exactly", async () => {
  const { file, rowsOf } = await read();
  const firsts = ["bank-one-first", "bank-two-first"].map((marker) => rowsOf(lineOf(marker))[0]);
  expect(firsts.map(({ address, romOffset }) => [address >> 8, romOffset >> 14])).toEqual([
    [0x40, 1],
    [0x40, 2],
  ]);
  for (const { romOffset, size } of file.routines) {
    const rows = file.lines.filter((row) => row.romOffset >= romOffset && row.romOffset < romOffset + size);
    expect(rows.reduce((sum, row) => sum + row.size, 0)).toBe(size);
  }
  const reset = file.labels.find(({ name }) => name === "_crt0_wait_vblank");
  const { source, line, size } = file.lines.find(({ address }) => address === reset.address);
  expect([file.sources[source].text.split("\n")[line - 1].trim(), size]).toEqual([
    "ld      hl, #_crt0_vblanks",
    3,
  ]);
});

test("The records alone give types, and no local that they cannot vouch for", async () => {
  const { file, notes, typeOf, variablesOf } = await read({
    name: "game.cdb",
    without: /\.(c|h|s|asm|adb|noi|map)$/,
  });
  expect(notes).toEqual([expect.stringContaining("There is no text for 4 of 4 source files")]);
  expect(typeOf("_packed")).toMatchObject({ kind: "union", size: 2 });
  const flags = typeOf("_hero").members.find(({ name }) => name === "flags");
  expect(file.types[flags.type].members.map(({ bits }) => [bits.shift, bits.size])).toEqual([
    [0, 1],
    [1, 3],
    [4, 4],
  ]);
  expect(
    variablesOf("mix")
      .filter(({ isArgument }) => isArgument)
      .map(({ name }) => name),
  ).toEqual(["small", "medium", "large"]);
  expect(variablesOf("shadow").find(({ name }) => name === "inner").place.kind).toBe("missing");
});

test("A source or a .cdb that does not belong to the build is left out", async () => {
  const edited = await read({
    edits: { "main.c": (text) => text.replace("small + medium", "medium - small") },
  });
  expect(edited.notes).toEqual([expect.stringContaining('"main.c" has changed since the build')]);
  expect(edited.variablesOf("mix")[0].place.uses).toBeUndefined();
  const moved = (text) => text.replace(/(L:G\$hero\S+:)\w+/, "$1D000");
  const stale = await read({ without: /\.adb$/, edits: { "build/game.cdb": moved } });
  expect(stale.notes.join()).toMatch(/another build.*no types/);
  expect(stale.file.routines).toBeUndefined();
});

test("A declaration that disagrees with the records is not believed", async () => {
  const edits = { "program.h": (text) => text.replace("int8_t speed", "uint8_t speed") };
  const { file, typeOf } = await read({ edits });
  expect(file.types[typeOf("_hero").members[1].type]).toMatchObject({ name: "signed char" });
});

test.for([
  ["in its records", (text) => text.slice(0, 900)],
  ["in its addresses", (text) => text.slice(0, text.indexOf("L:G$mix"))],
  ["in its last address", (text) => text.trimEnd().slice(0, -2)],
])("A .cdb that is cut off %s is refused", async ([, cut]) => {
  await expect(read({ name: "game.cdb", edits: { "build/game.cdb": cut } })).rejects.toThrow(
    "cut off or damaged",
  );
});

test("loadMedia takes a .cdb only where there is no .noi", async () => {
  const { files } = await buildProgram("gb");
  const call = tab.session("agent");
  for (const name of ["game.gb", "game.cdb"]) tab.disk.set(`/a/${name}`, files[`build/${name}`]);
  expect((await call("loadMedia", { path: "/a/game.gb" })).symbolFiles).toEqual(["game.cdb"]);
  for (const name of ["game.gb", "game.cdb", "game.noi"]) tab.disk.set(`/b/${name}`, files[`build/${name}`]);
  expect((await call("loadMedia", { path: "/b/game.gb" })).symbolFiles).toEqual(["game.noi"]);
});

slowTest(
  "A build with no Makefile has paths, assembly lines, constants and the start of a loop",
  async () => {
    const game = project({
      "src/my-game.c": `#include "data.h"
volatile unsigned char out;
void beep(void);
void main(void) {
  unsigned char i;
  beep();
  for (i = 0; i < out + 3; i++)
    out = steps[i].x;
}
`,
      "src/data.h": "typedef struct { signed char x; } Step;\nextern const Step steps[];\n",
      "src/data.c": '#include "data.h"\nconst Step steps[] = {{-1}, {0}, {2}};\n',
      "src/sound.s": ".area _CODE\n_beep::\n  nop\n  ret\n",
    });
    const { rom, ok } = await game.build({ platform: "sms" });
    expect(ok).toBe(true);

    for (const folder of ["src", "build"])
      for (const name of readdirSync(game.at(folder)))
        tab.disk.set(game.at(join(folder, name)), readFileSync(game.at(join(folder, name))));
    const call = tab.session("agent");
    await call("loadMedia", { path: rom });
    const stopAt = async (address) => {
      await call("breakpoint", { op: "add", address });
      await call("breakpoint", { op: "continue" });
      return (await call("cpu", { op: "locals" })).frames[0];
    };
    expect(await stopAt("sound.s:4")).toMatchObject({ source: "src/sound.s:4" });
    expect(await stopAt("my-game.c:7")).toMatchObject({ source: "src/my-game.c:7", locals: {} });
    expect(await stopAt("my-game.c:8")).toMatchObject({ locals: { i: 0 } });
    expect((await call("memory", { op: "evaluate", expressions: ["steps"] })).values).toEqual([
      [{ x: -1 }, { x: 0 }, { x: 2 }],
    ]);
  },
);
