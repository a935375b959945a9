import { readFile } from "node:fs/promises";
import { unpackStockCore } from "../../web/build/core-tools/core-package.ts";
import { Emulator } from "../../worker/engine/emulator/emulator.ts";

const CORES = new URL("../../public/cores/", import.meta.url);
const loaded = new Map();

async function load(name) {
  const glue = await import(new URL(`${name}.js`, CORES).href);
  const bytes = () => readBytes(new URL(`${name}.wasm`, CORES));
  return { glue, module: await WebAssembly.compile(await bytes()), bytes };
}

/** The same files that the page fetches, loaded under Node. */
export function loadCore(name) {
  if (!loaded.has(name)) loaded.set(name, load(name));
  return loaded.get(name);
}

export function replaceCore(name, binary) {
  loaded.set(name, Promise.resolve(binary));
}

export async function boot(platform, file, coreOptions = {}, binary = loadCore(platform.core.name)) {
  const { bytes, extension } = platform.clean(file);
  const cartridge = { bytes, extension, coreOptions: { ...platform.coreOptions, ...coreOptions } };
  return Emulator.boot(platform, await binary, cartridge);
}

/** On EmulatorJS's binary as it was published. */
export async function bootStock(platform, file) {
  const { name } = platform.core;
  const module = await WebAssembly.compile((await unpackStockCore(name)).wasm);
  return boot(platform, file, {}, { ...(await loadCore(name)), module });
}

export function runFrames(emulator, count) {
  for (let frame = 0; frame < count; frame++) emulator.runFrame();
}

/** Plain bytes: a Buffer's `slice` does not copy. */
export async function readBytes(path) {
  return new Uint8Array(await readFile(path));
}
