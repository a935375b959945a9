/** ELF files as other people's builds write them. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { SourceFiles } from "../../worker/formats/debug-info/dwarf/source-files.ts";
import { Elf } from "../../worker/formats/programs/elf.ts";
import { project } from "../support/projects.ts";
import { slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";
import { GCC_PLATFORMS, link, readElf, runTool } from "./gcc.ts";

const tab = useWorkspace();

const SMALL = { "a.c": "int lives;\nvoid _start(void) {\n  for (int i = 0; i < 3; ++i) lives += i;\n}\n" };

// biome-ignore format: a table
test.for([
  ["/game", "", "./main.c", "main.c"],
  ["/game", "src", "hero.c", "src/hero.c"],
  ["/game/build", "/game/source", "main.c", "source/main.c"],
  ["/game/build", "../src", "../include/a.h", "include/a.h"],
  ["/home/al/game", "/opt/sgdk/inc", "vdp.h", "/opt/sgdk/inc/vdp.h"],
  ["C:\\Users\\al\\game", "", "src\\hero.c", "src/hero.c"],
  ["C:\\Users\\al\\game\\build", "c:/Users/al/game/source", "main.c", "source/main.c"],
  ["C:\\game", "D:\\sgdk\\inc", "vdp.h", "D:/sgdk/inc/vdp.h"],
  [".", "./src", "hero.c", "src/hero.c"],
  ["", "", "main.c", "main.c"],
])("a build in %j names the file in %j that it calls %j as %j", ([buildFolder, folder, name, expected]) => {
  const sources = new SourceFiles();
  sources.indexOf({ folder, name }, buildFolder);
  expect(sources.list()[0].name).toBe(expected);
});

test("two files of one name keep apart, and a path on the network is not kept", () => {
  const sources = new SourceFiles();
  const folders = ["/game/a", "/game/b", "/game/b/../a", "\\\\server\\share"];
  expect(folders.map((folder) => sources.indexOf({ folder: "", name: "util.c" }, folder))).toEqual([
    0, 1, 0, 2,
  ]);
  expect(sources.list().map(({ name }) => name)).toEqual(["a/util.c", "b/util.c", "share/util.c"]);
  expect(sources.list()[2].path).toBe("/server/share/util.c");
});

slowTest(
  "a build in a folder of its own finds its sources and headers, and not a namesake of a library's",
  async () => {
    const game = project({
      "source/main.c":
        '#include "inc.h"\r\nint n;\r\nvoid sys(void);\r\nvoid _start(void) {\r\n  n = next(n); sys();\r\n}\r\n',
      "include/inc.h": "static int next(int n) { return n + 1; }\n",
      "build/sys.c": "void own(void) {}\n",
    });
    const library = project({ "sys.c": "void sys(void) {}\n" }, "library");
    runTool("gba", library.folder, ["gcc", "-g", "-c", "sys.c", "-fdebug-prefix-map=/=/gone/"]);
    const inputs = [game.at("source/main.c"), "sys.c", library.at("sys.o")];
    runTool("gba", game.at("build"), [
      "gcc",
      "-g",
      "-nostdlib",
      "-I../include",
      "-Ttext=0x8000000",
      "-o",
      "a.elf",
      ...inputs,
    ]);
    await tab.playing("agent", "gba", 1);
    const call = tab.session("agent", { folder: game.folder });
    expect((await call("symbols", { op: "load", path: "build/a.elf" })).notes).toEqual([]);
    const sourceAt = async (address) => (await call("symbols", { op: "resolve", address })).source;
    expect(await sourceAt("_start")).toEqual({ file: "source/main.c", line: 4, text: "void _start(void) {" });
    expect(await sourceAt("next")).toMatchObject({
      file: "include/inc.h",
      text: expect.stringMatching(/^static/),
    });
    expect(await sourceAt("own")).toMatchObject({ file: "build/sys.c", text: "void own(void) {}" });
    expect(await sourceAt("sys")).toEqual({ file: "library/sys.c", line: 1 });

    game.write({ "source/main.c": "int n;\n" });
    expect((await call("symbols", { op: "load", path: "build/a.elf" })).notes).toEqual([
      expect.stringMatching(/"source\/main.c" has changed since the build/),
    ]);
  },
);

slowTest.for(GCC_PLATFORMS)(
  "a %s build with no Makefile has lines, types and variables",
  async (platform) => {
    const game = project({
      "src/main.c":
        "struct { short x; } hero;\nint main(void) {\n  for (;;) ++*(volatile short *)&hero.x;\n}\n",
    });
    const { symbols } = await game.build({ platform });
    const { sources, routines, labels } = readElf(platform, readFileSync(symbols[0])).file;
    expect(sources.map(({ name }) => name)).toContain("src/main.c");
    expect(routines.find(({ name }) => name === "main").frames).toBeDefined();
    expect(labels.find(({ name }) => name === "hero").cType).toBeDefined();
  },
);

test.for(["-gdwarf-4", "-gdwarf-5"])(
  "with %s, code that the linker dropped does not lie over the Genesis' vectors",
  (version) => {
    const files = {
      "a.c": `char unused[8];\nint dropped(int n) {\n${"  n = n * n + unused[n];\n".repeat(30)}  return n;\n}
      void _start(void) { for (;;); }\n__attribute__((section(".vectors"))) void *const vectors[2] = {0, _start};\n`,
      "a.ld": "SECTIONS { .text 0 : { KEEP(*(.vectors)) *(.text*) . = 0x1000; } }",
    };
    const flags = [
      version,
      "-O2",
      "-ffunction-sections",
      "-fdata-sections",
      "-Wl,--gc-sections,-e,_start",
      "-Ta.ld",
    ];
    const { lines, routines, labels, types } = readElf("genesis", link("genesis", files, flags)).file;
    expect(new Set(lines.map(({ line }) => line))).toEqual(new Set([35]));
    expect(routines.map(({ name, address }) => [name, address])).toEqual([["_start", 8]]);
    expect(types[labels.find(({ name }) => name === "vectors").cType]).toMatchObject({
      kind: "array",
      count: 2,
    });
  },
);

test("code in overlays has no lines, and a note says so", () => {
  const files = {
    "a.c":
      ["one", "two"].map((name) => `__attribute__((section(".${name}"))) void ${name}(void) {}\n`).join("") +
      SMALL["a.c"],
    "a.ld":
      "SECTIONS { .text 0x8000000 : { *(.text) } OVERLAY 0x3000000 : AT(0x8001000) { .one { *(.one) } .two { *(.two) } } }",
  };
  const { file, notes } = readElf("gba", link("gba", files, ["-Ta.ld"]));
  expect(file.routines.map(({ name }) => name)).toEqual(["_start"]);
  expect(file.lines.filter(({ line }) => line <= 2)).toEqual([]);
  expect(notes).toEqual([expect.stringMatching(/has overlays/)]);
});

test("`.eh_frame` gives the same frames as `.debug_frame`, also for code that was compiled without -g", () => {
  const framesWith = (...flags) => {
    const { routines } = readElf("genesis", link("genesis", SMALL, flags)).file;
    return routines.map(({ name, frames }) => [name, frames.rows]);
  };
  const expected = framesWith();
  expect(expected[0][1].length).toBeGreaterThan(1);
  expect(framesWith("-g0", "-fasynchronous-unwind-tables")).toEqual(expected);
});

slowTest.for(GCC_PLATFORMS)("on the %s, compressed sections give the same as plain ones", (platform) => {
  const { folder, at } = project({ "a.elf": link(platform, SMALL) });
  const compressed = (kind) => {
    runTool(platform, folder, ["objcopy", `--compress-debug-sections=${kind}`, "a.elf", "b.elf"]);
    const bytes = readFileSync(at("b.elf"));
    const { sections } = Elf.open(bytes);
    expect(sections.some(({ name, flags }) => flags & 0x800 || name.startsWith(".z"))).toBe(kind !== "none");
    return readElf(platform, bytes);
  };
  const { file } = compressed("none");
  expect(compressed("zlib").file).toEqual(file);
  expect(compressed("zlib-gnu").file).toEqual(file);
  const unread = compressed("zstd");
  expect(unread.notes).toEqual([expect.stringMatching(/no lines or types.*not with zlib/)]);
  expect(unread.file.labels.map(({ name }) => name)).toContain("lives");
});

slowTest.for([
  ["-gsplit-dwarf", /separate \.dwo files/],
  ["-gdwarf-4 -fdebug-types-section", /without -fdebug-types-section/],
  ["-gdwarf-4 -gsplit-dwarf", /separate \.dwo files/],
])("a build with %s keeps its names, and is told what to change", ([flags, note]) => {
  const { file, notes } = readElf(
    "gba",
    link("gba", { ...SMALL, "b.c": "struct { int x; } hero;" }, flags.split(" ")),
  );
  expect([notes, file.labels.some(({ name }) => name === "lives")]).toEqual([
    [expect.stringMatching(note)],
    true,
  ]);
});

/** Each is the entries of one DWARF 4 unit. Kind 1 is the root, 2 a typedef, 3 a block and 4 a copy of a variable. */
test.for([
  ["a typedef of itself", ".byte 1, 2, 12, 0", /types contains itself/],
  ["a type that is not there", ".byte 1, 2, 99, 0", /refers to one that is not there/],
  ["a copy of itself", ".byte 1, 4, 12, 0", /copy of itself/],
  ["an unknown kind of entry", ".byte 1, 9, 0", /unknown kind 9/],
  ["blocks nested without end", ".byte 1; .fill 100000, 1, 3", /nested more than 200 deep/],
  ["a number without end", ".byte 1; .fill 100000, 1, 0x80", /number that does not end/],
  ["an entry that is cut off", ".byte 1, 2", /cut off/],
])("%s is refused", ([, entries, why]) => {
  const source = `.global _start\n_start: nop
    .section .debug_abbrev\n.byte 1,0x11,1,0,0, 2,0x16,0,0x49,0x11,0,0, 3,0x0b,1,0,0, 4,0x34,0,0x31,0x11,0,0, 0
    .section .debug_info\n.long 1f - 0f\n0: .short 4\n.long 0\n.byte 4\n${entries}\n1:\n`;
  const elf = link("gba", { "a.s": source }, ["-g0"]);
  expect(() => readElf("gba", elf)).toThrow(
    /^The debug information in "game.elf" is damaged: .*Build it again/,
  );
  expect(() => readElf("gba", elf)).toThrow(why);
});
