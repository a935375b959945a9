/** Prepares every core into `public/cores/`, skipping those whose inputs have not changed. */
import { createHash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { exposedBy, FIRST_EXPOSED_SLOT } from "../../worker/cores/exposed.ts";
import { cores } from "../../worker/cores/index.ts";
import { insertions } from "../../worker/cores/insertions.ts";
import { FIRST_TAP_SLOT } from "../../worker/cores/libretro/api.ts";
import type { CoreDescription } from "../../worker/cores/libretro/description.ts";
import { expose } from "../../worker/cores/wasm/expose.ts";
import { prepareBinary } from "../../worker/cores/wasm/prepare.ts";
import { requireInstalled, unpackStockCore } from "./core-package.ts";

const OUTPUT = new URL("../../public/cores/", import.meta.url);
const RECIPE = [
  "./cores.ts",
  "../../worker/cores/wasm/prepare.ts",
  "../../worker/cores/wasm/encode.ts",
  "../../worker/cores/wasm/expose.ts",
  "../../worker/cores/wasm/taps.ts",
];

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

function noticeOf({ name, version, libraryName, licence, source }: CoreDescription): string {
  return `${libraryName}. Licence: ${licence.name}. Source: ${source}

This is EmulatorJS's build, @emulatorjs/core-${name} ${version}, which links the core with RetroArch.
RetroArch. Licence: GPL-3.0 (https://www.gnu.org/licenses/gpl-3.0.txt). Source: https://github.com/EmulatorJS/RetroArch
romtab has rewritten the binary, as worker/cores/wasm/prepare.ts in its own source describes.

`;
}

/** Some packages leave out a text that another core's has. */
async function sameLicence(core: CoreDescription): Promise<Uint8Array | undefined> {
  const twin = cores.find((other) => other !== core && other.licence.name === core.licence.name);
  return twin && (await unpackStockCore(twin.name)).licence;
}

async function prepare(core: CoreDescription, recipe: string): Promise<void> {
  requireInstalled(core);
  const output = (extension: string) => new URL(`${core.name}.${extension}`, OUTPUT);
  const planted = insertions[core.name] ?? [];
  const stamp = createHash("sha1")
    .update(
      JSON.stringify([
        core.version,
        planted,
        core.taps,
        FIRST_TAP_SLOT,
        FIRST_EXPOSED_SLOT,
        exposedBy(core.name),
        recipe,
      ]),
    )
    .digest("hex");
  if ((await readFile(output("stamp"), "utf8").catch(() => "")) === stamp) return;

  const stock = await unpackStockCore(core.name);
  const { wasm, stackTop } = prepareBinary(stock.wasm, planted, core.taps);
  expose(wasm, FIRST_EXPOSED_SLOT, exposedBy(core.name));
  await writeFile(output("wasm"), wasm);
  await writeFile(output("js"), asModule(stock.glue, stackTop));
  await writeFile(output("licence.txt"), [noticeOf(core), stock.licence ?? (await sameLicence(core)) ?? ""]);
  await writeFile(output("stamp"), stamp);
}

await mkdir(OUTPUT, { recursive: true });
const sources = await Promise.all(RECIPE.map((file) => readFile(new URL(file, import.meta.url), "utf8")));
for (const core of cores) await prepare(core, sources.join());
