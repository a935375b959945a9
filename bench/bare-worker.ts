/** A core and a loop, with no journal, keyframes or messages. */
import { Device } from "../worker/cores/libretro/api.ts";
import { Core } from "../worker/cores/libretro/core.ts";
import { platformById } from "../worker/platforms/index.ts";

let core;

self.onunhandledrejection = ({ reason }) => reportError(reason);

self.onmessage = async ({ data: { frames, id, rom, wasm, site } }) => {
  if (id) {
    const platform = platformById(id);
    const glue = await import(/* @vite-ignore */ `${site}/cores/${platform.core.name}.js`);
    const module = await WebAssembly.compileStreaming(fetch(wasm));
    const { bytes, extension } = platform.clean(new Uint8Array(await (await fetch(rom)).arrayBuffer()));
    const devices = platform.ports.map(({ device }) => device ?? Device.JOYPAD);
    core = await Core.boot(
      platform.core,
      { glue, module },
      { bytes, extension, options: platform.coreOptions, devices },
    );
  }
  for (let frame = 0; frame < frames; frame++) core.run();
  postMessage(null);
};
