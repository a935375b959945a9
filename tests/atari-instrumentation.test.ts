import { expect, test } from "vitest";
import { EVERYWHERE } from "../worker/cores/instrumentation/tracer.ts";
import { boot, readBytes, runFrames } from "./support/cores.ts";
import { probes } from "./support/probes.ts";

async function instrumented(id) {
  const probe = probes.find(({ platform }) => platform.id === id);
  const emulator = await boot(probe.platform, await readBytes(probe.rom));
  runFrames(emulator, probe.bootFrames);
  const tracer = await emulator.debug.load();
  emulator.debug.watch({});
  const poke = (address, value) => {
    const [{ region, offset }] = emulator.bus.spansAt(address, 1);
    region.bytes[offset] = value;
  };
  const watch = (watcher) => {
    emulator.debug.watch(watcher);
    emulator.runFrame();
    emulator.debug.watch({});
  };
  return { ...probe, emulator, tracer, poke, watch };
}

test.each(["atari2600", "atari7800", "lynx"])(
  "%s: p shows a load's flags, and keeps what is set",
  async (id) => {
    const { emulator, tracer, poke, watch, scratch } = await instrumented(id);
    const afterLoading = (value, status) => {
      let [loadAt, found] = [];
      poke(scratch, value);
      const { bus } = emulator;
      const instruction = (cpu, index) => {
        if (index === loadAt + 1) found = tracer.instrumentation.registers.p.read(cpu) & 0xcf;
        if (bus.readByte(cpu.pc) !== 0xa5 || bus.readByte(cpu.pc + 1) !== scratch) return;
        loadAt = index;
        tracer.setRegister("p", status);
      };
      watch({ pcs: EVERYWHERE, instruction });
      return found;
    };
    expect([afterLoading(0, 0x85), afterLoading(0x80, 0x4e)]).toEqual([0x07, 0xcc]);
  },
);

test.each([
  ["atari2600", 0x9c],
  ["atari7800", 0x60],
])("%s: the bank key follows the bank", async (id, bankAddress) => {
  const { tracer, poke, watch } = await instrumented(id);
  const [first, second, again] = [0, 1, 0].map((bank) => {
    let key;
    poke(bankAddress, bank);
    watch({ pcs: EVERYWHERE, instruction: (cpu) => (key = tracer.instrumentation.bankKey(cpu)) });
    return key;
  });
  expect([second === first, again]).toEqual([false, first]);
});

test("RAM is no port: not under the Lynx's Suzy, nor in a 7800 cartridge", async () => {
  const seen = ({ watch }) => {
    const addresses = new Set();
    watch({ port: (_, address) => addresses.add(address) });
    return [...addresses];
  };
  const lynx = await instrumented("lynx");
  expect(seen(lynx)).toContain(0xfcb0);
  lynx.poke(0x1a, 1);
  expect(seen(lynx)).not.toContain(0xfcb0);
  const atari7800 = seen(await instrumented("atari7800"));
  expect([atari7800.includes(0x8000), atari7800.includes(0x4000)]).toEqual([true, false]);
});
