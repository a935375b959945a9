import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { explainFailure } from "../../relay/local/mame/setup/failures.ts";
import { scratchFolder } from "../support/scratch.ts";
import { mameCaller, NES_PROBE, rompath, writeMameIni } from "./support.ts";

const { call } = mameCaller();

test("ping echoes its argument, or all of them", async () => {
  expect(await call("ping", { echo: false, other: 1 })).toEqual({ pong: true, echo: false });
  expect(await call("ping", { other: 1 })).toEqual({ pong: true, echo: { other: 1 } });
  await expect(call("config_check", { sytem: "pacman" })).rejects.toThrow('Did you mean "system"');
});

describe("config_check", () => {
  test("takes arguments first, then the variables, and writes nothing", async () => {
    const { mameExeResolved } = await call("config_check");
    const env = {
      MAME_EXE: "./my mame",
      MAME_SYSTEM: "galaga",
      MAME_ROMPATH: "roms",
      MAME_CWD: "port",
      MAME_WORKDIR: "out",
    };
    const { call: check, context } = mameCaller({ env });
    const cwd = join(context.directory, "port");
    mkdirSync(join(cwd, "roms"), { recursive: true });
    symlinkSync(mameExeResolved, join(cwd, "my mame"));
    expect(await check("config_check", { system: " PacMan " })).toEqual({
      mameExe: "./my mame",
      mameExeResolved: join(cwd, "my mame"),
      mameExeExists: true,
      system: "pacman",
      rompath: join(cwd, "roms"),
      rompathExists: true,
      cwd,
      cwdExists: true,
      workdir: join(cwd, "out"),
      okForMameLaunch: true,
      notes: [],
    });
    expect(readdirSync(cwd).sort()).toEqual(["my mame", "roms"]);
  });

  test("has a note for each thing that is missing", async () => {
    const result = await call("config_check", { mameExe: "no-such-mame", rompath: "nowhere" });
    expect(result).toMatchObject({
      mameExeResolved: null,
      system: null,
      rompathExists: false,
      okForMameLaunch: false,
    });
    expect(result.notes.join("\n")).toMatch(/MAME_EXE.*\n.*MAME_SYSTEM.*\n.*MAME_ROMPATH/);
  });
});

test.each([
  ["nes", 0, undefined],
  ["pacman", 2, /wrong or missing files/],
  ["galaga", 2, /Put galaga.zip/],
  ["nosuch", 5, /no system "nosuch"/],
])("audit_romset on %s", async (system, returnCode, error) => {
  const result = await call("audit_romset", { system });
  expect(result).toMatchObject({
    returnCode,
    ok: !error,
    ...(error && { error: expect.stringMatching(error) }),
  });
});

test("a missing cartridge, which only newer versions refuse, is explained", () => {
  const stderr = "Fatal error: Images must be mounted for the following devices: cartridge\n";
  expect(explainFailure({ system: "genesis", media: {} }, { code: 3, stdout: "", stderr })).toMatch(
    /needs a cartridge/,
  );
});

describe("get_ioports", () => {
  test("lists the fields, in the result and in the log", async () => {
    const result = await call("get_ioports", { system: "superman" });
    expect(result).toMatchObject({ ok: true, returnCode: 0 });
    expect(result.fields).toContainEqual({ port: ":IN2", field: "Coin 1" });
    expect(result.logPath).toMatch(/\.mame_mcp.superman_ioports_\d{8}_\d{6}\.log$/);
    const lines = result.fields.map(({ port, field }) => `PORT\t${port}\tFIELD\t${field}\n`);
    expect(readFileSync(result.logPath, "utf8")).toBe(`# mame_mcp ioport list\n${lines.join("")}`);
  });

  test("writes only in the work directory, whatever its name", async () => {
    const home = scratchFolder();
    const { call: run, context } = mameCaller({ env: { HOME: home, XDG_CACHE_HOME: home } });
    const workdir = `é "]]' ?%s\\n -x`;
    const result = await run("get_ioports", { system: "nes", media: { cart: NES_PROBE }, workdir });
    expect(result.fields).toContainEqual(expect.objectContaining({ field: "P1 Start" }));
    expect(readdirSync(context.directory)).toEqual([workdir]);
    expect(readdirSync(home)).toEqual([]);
    // The cartridge's battery RAM is the last thing that MAME writes.
    expect(existsSync(join(context.directory, workdir, "nvram/nes/probe.nv"))).toBe(true);
  });

  test("with no rompath, searches the folders in the user's mame.ini", async () => {
    const home = scratchFolder();
    const { call: run, context } = mameCaller({ env: { HOME: home } });
    symlinkSync(rompath(), join(home, "my roms"));
    writeMameIni(home, context.directory, 'rompath "$HOME/my roms"\n');
    expect(await run("get_ioports", { system: "pacman" })).toMatchObject({ ok: true });
  });

  test.each([
    [{ system: "galaga" }, 2, /"galaga" is missing or incomplete \(gg1.*MAME_ROMPATH/],
    [{ system: "nes", media: { cart: "smb" } }, 2, /software "nes\/smb" is missing/],
    [{ system: "supermn" }, 5, /nearest are superman/],
    [{ system: "pacman", media: { cart: NES_PROBE } }, 6, /has no slot "cart"/],
    [
      { system: "nes", media: { cart: join(rompath(), "Makefile") } },
      4,
      /(neither|not an) iNES.*Check the file/,
    ],
  ])("explains %j, and does not count an old log", async (args, returnCode, error) => {
    const logPath = join(scratchFolder(), "old.log");
    writeFileSync(logPath, "# mame_mcp ioport list\n");
    const result = await call("get_ioports", { ...args, logPath, overwrite: true });
    expect(result).toMatchObject({ ok: false, returnCode, fields: [], error: expect.stringMatching(error) });
  });

  test.each([
    [{ system: null }, /No system is set/],
    [{ system: "-listxml" }, /not a system's short name/],
    [{ mameExe: "no-such-mame" }, /MAME was not found.*MAME_EXE/],
    [{ cwd: "nowhere" }, /no folder/],
    [{ workdir: "a;b" }, /another "workdir"/],
    [{ workdir: NES_PROBE }, /another "workdir"/],
    [{ logPath: "." }, /is a folder/],
    [{ media: { wavwrite: NES_PROBE } }, /Unknown media slot/],
    [{ media: { cart: "-verbose" } }, /no file .*-verbose/],
  ])("refuses %j", async (args, error) => {
    await expect(call("get_ioports", { system: "nes", ...args })).rejects.toThrow(error);
  });
});
