import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import SevenZip from "7z-wasm";
import type { CoreDescription } from "../../../worker/cores/libretro/description.ts";
import type { Glue } from "../../../worker/cores/libretro/runtime.ts";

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

/** Another build than the one that romtab runs. */
export interface OtherBuild {
  /** Such as "legacy". */
  variant?: string | undefined;
  /** The folder of a package that is not installed. */
  folder?: string | undefined;
}

/** Unpacks a core as EmulatorJS publishes it. */
export async function unpackStockCore(
  name: string,
  { variant, folder }: OtherBuild = {},
): Promise<StockCore> {
  const file = `${name}${variant ? `-${variant}` : ""}-wasm.data`;
  const archive = folder ? join(folder, file) : require.resolve(`@emulatorjs/core-${name}/${file}`);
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

/** Wraps the glue in a module. The parameters hide the globals of the same names: the host supplies time and randomness, and no network. */
export function glueModule(glue: string, { stackTop, sites }: Omit<Glue, "default">): string {
  return [
    `export const stackTop = ${stackTop};`,
    `export const sites = ${JSON.stringify(sites)};`,
    "export default ({ Date, performance, crypto, console, navigator, exports, fetch, WebSocket, XMLHttpRequest }) => {",
    glue,
    "return EJS_Runtime;",
    "};",
  ].join("\n");
}
