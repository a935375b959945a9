import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { freeIn, listed, project } from "../../../../tests/support/projects.ts";
import { probePath, probeRom, ROOT } from "../../../../tests/support/roms.ts";
import { platformsOf } from "../../../../tests/support/tier.ts";
import { peek, useWorkspace } from "../../../../tests/support/workspace.ts";
import { decodePng } from "../../../../worker/formats/pictures/read-png.ts";
import { platforms } from "../../../../worker/platforms/index.ts";
import { RECIPES } from "../toolchains/recipes.ts";

const EMPTY = "void main(void) {}\n";

const sheetFile = (name) => readFileSync(join(ROOT, "tests/sheets", name));
const SAME_SHEET = { gbc: "gb", gg: "sms" };
const ANSWER = (Math.trunc((-123457 * 1021) / 70001) + (-123457 % 70001)) & 0xff;
const FRAMES = { c64: 200, lynx: 60 };

/** The most changes of colour along any one line. */
function stripesIn({ bytes }) {
  const { width, height, pixels } = decodePng(bytes);
  const changes = (line) => line.filter((pixel, x) => x > 0 && pixel !== line[x - 1]).length;
  return Math.max(
    ...Array.from({ length: height }, (_, y) => changes(pixels.subarray(y * width, (y + 1) * width))),
  );
}

describe("in the cores", () => {
  const tab = useWorkspace();

  async function boot(report, platform) {
    expect(report.diagnostics).toEqual([]);
    for (const path of [report.rom, ...report.symbols])
      tab.disk.set(path, new Uint8Array(readFileSync(path)));
    const call = tab.session("agent");
    await call("loadMedia", { path: report.rom, platform });
    await call("frame", { op: "step", frames: FRAMES[platform] ?? 20 });
    return call;
  }

  test.each(
    platformsOf(
      platforms.map(({ id }) => id),
      "nes",
      "gb",
      "genesis",
      "gba",
    ),
  )("C written from the sheet of %s adds, draws and reads the pad", async (platform) => {
    const files = {
      "main.c": sheetFile("main.c"),
      "console.h": sheetFile(`${SAME_SHEET[platform] ?? platform}.h`),
    };
    const report = await project(files).build({ path: "main.c", platform });
    expect(report.room.some(({ size, free }) => free > 0 && free < size)).toBe(true);
    const call = await boot(report, platform);
    const variable = (name) => peek(call, RECIPES[platform].kind === "gcc" ? name : `_${name}`);
    expect([await variable("answer"), await variable("right")]).toEqual([ANSWER, 0]);
    await call("input", { op: "set", buttons: ["right"] });
    const { images } = await call("input", { op: "sequence", steps: [{ frames: 3 }], screenshot: true });
    expect(await variable("right")).toBe(1);
    expect(stripesIn(images[0])).toBeGreaterThanOrEqual(8);
  });

  test("C that uses cc65's PC Engine library gets that library's start-up code", async () => {
    const source = '#include <conio.h>\nvoid main(void) { cputs("Hello"); for (;;) {} }\n';
    const call = await boot(await project({ "main.c": source }).build({ platform: "pce" }), "pce");
    expect(stripesIn((await call("frame", { op: "screenshot" })).images[0])).toBeGreaterThanOrEqual(8);
  });

  test.each([
    ["nes", ".export _main\n.bss\nanswer: .res 1\n.code\n_main: lda #77\n sta answer\n rts"],
    ["lynx", ".bss\nanswer: .res 1\n.code\n lda #77\n sta answer\n: bra :-"],
    ["gb", ".area _DATA\nanswer: .ds 1\n.area _CODE\n_main:: ld a,#77\n ld (answer),a\n ret"],
    [
      "gba",
      ".global main\n.bss\nanswer: .space 4\n.text\n.type main,%function\nmain: ldr r0,=answer\n mov r1,#77\n strb r1,[r0]\n b .",
    ],
    ["genesis", ".global main\n.bss\nanswer: .space 2\n.text\nmain: moveq #77,d0\n move.b d0,answer\n bra ."],
  ])("assembly runs on %s", async (platform, source) => {
    const call = await boot(await project({ "main.s": `${source}\n` }).build({ platform }), platform);
    expect(await peek(call, "answer")).toBe(77);
  });
});

test("a project's own linker script and start-up code are used in place of the recipe's", async () => {
  const own = (name) => readFileSync(probePath("nes").replace("probe.nes", name));
  const report = await project({ "probe.s": own("probe.s"), "cfg/mine.cfg": own("link.cfg") }).build({
    platform: "nes",
  });
  expect(new Uint8Array(readFileSync(report.rom))).toEqual(probeRom("nes"));
});

test.each([
  ["nes", '.export _main\n_main: .include "part.inc"\n.incbin "art/tiles.bin"'],
  ["sms", '.area A (ABS)\n.org 0\n.include "part.inc"\n.incbin "art/tiles.bin"'],
  ["gba", '.global main\nmain: .include "part.inc"\n.incbin "art/tiles.bin"'],
])("on %s, a byte order mark, UTF-16 and CRLF change nothing", async (platform, source) => {
  const romOf = async (saved) => {
    const files = { "src/main.s": saved(source), "src/part.inc": saved("nop"), "art/tiles.bin": "tiles" };
    const report = await project(files).build({ platform });
    expect(report.diagnostics).toEqual([]);
    return readFileSync(report.rom, "latin1");
  };
  const plain = await romOf((text) => `${text}\n`);
  expect(plain).toContain("tiles");
  expect(await romOf((text) => `\ufeff${text}\n`.replaceAll("\n", "\r\n"))).toBe(plain);
  expect(await romOf((text) => Buffer.from(`\ufeff${text}\n`, "utf16le"))).toBe(plain);
});

test.each([
  ["gb", "gb/gb.h", "not GBDK"],
  ["genesis", "stdio.h", "no C library"],
])("on %s, a missing <%s> is explained", async (platform, header, note) => {
  const report = await project({ "main.c": `#include <limits.h>\n#include <${header}>\n${EMPTY}` }).build({
    platform,
  });
  expect(listed(report)).toEqual([expect.stringMatching(`^main.c:2.* ${header}: No such file`)]);
  expect(report.notes).toEqual([expect.stringContaining(note)]);
});

test("two linker scripts are an error that names them", async () => {
  const game = project({
    "main.c": EMPTY,
    "a.cfg": "MEMORY {}",
    "b.cfg": "MEMORY {}",
    "editor.cfg": "tabs=4",
  });
  await expect(game.build({ platform: "nes" })).rejects.toThrow("2 linker scripts: a.cfg, b.cfg");
});

test("C that uses cc65's NES library gets that library's cartridge", async () => {
  const report = await project({ "main.c": '#include <conio.h>\nvoid main(void) { cputs("hi"); }\n' }).build({
    platform: "nes",
  });
  expect(readFileSync(report.rom).length).toBe(16 + 0x8000 + 0x2000);
});

test("assembly for the C64 gets a BASIC line that starts it", async () => {
  const report = await project({ "main.s": "inc $D020\nrts\n" }).build({ platform: "c64" });
  expect(readFileSync(report.rom, "latin1")).toMatch(/\x9e2061\0\0\0\xee\x20\xd0\x60$/);
});

test.each(["nes", "sms", "gba"])(
  "on %s, awkward names build, and only the products stay",
  async (platform) => {
    const game = project(
      {
        '-it\'s "a" $(game).c':
          '\ufeff#include "part.c"\r\n#include "more.h"\r\nvoid main(void) { part(); more(); }\r\n',
        "part.c": "void part(void) {}\n",
        "-src/part 2.c": "void more(void) {}\n",
        "my include/more.h": "void more(void);\n",
      },
      "-my 'ゲーム'; $HOME",
    );
    const before = readdirSync(game.folder);
    expect(await game.build({ platform })).toMatchObject({ ok: true, diagnostics: [] });
    expect(readdirSync(game.folder).sort()).toEqual([...before, "build"].sort());
    expect(readdirSync(game.at("build")).filter((name) => !name.endsWith(".cdb"))).toHaveLength(3);
  },
);

test.each([
  ["nes", "PRG", "RAM"],
  ["gb", "ROM", "RAM"],
  ["genesis", "ROM", "RAM"],
])("on %s, initialised data takes its size from both ROM and RAM", async (platform, rom, ram) => {
  const source = (size) => ({ "main.c": `char table[${size}] = {1};\n${EMPTY}` });
  const game = project(source(4));
  const small = await game.build({ platform });
  game.write(source(404));
  const large = await game.build({ platform });
  expect([rom, ram].map((name) => freeIn(small, name) - freeIn(large, name))).toEqual([400, 400]);
});

test.each([
  [
    "nes",
    "main.c:3 Undefined symbol: 'lives'",
    "main.c:3 Unresolved external '_jump'",
    /'BSS' overflows memory area 'RAM'/,
  ],
  [
    "gb",
    "main.c:3 Undefined identifier 'lives'",
    /^main.c:3 Undefined Global '_jump'/,
    /RAM overflows by \d+ bytes: area _DATA/,
  ],
  [
    "gba",
    /^main.c:3:3 'lives' undeclared/,
    "main.c:3 undefined reference to `jump'",
    /region `IWRAM' overflowed/,
  ],
])("on %s, errors name their place and the last good ROM stays", async (platform, ...expected) => {
  const game = project({ "main.c": EMPTY });
  const { rom } = await game.build({ platform });
  const good = readFileSync(rom);
  const faults = [
    ["", "lives = 3;"],
    ["void jump(void);", "jump();"],
    [`char big[${platform === "gba" ? 40000 : 9000}];`, "big[0] = 1;"],
  ];
  for (const [at, [top, statement]] of faults.entries()) {
    game.write({ "main.c": `${top}\nvoid main(void) {\n  ${statement}\n}\n` });
    const report = await game.build({ platform });
    expect(report).toMatchObject({ ok: false, symbols: [] });
    expect(listed(report)).toContainEqual(expect.stringMatching(expected[at]));
  }
  expect(readFileSync(rom)).toEqual(good);
});

test.each([
  ["nes", "nop\nlda #300\n", "bad.s:2 Range error (300 not in [0..255])"],
  ["sms", "nop\nfly a\n", "bad.s:2 .org in REL area or directive / mnemonic error"],
  ["gba", "nop\nfly r0\n", "bad.s:2 bad instruction `fly r0'"],
])("on %s, the assembler's errors name their line", async (platform, source, error) => {
  expect(listed(await project({ "bad.s": source }).build({ platform }))).toEqual([error]);
});

test.each([
  ["code past the ROM's end", "gb", ".area _CODE\n_main:: .ds 33000\n ret", /^ROM overflows by \d+ bytes/],
  [
    "bytes put in one place twice",
    "sms",
    ".area A (ABS)\n.org 0\n.db 1,2,3\n.org 2\n.db 4",
    /both put at ROM offset \$0002/,
  ],
  ["code left in RAM", "gb", ".area _MINE\n_main:: ret", /Area _MINE .* was put in RAM/],
])("SDCC's linker is not trusted with %s", async (_, platform, source, error) => {
  const report = await project({ "main.s": `${source}\n` }).build({ platform });
  expect(report.ok).toBe(false);
  expect(listed(report)).toEqual([expect.stringMatching(error)]);
});

test("an SDCC linker script places banks", async () => {
  const files = {
    "main.c": EMPTY,
    "far.s": ".area _CODE_2\n.db 0x5A\n",
    "link.lk": "-b _CODE_2 = 0x24000\n",
  };
  const rom = readFileSync((await project(files).build({ platform: "gb" })).rom);
  expect([rom.length, rom[0x8000]]).toEqual([0x10000, 0x5a]);
});

test.each([
  [{}, 'has no Makefile, so give "platform"'],
  [{ platform: "nez" }, 'Did you mean "nes"?'],
  [{ platform: "nes", target: "all" }, "this build has no Makefile"],
  [{ platform: "nes", output: "main.c" }, "Give a name that ends in .nes"],
  [{ platform: "nes", path: "gone.c" }, "There is no such file or folder"],
  [{ platform: "nes", path: "art/notes.txt" }, "is not a Makefile, C or assembly"],
  [{ platform: "nes", path: "art" }, "no C or assembly file"],
])("%j is refused", async (request, error) => {
  await expect(project({ "main.c": EMPTY, "art/notes.txt": "" }).build(request)).rejects.toThrow(error);
});
