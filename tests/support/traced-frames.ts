import { EVERYWHERE } from "../../worker/cores/instrumentation/tracer.ts";
import { boot, runFrames } from "./cores.ts";
import { probeRom } from "./roms.ts";

/** A platform's probe ROM on the instrumented core, which plays the same frame as often as it is asked. */
export async function tracedFrames(platform, bootFrames) {
  const emulator = await boot(platform, probeRom(platform.id));
  runFrames(emulator, bootFrames);
  const start = emulator.snapshot();
  const tracer = await emulator.debug.load();
  emulator.debug.watch({});

  function watch(watcher) {
    emulator.restore(start);
    emulator.debug.watch(watcher);
    emulator.runFrame();
  }

  /** The registers before each of the first instructions. `changes` sets some, by the instruction's number. */
  function trace(count, changes = {}, watcher = {}) {
    const steps = [];
    const registers = Object.entries(tracer.instrumentation.registers);
    const instruction = (cpu, index) => {
      if (index >= count) return;
      for (const [name, value] of Object.entries(changes[index] ?? {})) tracer.setRegister(name, value);
      steps.push(Object.fromEntries(registers.map(([name, { read }]) => [name, read(cpu)])));
    };
    watch({ ...watcher, pcs: EVERYWHERE, instruction });
    return steps;
  }

  return { emulator, tracer, watch, trace };
}
