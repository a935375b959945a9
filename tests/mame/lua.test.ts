import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../support/scratch.ts";
import { slowTest } from "../support/tier.ts";
import { LUA_DIRECTORY, mameCaller } from "./support.ts";

const { call, context } = mameCaller();

/** Runs `body` in MAME's own Lua, and returns its value. */
async function evaluate(body, args = { system: "pacman" }) {
  const lua = `local json, taps = dofile([==[${LUA_DIRECTORY}/json.lua]==]), dofile([==[${LUA_DIRECTORY}/taps.lua]==])
    io.open("value.json", "w"):write(json.encode((function() ${body} end)()))
    os.exit(0)`;
  const { error, artifact } = await call("run_lua_inline", {
    ...args,
    lua,
    artifactPath: "value.json",
    maxCharacters: 1e6,
  });
  expect(error).toBeUndefined();
  return JSON.parse(artifact);
}

/** A set of one-byte files, which is enough for a machine that never runs an instruction. */
async function emptySet(system) {
  const rompath = scratchFolder();
  const { mameExeResolved } = await call("config_check");
  const xml = execFileSync(mameExeResolved, ["-noreadconfig", "-listxml", system], { encoding: "utf8" });
  mkdirSync(join(rompath, system));
  for (const [, name] of xml.matchAll(/<rom name="([^"]+)"/g))
    writeFileSync(join(rompath, system, name), "\0");
  return { system, rompath };
}

test("luacheck finds nothing", () => {
  const { status, stdout } = spawnSync("luacheck", ["--no-color", "-q", LUA_DIRECTORY, "bench"], {
    encoding: "utf8",
  });
  expect(status, stdout).toBe(0);
});

describe("json.lua", () => {
  test("returns any JSON as it came", async () => {
    const withoutNullFields = (_, value) => value ?? undefined;
    const values = fc.sample(fc.jsonValue({ stringUnit: "binary" }), { numRuns: 500, seed: 1 });
    const text = JSON.stringify(values, withoutNullFields, 1);
    writeFileSync(join(context.directory, "in.json"), text);
    expect(await evaluate('return json.decode(io.open("in.json"):read("a"))')).toEqual(JSON.parse(text));
  });

  test("handles what JavaScript has no form for, and refuses what JSON has none for", async () => {
    const found = await evaluate(String.raw`
      local loop = {} loop.loop = loop
      local refused = {}
      for index, text in ipairs({ "", "[1,]", '{"a" 1}', '"open', "1 2", "0x10", "nul" }) do
        refused[index] = not pcall(json.decode, text)
      end
      return {
        wide = json.encode(json.decode("[9223372036854775807,-9007199254740993]")),
        bytes = "\0\xFF\xC3é\x80\xED\xA0\x80",
        pair = json.decode([["\ud83d\ude00"]]),
        sparse = { [1] = "a", [3] = "c" },
        notNumbers = { 0 / 0, math.huge },
        loop = select(2, pcall(json.encode, loop)),
        refused = refused,
      }`);
    expect(found).toEqual({
      wide: "[9223372036854775807,-9007199254740993]",
      bytes: "\0\xFF\xC3é\x80\xED\xA0\x80",
      pair: "😀",
      sparse: { 1: "a", 3: "c" },
      notNumbers: [null, null],
      loop: expect.stringContaining("contains itself"),
      refused: Array(7).fill(true),
    });
  });
});

slowTest("register.lua is exact for a 64-bit register whose top bit is set", async () => {
  const found = await evaluate(
    `local entry = manager.machine.devices[":maincpu"].state.v0
    entry.value = -0x7FFF0FFF
    return dofile([==[${LUA_DIRECTORY}/register.lua]==])(entry)`,
    await emptySet("11beat"),
  );
  expect(found).toBe(0x8000f001);
});

describe("taps.lua", () => {
  test.each([
    ["pacman", 8, "little", 0x4c00],
    ["superman", 16, "big", 0xf00000],
    ["wswan", 16, "little", 0x100],
    ["gba", 32, "little", 0x2000000],
    ["gunbustr", 32, "big", 0x200000],
    ["dc", 64, "little", 0xc000000],
    ["vf3", 64, "big", 0x1000],
  ])(
    "on %s, a %i-bit %s-endian bus, sees and replaces only bytes 3 to 5",
    async (system, width, order, ram) => {
      const found = await evaluate(
        `local space, ram = manager.machine.devices[":maincpu"].spaces.program, ${ram}
      space:write_u64(ram, -1)
      if space.data_width == 64 and not pcall(space.read_u64, space, ram) then
        return { refusal = select(2, pcall(taps.install, space, "read", ram, ram, print)) }
      end
      local function dump() return { space:read_range(ram, ram + 7, 8):byte(1, -1) } end
      local format = space.endianness == "big" and ">I" or "<I"
      local seen = {}
      taps.install(space, "write", ram + 3, ram + 5, function(address, value, size)
        for index, byte in ipairs({ string.pack(format .. size, value):byte(1, -1) }) do
          seen[#seen + 1] = { address + index - 1 - ram, byte }
        end
      end)
      local reader = taps.install(space, "read", ram + 3, ram + 5, function(address)
        return space:read_u8(address) + 1
      end)
      collectgarbage()
      space:write_u64(ram, (string.unpack(format .. 8, "\\xF0\\xF1\\xF2\\xF3\\xF4\\xF5\\xF6\\xF7")))
      for _, offset in ipairs({ 2, 4, 6 }) do space:write_u8(ram + offset, offset) end
      local replaced, quiet = dump(), taps.quietly(dump)
      reader.remove()
      taps.install(space, "read", ram, ram, function() error("boom", 0) end)
      local removed = dump()
      return { bus = { space.data_width, space.endianness }, seen = seen, replaced = replaced, quiet = quiet,
        removed = removed, errors = { taps.take_error(), taps.take_error() == nil } }`,
        await emptySet(system),
      );
      // A MAME that cannot hand Lua a whole bus word has no such taps.
      if ("refusal" in found) return expect(found.refusal).toMatch(/64-bit bus.*mame_debug/);
      const stored = [0xf0, 0xf1, 2, 0xf3, 4, 0xf5, 6, 0xf7];
      expect(found).toEqual({
        bus: [width, order],
        seen: [
          [3, 0xf3],
          [4, 0xf4],
          [5, 0xf5],
          [4, 4],
        ],
        replaced: [0xf0, 0xf1, 2, 0xf4, 5, 0xf6, 6, 0xf7],
        quiet: stored,
        removed: stored,
        errors: ["boom", true],
      });
    },
  );
});
