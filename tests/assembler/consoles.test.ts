/** The assembler with a real machine's names and mirrors. */
import "fake-indexeddb/auto";
import { expect, test } from "vitest";
import { mirrorsOn } from "../../worker/engine/symbols/mirrors.ts";
import { SymbolTable } from "../../worker/engine/symbols/symbol-table.ts";
import { Timeline } from "../../worker/engine/timeline/timeline.ts";
import { assemblerOn } from "../../worker/features/debugger/assembler.ts";
import { platformById } from "../../worker/platforms/index.ts";
import { boot } from "../support/cores.ts";
import { probeRom } from "../support/roms.ts";
import { slowTest } from "../support/tier.ts";

async function assemblerFor(id, labels) {
  const platform = platformById(id);
  const emulator = await boot(platform, probeRom(id));
  const timeline = await Timeline.open({ id: "run", battery: new Uint8Array(), clock: 0 }, emulator);
  timeline.symbols = await SymbolTable.on(
    platform,
    "",
    [],
    [{ name: "a.sym", format: "sym", labels, lines: [], sources: [] }],
  );
  timeline.symbols.mirrors = mirrorsOn(emulator);
  const { instrumentation } = await platform.cpus[0].instrumentation();
  const assemble = await assemblerOn(timeline, instrumentation);
  return (source, address, mode) => Buffer.from(assemble(source, { address, mode }).bytes).toString("hex");
}

test("on the SNES, a name is reached through a mirror wherever the data bank has one", async () => {
  const hex = await assemblerFor("snes", [
    { name: "lives", address: 0x7e0010 },
    { name: "score", address: 0x7e0300 },
    { name: "map", address: 0x7e2000 },
    { name: "draw", address: 0x008100, romOffset: 0x100 },
  ]);
  const source = "lda lives : lda score : lda map : sta INIDISP : jsr draw";
  const withBank = (dataBank) => hex(source, 0x808000, { dataBank, directPage: 0 });
  expect(withBank(0x80)).toBe("a510 ad0003 af00207e 8d0021 200081".replaceAll(" ", ""));
  expect(withBank(0x7e)).toBe("a510 ad0003 ad0020 8f002100 200081".replaceAll(" ", ""));
  expect(() => hex("jsr draw", 0x7e2000)).toThrow(/not in this code's bank/);
});

test("a game's constants are numbers, and its symbols have banks", async () => {
  const hex = await assemblerFor("pce", [
    { name: "_lives", address: 0x2010 },
    { name: "slot", address: 4, isConstant: true },
    { name: "draw", address: 0xe100, romOffset: 0x100 },
  ]);
  expect(hex("lda lives : lda slot,x : lda #BANK(draw)", 0xe000)).toBe("a510b504a900");
  expect(() => hex("lda #BANK(lives)", 0xe000)).toThrow(/bank of "lives" is not known/);
  expect(() => hex("lda livs", 0xe000)).toThrow(/Did you mean "_lives"/);
});

slowTest("a port has its name for reading, as well as that for writing", async () => {
  const hex = await assemblerFor("sms", []);
  expect(hex("in a, (H_COUNTER) : out (PSG), a", 0)).toBe("db7fd37f");
});
