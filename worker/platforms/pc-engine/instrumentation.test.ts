import { expect, test } from "vitest";
import { boot, readBytes, runFrames } from "../../../tests/support/cores.ts";
import { EVERYWHERE } from "../../cores/instrumentation/tracer.ts";
import { pce } from "./index.ts";

const CODE = 0x2200;
/** LDA $A000; a word to VRAM's $2000 by ST0, ST1 and ST2; an endless loop. */
const PROGRAM = [0xad, 0x00, 0xa0, 3, 0, 0x13, 0, 0x23, 0x20, 3, 2, 0x13, 0x34, 0x23, 0x12, 0x80, 0xfe];

test("an MPR that is set switches the bank, and a write to VRAM is seen", async () => {
  const emulator = await boot(
    pce,
    await readBytes(new URL("../../../tests/probes/pce/probe.pce", import.meta.url)),
  );
  runFrames(emulator, 20);
  const tracer = await emulator.debug.load();
  emulator.debug.watch({});
  emulator.bus.region("ram").bytes.set(PROGRAM, CODE - 0x2000);
  const word = emulator.bus.region("vram").bytes.byteOffset + 0x4000;
  const [keys, stores] = [new Set(), []];
  const instruction = (cpu, index) => {
    keys.add(tracer.instrumentation.bankKey(cpu));
    if (index === 0)
      for (const entry of Object.entries({ mpr5: 1, p: 0x04, pc: CODE })) tracer.setRegister(...entry);
  };
  emulator.debug.watch({
    pcs: EVERYWHERE,
    instruction,
    stores: [word, word],
    heap: (_on, at) => stores.push(at),
  });
  emulator.runFrame();
  expect([tracer.instrumentation.registers.a.read(tracer.cpu), keys.size, stores]).toEqual([0xb1, 2, [word]]);
});
