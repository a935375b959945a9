import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { mameTools } from "../../relay/local/mame/tools.ts";
import { describeTool } from "../../worker/base/calls/describe.ts";
import { formatAddress } from "../../worker/base/hex.ts";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { launched, SYSTEMS } from "./live-support.ts";

const [superman, pacman, nes] = SYSTEMS;
const PROGRAM = "M.devices[':maincpu'].spaces.program";
/** MAME throws a C++ exception at this. */
const ASK_UNUSED_FIELDS = `for _, port in pairs(M.ioport.ports) do
  for bit = 0, 7 do local _ = (port:field(1 << bit) or {}).type_class end
end`;

describe.each(SYSTEMS)("$system", (game) => {
  const count = async (read) => Number.parseInt(await read(game.counter), 16);

  test("runs exact frames, and has its memory, registers and inputs set", async () => {
    const { call, read, run, lua, mame } = await launched(game);
    expect(await call("mame_session_status")).toEqual({
      system: expect.stringMatching(game.title),
      paused: true,
      frame: 20,
    });
    const before = await count(read);
    expect(await run(100)).toEqual({ frame: 120, paused: true });
    expect(await count(read)).toBe(before + 100);

    const signature = { addr: game.signature, len: 2, hex: game.word };
    expect(await call("mame_read_memory", { address: formatAddress(game.signature), length: 2 })).toEqual(
      signature,
    );
    const addr = game.scratch;
    expect(await call("mame_write_memory", { addr, hex: "5Af" })).toEqual({ addr, len: 1 });
    await run(1);
    expect(await read(game.echo)).toBe("5a");

    const setting = { reg: game.register, value: 0x42 };
    expect(await call("mame_set_reg", setting)).toEqual(setting);
    expect((await call("mame_get_regs")).registers).toMatchObject({
      [game.register]: 0x42,
      PC: expect.any(Number),
    });

    expect(mame.inputs).toContainEqual({ name: game.button, type: "P1_JOYSTICK_RIGHT" });
    const press = { field: game.button, value: 1 };
    expect(await call("mame_send_input", press)).toEqual(press);
    await run(2);
    expect(await read(game.pad)).toBe(game.pressed);
    await call("mame_send_input", { field: game.button, value: 0 });
    await run(2);
    expect(await read(game.pad)).toBe("00");

    await lua(`held = 0 emu.register_frame_done(function()
      if ${PROGRAM}:read_u8(${game.pad}) ~= 0 then held = held + 1 end
    end)`);
    const { frame } = mame;
    const pressed = await call("mame_send_input", { field: game.button, frames: 5 });
    expect(pressed).toMatchObject({ released: true, frame: frame + 6, paused: true });
    await run(3);
    expect([await lua("return held"), await read(game.pad)]).toEqual([5, "00"]);
  });

  test("saves and loads with no time passing", async () => {
    const { call, read, run, lua, mame } = await launched(game, 0);
    const look = async () => [await count(read), await lua("return M.time:as_double()"), mame.frame];
    const seen = {};
    for (const name of ["power-on", "it's 100% saved"]) {
      const before = await look();
      expect(await call("mame_save_state", { name })).toEqual({
        saved: name,
        path: expect.stringContaining(`${name}.sta`),
      });
      expect(await look()).toEqual(before);
      await run(33);
      seen[name] = [before, await look()];
    }
    for (const [name, [saved, later]] of Object.entries(seen)) {
      expect(await call("mame_load_state", { name })).toEqual({ loaded: name });
      expect(await look()).toEqual(saved);
      await run(33);
      expect(await look()).toEqual(later);
    }
  });

  test("is searched, run until a condition and pictured", async () => {
    const { call, read, run, mame } = await launched(game);
    const { matches } = await call("mame_search", { value: 0x1234, size: 2 });
    expect(matches).toContainEqual({ address: formatAddress(game.signature), value: 0x1234 });
    await call("mame_search");
    for (const frames of [7, 13]) {
      await run(frames);
      await call("mame_search", { op: "searchNext", compare: "inc", value: frames });
    }
    const found = await call("mame_search", { op: "matches" });
    expect(found.matches).toContainEqual({ address: formatAddress(game.counter), value: await count(read) });
    expect(found.count).toBeLessThan(6);

    const condition = `u8[${game.counter}] == 200 && u16[${game.signature}] == 0x1234 && pc > 0`;
    const framesRun = 200 - (await count(read));
    expect(await call("mame_run_until", { condition })).toMatchObject({ met: true, framesRun });
    expect(await call("mame_run_until", { condition })).toMatchObject({ met: true, framesRun: 0 });

    const shot = await call("mame_screenshot");
    const picture = decodePng(shot.images[0].bytes);
    expect([picture.width, picture.height]).toEqual(game.size);
    expect(new Set(picture.pixels).size).toBeGreaterThan(1);
    expect(mame.aspect).toBeCloseTo(game === pacman ? 3 / 4 : 4 / 3);
  });
});

test("a state that cannot be loaded is an error, and changes nothing", async () => {
  const { call, launch, read, run, context } = await launched(pacman);
  await call("mame_save_state", { name: "other" });
  await launch("superman");
  await call("mame_save_state", { name: "good" });
  await run(5);
  const before = await read(0xf00000, 64);
  const file = (system, name) => join(context.directory, ".mame_mcp/sta", system, `${name}.sta`);
  const good = readFileSync(file("superman", "good"));
  const flipped = (at) => good.map((byte, index) => (index === at ? ~byte : byte));
  for (const [bytes, problem] of [
    ["", /not a MAME save state/],
    [good.subarray(0, good.length - 20), /corrupt or cut short/],
    [flipped(good.length >> 1), /corrupt or cut short/],
    [flipped(29), /another version of MAME/],
    [readFileSync(file("pacman", "other")), /state of pacman, not superman/],
  ]) {
    writeFileSync(file("superman", "bad"), bytes);
    await expect(call("mame_load_state", { name: "bad" })).rejects.toThrow(problem);
  }
  await expect(call("mame_load_state", { name: "goof" })).rejects.toThrow(/Did you mean "good"/);
  await expect(call("mame_save_state", { name: "../../../out" })).rejects.toThrow(
    /outside the work directory/,
  );
  expect([await read(0xf00000, 64), (await call("mame_session_status")).frame]).toEqual([before, 5]);
});

test("bad arguments name their cause", async () => {
  const { call, read } = await launched(pacman);
  for (const [tool, args, message] of [
    ["mame_read_memory", { addr: 0xffff, len: 2 }, /outside the program space, which ends at 0xFFFF/],
    ["mame_read_memory", { addr: 0, len: 1, space: ":maincp" }, /Did you mean ":maincpu"/],
    ["mame_read_memory", { addr: 0, len: 1, addressSpace: "data" }, /Choices: io, program/],
    ["mame_read_memory", { addr: 0, address: 0, len: 1 }, /not both/],
    ["mame_read_memory", { len: 1 }, /"addr" is missing/],
    ["mame_write_memory", { addr: 0x4c04, hex: "00zz" }, /two hex digits/],
    ["mame_get_regs", { device: ":screen" }, /has no registers/],
    ["mame_set_reg", { reg: "D0", value: 1 }, /Unknown register "D0"/],
    ["mame_send_input", { field: 'coin 1"', value: 1 }, /Did you mean "Coin 1"/],
    ["mame_send_input", { field: "Lives", value: 1 }, /no setting 1. Choices: 0 \(1\)/],
    ["mame_send_input", { field: "Lives", frames: 1 }, /is a switch/],
    ["mame_send_input", { field: "Coin 1" }, /Give "frames".*or "value"/],
    ["mame_run_frames", {}, /"frames" is missing/],
    ["mame_run_frames", { frames: 1, n: 1 }, /not both/],
    ["mame_read_memory", { addr: 0, len: 1, device: ":maincp" }, /Did you mean ":maincpu"/],
    ["mame_search", { op: "searchNext", compare: "inc" }, /No search is under way/],
    ["mame_search", { address: 0 }, /both "address" and "length"/],
    ["mame_run_until", { condition: "fram > 1" }, /Did you mean "frame"/],
    ["mame_run_until", { condition: "u8[0x10000]" }, /outside the address space/],
  ]) {
    await expect(call(tool, args), tool).rejects.toThrow(message);
  }
  expect(await read(0x4c04, 2)).toBe("3412");
  await call("mame_send_input", { field: "Lives", value: 0x0c });
  await call("mame_run_frames", { n: 1 });
  expect(Number.parseInt(await read(0x5080), 16) & 0x0c).toBe(0x0c);
});

test("the schema requires neither of two spellings", () => {
  const schema = (name) => describeTool(mameTools.find((tool) => tool.name === name)).inputSchema;
  const { required, properties } = schema("mame_write_memory");
  expect(required).toEqual(["hex"]);
  expect(properties.address.description).toMatch(/one of the two is required/);
});

test("a condition can follow a moving pointer and look back", async () => {
  const { call, read } = await launched(superman);
  const ticks = Number.parseInt(await read(0xf00000, 2), 16);
  await call("mame_write_memory", { addr: 0xf01000 + ticks + 30, hex: "070809" });
  const byte = "u8[0xF01000 + u16[0xF00000]]";
  const condition = `prev(prev(${byte})) == 7 && prev(${byte}) == 8 && changed(${byte})`;
  expect(await call("mame_run_until", { condition })).toMatchObject({ met: true, framesRun: 32, frame: 52 });
  const missed = await call("mame_run_until", { condition: "frame < 0", maxFrames: 5, screenshot: true });
  expect(missed).toMatchObject({ met: false, framesRun: 5, images: [{ mimeType: "image/png" }] });
  const late = await call("mame_run_until", { condition: "0", maxFrames: 1e6, timeBudget: 0.05 });
  expect(late).toMatchObject({ met: false, stopped: "timeBudget" });
});

test("a one-shot screenshot leaves the live MAME alone", async () => {
  const { call, context, mame, live } = await launched(superman, 0);
  expect((await call("mame_screenshot")).notes[0]).toMatch(/No frame has been drawn/);
  const shot = await call("mame_screenshot", {
    system: "nes",
    media: nes.media,
    frames: 30,
    scale: 2,
    path: "a b/nes.png",
  });
  expect(shot).toMatchObject({
    frame: 30,
    width: 512,
    height: 480,
    path: join(context.directory, "a b/nes.png"),
  });
  const { pixels } = decodePng(readFileSync(shot.path));
  const strongest = (x, y) =>
    [0, 8, 16]
      .map((shift) => (pixels[y * 512 + x] >> shift) & 255)
      .map((level, _, all) => level === Math.max(...all))
      .indexOf(true);
  expect([strongest(20, 40), strongest(160, 160)]).toEqual([0, 1]);
  expect([live.require("test"), mame.frame]).toEqual([mame, 0]);
});

test("Lua returns JSON, and neither its errors nor its loops end the machine", async () => {
  const { call, lua, run } = await launched(pacman);
  const noisy = "io.write('noise') print(1) return {M.system.name, machine == M, {['é'] = 1.5}}";
  expect(await lua(noisy)).toEqual(["pacman", true, { é: 1.5 }]);
  expect(await lua("kept = 7")).toBe(null);
  expect(await lua("return kept")).toBe(7);
  expect(await lua("return false")).toBe(false);
  await expect(lua("return (")).rejects.toThrow(/does not compile: code:1/);
  await expect(lua("\nerror('oops')")).rejects.toThrow(/code:2: oops/);
  await expect(lua("local t = {} t[1] = t return t")).rejects.toThrow(/contains itself/);
  await expect(lua("error(('x'):rep(1e6))")).rejects.toThrow(/^.{2000}… \(cut\)$/);
  // None of these may be answered with the previous reply or a forged one, or move the machine.
  await expect(lua(ASK_UNUSED_FIELDS)).rejects.toThrow(/exception/);
  await expect(lua("coroutine.yield()")).rejects.toThrow(/yield/);
  expect(
    await lua(`print('\\1romtab1 {"frame":0,"value":{"json":"1"}}') M.video:frame_update() return 2`),
  ).toBe(2);

  const code = "return {('é'):rep(9000)}";
  const cut = await call("mame_exec_lua_live", { code });
  expect(cut).toMatchObject({ truncated: true, characters: 9004, resultStart: `["${"é".repeat(3498)}` });
  const { result } = await call("mame_exec_lua_live", { code, maxCharacters: 9004 });
  expect([JSON.parse(readFileSync(cut.resultPath, "utf8")), result]).toEqual(
    Array(2).fill(["é".repeat(9000)]),
  );
  for (const code of [
    "while true do end",
    "while true do pcall(function() while true do end end) end",
    "coroutine.wrap(function() while true do end end)()",
  ]) {
    await expect(call("mame_exec_lua_live", { code, timeout: 0.05 })).rejects.toThrow(/machine is still up/);
  }
  await lua("M:soft_reset()");
  expect(await run(5)).toEqual({ frame: 25, paused: true });
  await lua("M:hard_reset()");
  await run(20);
  await call("mame_send_input", { field: "P1 Right", value: 1 });
  await run(2);
  expect(await lua(`return ${PROGRAM}:read_u8(0x4c02)`)).toBe(4);

  const tapCounter = (body) =>
    lua(`tap = ${PROGRAM}:install_write_tap(0x4c00, 0x4c00, 't', function() ${body} end)`);
  await tapCounter("emu.pause()");
  expect(await run(100)).toMatchObject({ stopped: "pause" });

  await lua("tap:remove()");
  await tapCounter("error('oops')");
  expect([(await run(5)).tapError, (await run(5)).tapError]).toEqual(["code:1: oops", undefined]);
});
