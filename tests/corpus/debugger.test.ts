import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { useRoom } from "../support/room.ts";
import { corpusPath, GAMES } from "./files.ts";

const tab = useRoom();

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

test("the trace of nestest from $C000 is that of its log", async (context) => {
  context.skip(!corpusPath("nes/nestest.log"));
  const expected = states(readFileSync(corpusPath("nes/nestest.log"), "utf8"));
  const call = await load(context, "nes/nestest.nes", 2);
  await call("memory", { op: "write", address: 0, hex: "00".repeat(0x800) });
  for (const [reg, value] of Object.entries({ pc: 0xc000, a: 0, x: 0, y: 0, p: 0x24, sp: 0x1fd }))
    await call("cpu", { op: "setReg", reg, value });
  await call("cpu", { op: "trace", count: expected.length, path: "trace.log" });
  const traced = states(new TextDecoder().decode(tab.disk.get("trace.log")));
  expect(traced).toHaveLength(8991);
  for (const [line, state] of expected.entries()) expect(traced[line], `line ${line + 1}`).toEqual(state);
});

test.for(GAMES)("the calls of %s end as often as they begin", async ([rom, platform], context) => {
  const call = await load(context, rom, platform === "c64" ? 300 : 150);
  await call("cpu", { op: "step", count: 200 });
  const { depth } = await call("cpu", { op: "callStack", frames: 30 });
  const { functions } = await call("disasm", { op: "functions", frames: 30, limit: 1000 });
  const handlers = functions.filter(({ interrupt }) => interrupt);
  expect(depth).toBeLessThan(20);
  // Anything that was mistaken for an interrupt would show as one more handler.
  expect(handlers.length).toBeLessThanOrEqual(3);
});
