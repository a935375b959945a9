import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { slowTest } from "../support/tier.ts";
import { mameCaller, NES_PROBE, rompath } from "./support.ts";

// The test programs tick once in every frame but the first.
const { call } = mameCaller();
const trace = (args) => call("trace_memory_access", { system: "superman", frames: 11, ...args });
const logOf = ({ logPath }) => readFileSync(logPath, "utf8");
const byte = (address, name) => ({ start: address, end: address, name });

describe("trace_memory_access", () => {
  test("gives each byte of a 16-bit bus its own address and value", async () => {
    const result = await trace({
      ranges: [
        { start: "0xF00000", end: "0xF00001" },
        byte(0xf00012, "even byte"),
        byte("$900803", 'odd "]] %s'),
      ],
      trackReads: [{ address: 0x900803, name: "the status" }, { address: 0xf00000 }, { address: 0xf00013 }],
    });
    expect(logOf(result)).toBe(`# mame_mcp memory access trace
# frames 11
# range range0 $F00000-$F00001
# range even byte $F00012-$F00012
# range odd "]] %s $900803-$900803
R   003A9C   F00000   range0              10   $09
W   003AA4   F00000   range0              10   $0A
R   003ABA   900803   odd "]] %s          10   $01
R   001106   F00012   even byte           10   $1B
W   00110E   F00012   even byte           10   $1E

# MAME_MCP_SUMMARY_BEGIN
# unique_accesses 5
# track the status $900803
#   $01 read 10 times
# track track1 $F00000
#   $00 read 10 times
# track track2 $F00013
# MAME_MCP_SUMMARY_END
`);
    expect(result).toMatchObject({ ok: true, returnCode: 0, frames: 11, injectPreset: "none" });
    expect(result.notes).toEqual([expect.stringContaining('"track2" is in none')]);
    expect(result.trace).toEqual({
      logExists: true,
      uniqueAccesses: 5,
      trackReads: {
        "the status": { address: 0x900803, values: { "01": 10 } },
        track1: { address: 0xf00000, values: { "00": 10 } },
        track2: { address: 0xf00013, values: {} },
      },
    });
    expect(readFileSync(result.scriptPath, "utf8")).not.toContain("even byte");
  });

  test("coin_start inserts two coins and starts a game", async () => {
    const result = await trace({
      frames: 500,
      injectPreset: "coin_start",
      ranges: [{ start: 0x900001, end: 0x900005 }, byte(0xf00009, "playing"), byte(0x900005)],
      trackReads: [
        { address: 0x900005, name: "coin" },
        { address: 0x900001, name: "pad" },
      ],
    });
    expect(result.trace.trackReads).toMatchObject({
      coin: { values: { FF: 40, "00": 459 } },
      pad: { values: { 80: 30, "00": 469 } },
    });
    const events = ["COIN1 down", "COIN1 up", "COIN1 down 2", "START1 down", "START1 up"];
    expect(logOf(result)).toContain(
      `# inject enabled: coin=true start=true\n${events.map((event) => `# inject: ${event}\n`).join("")}R `,
    );
    expect(logOf(result)).toMatch(/^W {3}\w{6} {3}F00009 {3}playing +1 {3}\$01$/m);
  });

  slowTest("follows a schedule on a cartridge, for all of its frames at 50 Hz", async () => {
    const result = await trace({
      system: "nespal",
      media: { cart: NES_PROBE },
      frames: 1800,
      ranges: [byte(0x4016)],
      trackReads: [{ address: 0x4016 }],
      inputSchedule: [
        { frame: 1790, field: "P1 Start", value: 1 },
        { frame: 1795, field: "P1 Start", value: 0 },
      ],
    });
    expect(result).toMatchObject({ ok: true, trace: { trackReads: { track0: { values: { 41: 5 } } } } });
  });

  test("takes another address space or CPU", async () => {
    const ports = await trace({ system: "pacman", addressSpace: "io", ranges: [byte(0)] });
    expect(logOf(ports)).toContain("W   000310   000000   range0              10   $00\n");
    const chip = await trace({ device: ":cchip:upd7811", frames: 2, ranges: [byte(0x1401)] });
    expect(logOf(chip)).toMatch(/^W {3}\w{6} {3}001401 .*\$01$/m);
  });

  test("a scheduled DIP switch does not reach the next run", async () => {
    const args = {
      ranges: [byte(0x500001)],
      frames: 2,
      inputSchedule: [{ frame: 0, field: "Lives", value: 0x10 }],
    };
    expect(await trace(args)).toMatchObject({ ok: true });
    const lua =
      'print("lives", manager.machine.ioport.ports[":DSWB"].fields.Lives.user_value) manager.machine:exit()';
    expect((await call("run_lua_inline", { system: "superman", lua })).stdoutTail).toContain("lives\t48");
  });

  test("is not ok when the log cannot be written", async () => {
    expect(await trace({ ranges: [byte(0)], logPath: "/dev/full" })).toMatchObject({
      ok: false,
      error: expect.stringContaining("No space left"),
    });
  });

  test("a dry run needs neither MAME nor a system", async () => {
    const result = await call("trace_memory_access", {
      mameExe: "no-such-mame",
      ranges: [byte(0)],
      dryRun: true,
    });
    const [scriptPath, logPath] = ["lua", "log"].map((end) =>
      expect.stringMatching(`_trace_\\d{8}_\\d{6}.${end}$`),
    );
    expect(result).toEqual({
      ok: true,
      dryRun: true,
      scriptPath,
      logPath,
      frames: 1800,
      injectPreset: "none",
    });
    expect(readFileSync(result.scriptPath, "utf8")).toContain("install_read_tap");
  });

  test.each([
    [{ ranges: null }, /"ranges" is missing/],
    [{ ranges: [{ start: 2, end: 1 }] }, /must not be below/],
    [{ ranges: [byte(0, "two\nlines")] }, /one line/],
    [{ frames: 0 }, /"frames"/],
    [{ trackReads: [{ address: 0, name: "track1" }, { address: 1 }] }, /named "track1"/],
    [{ inputSchedule: [{ frame: 12, field: "Coin 1", value: 1 }] }, /run ends at 11/],
    [{ inputSchedule: [{ frame: 1, field: "coin1", value: 1 }] }, /Did you mean "Coin 1"/],
    [{ ranges: [byte(0x1000000)] }, /ends at 0xFFFFFF/],
    [{ device: ":maincp" }, /Did you mean ":maincpu"/],
  ])("refuses %j", async (args, error) => {
    await expect(trace({ ranges: [byte(0)], ...args })).rejects.toThrow(error);
  });
});

describe("trace_cchip_superman", () => {
  const { call: preset } = mameCaller({
    env: { MAME_ROMPATH: rompath(), MAME_SYSTEM: "pacman" },
  });

  test("sees the status turn from OK to the error", async () => {
    const healthy = await preset("trace_cchip_superman", { frames: 11 });
    expect(healthy.cchipStatus).toEqual({
      values: { "01": 10 },
      saw01Ok: true,
      saw05ErrorHang: false,
      verdict: "status $01(OK) seen=true ; status $05(ERROR/hang) seen=false",
    });
    expect(Object.keys(healthy.trace.trackReads)).toEqual(["status_900802", "status_900803"]);
    const inputSchedule = [{ frame: 4, field: "Service 1", value: 1 }];
    const failing = await preset("trace_cchip_superman", { frames: 11, inputSchedule });
    expect(failing.cchipStatus).toMatchObject({ values: { "01": 4, "05": 6 }, saw05ErrorHang: true });
  });

  test("gives no verdict on another game", async () => {
    await expect(preset("trace_cchip_superman", { system: "megablst" })).rejects.toThrow(/are Superman's/);
  });

  test("has a verdict for a dry run", async () => {
    expect((await preset("trace_cchip_superman", { dryRun: true })).cchipStatus).toEqual({
      values: {},
      saw01Ok: false,
      saw05ErrorHang: false,
      verdict: "dryRun: MAME was not launched; no $900803 values observed",
    });
  });
});
