/** Stands in for the upgrade of one core: its description gets another version, and its real binary is changed. */
import { onTestFinished } from "vitest";
import { ENTRY_POINTS, FIRST_ENTRY_SLOT } from "../../worker/cores/libretro/api.ts";
import { BOOT_TIME } from "../../worker/cores/libretro/core.ts";
import { toWasmFunction } from "../../worker/cores/wasm/callback.ts";
import { loadCore, replaceCore } from "./cores.ts";

/** Gives each instance to `change` before the host sees it. */
const wrapped = (change) => (binary) => ({
  ...binary,
  glue: {
    ...binary.glue,
    default: (globals) => async (options) => {
      let exports;
      const instantiateWasm = (imports, done) =>
        options.instantiateWasm(imports, (instance) => {
          exports = Object.values(instance.exports);
          done(instance);
        });
      const emscripten = await binary.glue.default(globals)({ ...options, instantiateWasm });
      const table = exports.find((value) => value instanceof WebAssembly.Table);
      const memory = exports.find((value) => value instanceof WebAssembly.Memory);
      const wrap = (name, results, wrapper) => {
        const slot = FIRST_ENTRY_SLOT - Object.keys(ENTRY_POINTS).indexOf(name);
        table.set(slot, toWasmFunction(wrapper(table.get(slot)), ENTRY_POINTS[name], results));
      };
      const frame = () => (globals.Date.now() - BOOT_TIME) * 0.06;
      change({ emscripten, wrap, frame, bytes: () => new Uint8Array(memory.buffer) });
      return emscripten;
    },
  },
});

/** It emulates the same, with all that it allocates at other addresses. */
export const movedHeap = wrapped(({ emscripten }) => emscripten._malloc(100_000));

/** From about that frame it runs at twice the speed. It boots to the very same heap. */
export const fastFrom = (first) =>
  wrapped(({ wrap, frame }) =>
    wrap("run", 0, (run) => () => {
      run();
      if (frame() >= first) run();
    }),
  );

export const crashingAt = (first) =>
  wrapped(({ wrap, frame }) =>
    wrap("run", 0, (run) => () => {
      if (frame() >= first) throw new WebAssembly.RuntimeError("unreachable");
      run();
    }),
  );

/** FCEUmm's states start with "FCS". These start with "GCS", and it takes no others. */
export const newStateFormat = wrapped(({ wrap, bytes }) => {
  const [older, newer] = Buffer.from("FG");
  wrap("serialize", 1, (serialize) => (at, size) => {
    const isDone = serialize(at, size);
    bytes()[at] = newer;
    return isDone;
  });
  wrap("unserialize", 1, (unserialize) => (at, size) => {
    if (bytes()[at] !== newer) return 0;
    bytes()[at] = older;
    return unserialize(at, size);
  });
});

/** FCEUmm's binary, with a little more or less of the first 12 colours in its palette. */
export async function newPalette(binary) {
  const bytes = Buffer.from(await binary.bytes());
  const palette = bytes.indexOf("75757524188e", 0, "hex");
  for (let at = palette; at < palette + 36; at++) bytes[at] ^= 0x10;
  return { ...binary, module: await WebAssembly.compile(bytes), bytes: async () => bytes };
}

/** Closes the tab, and opens it again on the new core. Returns how to go back, which the test's end does too. */
export async function upgrade(tab, core, version, change = (binary) => binary) {
  const before = { version: core.version, binary: await loadCore(core.name) };
  const install = ({ version, binary }) => {
    core.version = version;
    replaceCore(core.name, binary);
  };
  const reopenOn = async (build) => {
    await tab.workspace.close();
    install(build);
    await tab.reload();
  };
  onTestFinished(() => install(before));
  await reopenOn({ version, binary: await change(before.binary) });
  return () => reopenOn(before);
}
