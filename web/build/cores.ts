/** Prepares every core into `public/cores/`, skipping those whose inputs have not changed. */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { cores } from "../../worker/cores/index.ts";
import type { CoreDescription } from "../../worker/cores/libretro/description.ts";
import { prepareBinary } from "../../worker/cores/prepare/prepare.ts";
import { requireKnownCode } from "./core-tools/anchors.ts";
import { changesOf, readAnchors, readValues } from "./core-tools/core-folder.ts";
import { glueModule, requireInstalled, unpackStockCore } from "./core-tools/core-package.ts";

const OUTPUT = new URL("../../public/cores/", import.meta.url);
/** The code that does the rewriting. When one of these changes, every core is prepared again. */
const RECIPE = [
  "./cores.ts",
  "./core-tools/core-package.ts",
  ...[
    "libretro/api",
    "prepare/insertions",
    "prepare/prepare",
    "prepare/print-taps",
    "prepare/taps",
    "wasm/encode",
    "wasm/operators",
    "wasm/outline",
  ].map((file) => `../../worker/cores/${file}.ts`),
];

function noticeOf({ name, version, libraryName, licence, source }: CoreDescription): string {
  return `${libraryName}. Licence: ${licence.name}. Source: ${source}

This is EmulatorJS's build, @emulatorjs/core-${name} ${version}, which links the core with RetroArch.
RetroArch. Licence: GPL-3.0 (https://www.gnu.org/licenses/gpl-3.0.txt). Source: https://github.com/EmulatorJS/RetroArch
romtab has rewritten the binary, as worker/cores/prepare/prepare.ts in its own source describes.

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
  const changes = await changesOf(core);
  const stamp = createHash("sha1")
    .update(JSON.stringify([core.version, changes, recipe]))
    .digest("hex");
  const isWhole = ["wasm", "js", "licence.txt", "stamp"].every((extension) => existsSync(output(extension)));
  if (isWhole && (await readFile(output("stamp"), "utf8")) === stamp) return;
  await rm(output("stamp"), { force: true });

  const stock = await unpackStockCore(core.name);
  requireKnownCode(core.name, stock.wasm, readValues(core), readAnchors(core));
  const prepared = prepareBinary(stock.wasm, changes);
  await writeFile(output("wasm"), prepared.wasm);
  await writeFile(output("js"), glueModule(stock.glue, prepared));
  await writeFile(output("licence.txt"), [noticeOf(core), stock.licence ?? (await sameLicence(core)) ?? ""]);
  await writeFile(output("stamp"), stamp);
}

await mkdir(OUTPUT, { recursive: true });
const sources = await Promise.all(RECIPE.map((file) => readFile(new URL(file, import.meta.url), "utf8")));
for (const core of cores) await prepare(core, sources.join());
