import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { useWorkspace } from "../support/workspace.ts";
import { corpusPath, GAMES } from "./files.ts";

const tab = useWorkspace();

async function load({ skip }, rom, frames) {
  skip(!corpusPath(rom));
  tab.disk.set(rom, new Uint8Array(readFileSync(corpusPath(rom))));
  const call = tab.session("agent");
  await call("loadMedia", { path: rom });
  await call("frame", { op: "step", frames });
  return call;
}

/** The B flag and bit 5 exist only in a copy on the stack. */
const REAL_FLAGS = 0xcf;

function states(log) {
  return log
    .trim()
    .split("\n")
    .map((line) => {
      const [a, x, y, p, sp] = ["a", "x", "y", "p", "sp"].map((name) =>
        Number.parseInt(new RegExp(` ${name}:(\\w+)`, "i").exec(line)[1], 16),
      );
      return { pc: line.slice(0, 4).toUpperCase(), a, x, y, p: p & REAL_FLAGS, sp: sp & 0xff };
    });
}

const [DOTS, LINES] = [341, 262];

/** The cycles and the PPU's dots since the first line. */
function times(log) {
  const all = [...log.matchAll(/(?:PPU|beam): *(\d+), *(\d+) (?:CYC|cycles):(\d+)/g)].map(
    ([, scanline, dot, cycles]) => ({ dots: scanline * DOTS + Number(dot), cycles: Number(cycles) }),
  );
  return all.map(({ dots, cycles }) => ({
    dots: (dots - all[0].dots + LINES * DOTS) % (LINES * DOTS),
    cycles: cycles - all[0].cycles,
  }));
}

test("the trace of nestest from $C000 is that of its log, and so is its timing", async (context) => {
  context.skip(!corpusPath("nes/nestest.log"));
  const log = readFileSync(corpusPath("nes/nestest.log"), "utf8");
  const expected = states(log);
  // The core drops a dot from every other frame even while nothing is drawn, and the next frame is not one of those.
  const call = await load(context, "nes/nestest.nes", 2);
  await call("memory", { op: "write", address: 0, hex: "00".repeat(0x800) });
  for (const [reg, value] of Object.entries({ pc: 0xc000, a: 0, x: 0, y: 0, p: 0x24, sp: 0x1fd }))
    await call("cpu", { op: "setReg", reg, value });
  await call("cpu", { op: "trace", count: expected.length, path: "trace.log" });
  const trace = new TextDecoder().decode(tab.disk.get("trace.log"));
  const traced = states(trace);
  expect(traced).toHaveLength(8991);
  for (const [line, state] of expected.entries()) expect(traced[line], `line ${line + 1}`).toEqual(state);
  expect(times(trace)).toHaveLength(8991);
  expect(times(trace)).toEqual(times(log));
});

/** The interrupt handlers that each game is using, which are where its vectors or its console's fixed addresses lead. */
const HANDLERS = {
  "nes/thwaite.nes": [0xcc41],
  "nes/starter.nes": [0x8193],
  "gb/tobu.gb": [0x40, 0x50],
  "gb/pyboy_default_rom.gb": [],
  "gbc/ucity.gbc": [0x40],
  "gba/anguna.gba": [0x18],
  "snes/uwol.sfc": [0x8091],
  "genesis/airstriker.md": [0x2fe],
  "genesis/sgdk_hello.bin": [0x26c],
  "sms/gravitybeam.sms": [0x38],
  "gg/sega_tween.gg": [0x38],
  "pce/bughunt.pce": [0xe12a, 0xe2e1],
  "pce/512_colours.pce": [0xe07a],
  "a2600/oystron.a26": [],
  "a7800/worm.a78": [0xfbca],
  "a7800/sprites_headerless.bin": [],
  "lynx/raycast.lnx": [0xd5f],
  "c64/climber.prg": [0xff48],
};
/** The main loops of these call no routine. */
const WITHOUT_CALLS = ["gb/pyboy_default_rom.gb", "a7800/sprites_headerless.bin"];
const FRAMES = 30;

test.for(GAMES)("the calls and interrupts of %s are followed", async ([rom, platform], context) => {
  const call = await load(context, rom, platform === "c64" ? 300 : 150);
  await call("cpu", { op: "step", count: 200 });
  const { depth } = await call("cpu", { op: "callStack", frames: FRAMES });
  const { functions } = await call("disasm", { op: "functions", frames: FRAMES, limit: 1000 });
  const handlers = functions.filter(({ interrupt }) => interrupt);
  expect(new Set(handlers.map(({ pc }) => Number(pc)))).toEqual(new Set(HANDLERS[rom]));
  // Each handler runs at least once a frame, and the first frame has already begun.
  for (const { pc, calls } of handlers) expect(calls, pc).toBeGreaterThanOrEqual(FRAMES - 1);
  expect(functions.length > handlers.length).toBe(!WITHOUT_CALLS.includes(rom));
  // A return that was missed in each frame would leave about as many calls open as there were frames.
  expect(depth).toBeLessThan(20);
});
