import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import SevenZip from "7z-wasm";
import type { CoreDescription } from "../../worker/cores/libretro/description.ts";

const require = createRequire(import.meta.url);

export interface StockCore {
  glue: string;
  wasm: Uint8Array;
  /** Not every package has one. */
  licence: Uint8Array | undefined;
}

/** Stops the build when a core's package is not the version that its description was written for. */
export function requireInstalled({ name, version }: Pick<CoreDescription, "name" | "version">): void {
  const installed: string = require(`@emulatorjs/core-${name}/package.json`).version;
  if (installed === version) return;
  throw new Error(
    `@emulatorjs/core-${name} ${installed} is installed, but its description in worker/cores/ is for ${version}. Run npm install, or check the core's addresses against the new binary and then change its version.`,
  );
}

/** Unpacks a core as EmulatorJS publishes it. */
export async function unpackStockCore(name: string): Promise<StockCore> {
  const archive = require.resolve(`@emulatorjs/core-${name}/${name}-wasm.data`);
  const sevenZip = await SevenZip({ print: () => {} });
  const { FS } = sevenZip;
  FS.writeFile("core.7z", await readFile(archive));
  sevenZip.callMain(["x", "core.7z"]);
  return {
    glue: FS.readFile(`${name}_libretro.js`, { encoding: "utf8" }),
    wasm: FS.readFile(`${name}_libretro.wasm`),
    licence: FS.readdir(".").includes("license.txt") ? FS.readFile("license.txt") : undefined,
  };
}
