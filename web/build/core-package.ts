import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import SevenZip from "7z-wasm";

export interface StockCore {
  glue: string;
  wasm: Uint8Array;
  /** Not every package has one. */
  licence: Uint8Array | undefined;
}

/** Unpacks a core as EmulatorJS publishes it. */
export async function unpackStockCore(name: string): Promise<StockCore> {
  const archive = createRequire(import.meta.url).resolve(`@emulatorjs/core-${name}/${name}-wasm.data`);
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
