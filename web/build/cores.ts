/** Prepares every core into `public/cores/`, skipping those whose inputs have not changed. */
import { createHash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { cores } from "../../worker/cores/index.ts";
import { CORE_VERSION, type CoreDescription } from "../../worker/libretro/description.ts";
import { prepareBinary } from "../../worker/wasm/prepare.ts";
import { unpackStockCore } from "./core-package.ts";

const OUTPUT = new URL("../../public/cores/", import.meta.url);
const RECIPE = ["./cores.ts", "../../worker/wasm/prepare.ts", "../../worker/wasm/encode.ts"];

/** The parameters hide the globals of the same names: the host supplies time and randomness, and no network. */
function asModule(glue: string, stackTop: number): string {
  return [
    `export const stackTop = ${stackTop};`,
    "export default ({ Date, performance, crypto, console, navigator, exports, fetch, WebSocket, XMLHttpRequest }) => {",
    glue,
    "return EJS_Runtime;",
    "};",
  ].join("\n");
}

async function prepare(core: CoreDescription, recipe: string): Promise<void> {
  const output = (extension: string) => new URL(`${core.name}.${extension}`, OUTPUT);
  const stamp = createHash("sha1")
    .update(JSON.stringify([CORE_VERSION, core.padReads, recipe]))
    .digest("hex");
  if ((await readFile(output("stamp"), "utf8").catch(() => "")) === stamp) return;

  const stock = await unpackStockCore(core.name);
  const { wasm, stackTop } = prepareBinary(stock.wasm, core.padReads);
  await writeFile(output("wasm"), wasm);
  await writeFile(output("js"), asModule(stock.glue, stackTop));
  const notice = `${core.libraryName}. Licence: ${core.licence.name}. Source: ${core.source}\n\n`;
  await writeFile(output("licence.txt"), [notice, stock.licence ?? ""]);
  await writeFile(output("stamp"), stamp);
}

await mkdir(OUTPUT, { recursive: true });
const sources = await Promise.all(RECIPE.map((file) => readFile(new URL(file, import.meta.url), "utf8")));
for (const core of cores) await prepare(core, sources.join());
