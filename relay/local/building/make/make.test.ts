import { existsSync, readFileSync, utimesSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { freeIn, listed, project } from "../../../../tests/support/projects.ts";
import { describeToolchains } from "../toolchains/installed.ts";

const EMPTY = "void main(void) {}\n";
const CONFIG = `SYMBOLS { BANK: type = weak, value = $1000; }
MEMORY {  # Spelt as people do.
  RAM:  start $300, size $100, file "";
  BANK: start = $8000, size = 2 * BANK, fill = yes;
}
SEGMENTS { CODE: load = BANK; DATA: load = BANK, run = RAM, type = rw; BSS: load = RAM, type = bss; }`;

afterEach(() => vi.unstubAllEnvs());

test("the ROM, its symbols and its room are found in a subfolder, and again when up to date", async () => {
  const game = project({
    Makefile: "all:\n\t@$(MAKE) -C src\n",
    "src/Makefile": `../out/my\\ game.nes: main.s
\t@ca65 -g main.s
\t@ld65 -C nrom.cfg --dbgfile ../out/debug.dbg -o "$@" main.o\n`,
    "src/main.s": ".code\nstart: .res 100\n.data\n.res 10\n.bss\n.res 5\n",
    "src/nrom.cfg": CONFIG,
    "src/other.cfg": CONFIG.replace("2 *", "4 *"),
    "out/base.nes": "an original",
    "README.md": "",
  });
  for (const _ of ["built", "up to date"])
    expect(await game.build()).toMatchObject({
      ok: true,
      rom: game.at("out/my game.nes"),
      symbols: [game.at("out/debug.dbg")],
      room: [
        { name: "RAM", kind: "ram", size: 256, free: 241 },
        { name: "BANK", kind: "rom", size: 8192, free: 8082 },
      ],
    });
});

test("room comes from the configuration of a cl65 target, and never from an old map", async () => {
  const game = project({
    Makefile: "game.a26: main.c\n\tcl65 -t atari2600 -m game.map -o $@ $<\n",
    "main.c": EMPTY,
  });
  expect(await game.build()).toMatchObject({
    room: [
      { name: "RAM", size: 112 },
      { name: "ROM", size: 4096 },
    ],
  });
  game.write({ Makefile: "all:\n\tcl65 -t atari2600 -o game.a26 main.c\n" });
  utimesSync(game.at("game.map"), 1, 1);
  expect(await game.build()).toMatchObject({
    ok: true,
    room: [],
    notes: [expect.stringMatching("not known")],
  });
});

test("an ELF file with no map gives the room, and a .bin is told from data by its header", async () => {
  const game = project({
    Makefile: `game.elf: main.s
\tcp main.s tiles.bin
\tm68k-linux-gnu-as -o main.o main.s
\tm68k-linux-gnu-ld -Ttext=0 -Tbss=0xff0000 -e 0 -o $@ main.o
\tm68k-linux-gnu-objcopy -O binary $@ game.bin\n`,
    "main.s": '.space 256\n.ascii "SEGA"\n.bss\n.space 64\n',
  });
  for (const _ of ["built", "up to date"]) {
    const report = await game.build();
    expect(report).toMatchObject({ rom: game.at("game.bin"), symbols: [game.at("game.elf")] });
    expect([freeIn(report, "ROM"), freeIn(report, "RAM")]).toEqual([2 ** 22 - 260, 65536 - 64]);
  }
});

test.each([
  ["-m68000", "*", []],
  ["-m68000", "/", [/links divsi3 from a libgcc built for the 68020/]],
  ["", "/", [/assemble with -m68000/]],
])("a Genesis build with %j that uses %s is warned of any 68020 code", async (flag, operator, warnings) => {
  const report = await project({
    Makefile: `game.gen:
\tm68k-linux-gnu-gcc ${flag} -nostdlib -static -Wl,-Map=game.map,-z,noexecstack -o game.elf main.c -lgcc
\tm68k-linux-gnu-objcopy -O binary game.elf $@\n`,
    "main.c": `long a, b;\nvoid _start(void) { a = a ${operator} b; }\n`,
  }).build();
  expect(listed(report, "warning")).toEqual(warnings.map((warning) => expect.stringMatching(warning)));
});

test("several ROMs are an error that names them, and output or target picks", async () => {
  const game = project({ Makefile: "all: ntsc.nes pal.nes\n%.nes:\n\techo rom > $@\n" });
  for (const _ of ["built", "up to date"])
    await expect(game.build()).rejects.toThrow('2 ROMs: "ntsc.nes", "pal.nes"');
  expect((await game.build({ output: "pal.nes" })).rom).toBe(game.at("pal.nes"));
  expect((await game.build({ target: "ntsc.nes" })).rom).toBe(game.at("ntsc.nes"));
  await expect(game.build({ output: "dendy.nes" })).rejects.toThrow("there is no file");
});

test("a ROM that make only reads is never taken for its product", async () => {
  const game = project({ Makefile: "check: base.gb\n\tcmp base.gb base.gb\n", "base.gb": "an original" });
  await expect(game.build()).rejects.toThrow('The folder has "base.gb", which make did not write');
});

test("a target is only ever a target", async () => {
  const game = project({ Makefile: "all:\n\techo rom > a.nes\n" });
  expect(listed(await game.build({ target: "--version" }))).toEqual(["No rule to make target '--version'."]);
  await expect(game.build({ target: "CC=other" })).rejects.toThrow("is not the name of a target");
});

test("SDCC's silent overflow fails the build, even once make has nothing to do", async () => {
  const game = project({
    Makefile: "game.gb: main.c\n\tsdcc -msm83 -o game.ihx $<\n\tmakebin -Z -yN game.ihx $@\n",
    "main.c": `char big[8200];\n${EMPTY}`,
  });
  for (const _ of ["built", "up to date"])
    expect(listed(await game.build())).toEqual(["RAM overflows by 8 bytes: area _DATA runs past $DFFF."]);
});

test.each([
  ["all:\n  spaces\n", "Makefile:2 missing separator."],
  ["all:\n\tcd src && ca65 bad.s\n", "src/bad.s:1 Range error (300 not in [0..255])"],
  ["all:\n\tcl65 -g -t nes src/calls.c\n", "src/calls.c:3 Unresolved external '_jump'"],
  ["all:\n\twla-none a.s\n", /^wla-none is not installed.* https:.*wla-dx/],
  ["all:\n\tm68k-none-gcc a.c && true\n", /^m68k-none-gcc is not installed.*apt-get install gcc-m68k/],
  ["all:\n\texit 3\n", "make failed, and named no error. See the log."],
])("%j fails, and says why", async (Makefile, error) => {
  const files = {
    Makefile,
    "src/bad.s": "lda #300\n",
    "src/calls.c": "void jump(void);\nvoid main(void) {\n  jump();\n}\n",
  };
  const report = await project(files).build();
  expect(report.ok).toBe(false);
  expect(listed(report)).toEqual([typeof error === "string" ? error : expect.stringMatching(error)]);
});

const WAITS = "all:\n\t@sleep 600 & echo $$! > pid.tmp; mv pid.tmp pid; wait\n";

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // In a container, a process that has ended can stay listed, as Z.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

test("cancelling ends what make started, and takes a waiting build out of the queue", async () => {
  const game = project({ Makefile: WAITS });
  const [first, second] = [new AbortController(), new AbortController()];
  const running = game.build({}, { signal: first.signal });
  await vi.waitUntil(() => existsSync(game.at("pid")), { timeout: 60_000 });
  const pid = Number(readFileSync(game.at("pid"), "utf8"));
  const waiting = game.build({}, { signal: second.signal });
  second.abort(new Error("second"));
  await expect(waiting).rejects.toThrow("second");
  expect(isRunning(pid)).toBe(true);
  first.abort(new Error("first"));
  await expect(running).rejects.toThrow("first");
  await vi.waitUntil(() => !isRunning(pid), { timeout: 60_000 });
});

test.each([
  [WAITS, { timeMs: 100 }, /stopped at the time limit of 0.1 s/],
  ["all:\n\t@yes\n", { outputCharacters: 100_000 }, /stopped after printing 100000 characters/],
])("%j is stopped at its limit", async (Makefile, limits, error) => {
  expect(listed(await project({ Makefile }).build({}, { limits }))).toEqual([expect.stringMatching(error)]);
});

test("builds of one folder take turns", async () => {
  const game = project({ Makefile: "all:\n\tmkdir busy\n\tsleep 0.05\n\techo rom >> a.nes\n\trmdir busy\n" });
  const reports = await Promise.all([game.build(), game.build({ path: "Makefile" }), game.build()]);
  expect(reports.map(({ ok }) => ok)).toEqual([true, true, true]);
});

test("what is installed has a version, and what is not says how to get it", async () => {
  for (const status of await describeToolchains())
    expect(status).toMatchObject({ installed: true, version: expect.stringMatching(/^\d+\.\d/) });
  const game = project({ "main.c": EMPTY });
  vi.stubEnv("PATH", game.folder);
  expect((await describeToolchains())[1]).toEqual({
    name: "sdcc",
    platforms: ["gb", "gbc", "sms", "gg"],
    installed: false,
    install: expect.stringMatching(/apt-get install sdcc.*brew install sdcc.*Windows/),
  });
  await expect(game.build({ platform: "gba" })).rejects.toThrow(
    /arm-none-eabi-gcc is not installed.*apt-get/,
  );
});
