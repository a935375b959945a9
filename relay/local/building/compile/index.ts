/** Builds sources that have no Makefile, by their platform's recipe. */
import { readFile } from "node:fs/promises";
import { basename, dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { CallError, quote } from "../../../../worker/base/errors.ts";
import type { BuildRequest } from "../../../../worker/base/protocol/build.ts";
import type { Gate } from "../../files/gate.ts";
import { resolvePath } from "../../files/paths.ts";
import { BuildFailure, type Job, type Product } from "../job/job.ts";
import { couldBeRom } from "../project/made-rom.ts";
import { endingOf, stemOf } from "../project/tree.ts";
import { RECIPES, type Recipe } from "../toolchains/recipes.ts";
import { buildWithCc65 } from "./cc65.ts";
import { type Compilation, type Linked, withUtf8Sources } from "./compilation.ts";
import { buildWithGcc } from "./gcc.ts";
import { buildWithSdcc } from "./sdcc.ts";
import { findSources, OUTPUT_FOLDER } from "./sources.ts";

const MISSING = /undefined reference|Undefined Global|Unresolved external|\.h(: No such file|' not found)/;

function link(compilation: Compilation, recipe: Recipe): Promise<Linked> {
  if (recipe.kind === "cc65") return buildWithCc65(compilation, recipe);
  return recipe.kind === "sdcc" ? buildWithSdcc(compilation, recipe) : buildWithGcc(compilation, recipe);
}

/** Writes the ROM last, so that anything that watches it finds its symbols already in place. */
async function deliver(linked: Linked, rom: string, gate: Gate): Promise<Product> {
  const beside = (path: string) => join(dirname(rom), stemOf(rom) + extname(path));
  const image = await readFile(linked.rom);
  if (image.length === 0)
    throw new BuildFailure("The linker wrote an empty ROM. No code is in a section that it keeps.");
  const companions = [linked.map, linked.types ?? [], linked.symbols].flat().map(async (path) => ({
    path: beside(path),
    bytes: await readFile(path),
  }));
  await gate.write([...(await Promise.all(companions)), { path: rom, bytes: image, isRom: true }]);
  return { rom, isRomNew: true, symbols: [beside(linked.symbols)], room: linked.room };
}

export async function buildSources(
  job: Job,
  only: string | undefined,
  request: BuildRequest,
  dist: URL,
  gate: Gate,
): Promise<Product> {
  const { folder } = job;
  const { platform = "", target, output } = request;
  const recipe = RECIPES[platform];
  if (!recipe)
    throw new CallError(
      `${folder} has no Makefile, so give "platform", one of: ${Object.keys(RECIPES).join(", ")}.`,
    );
  if (target !== undefined)
    throw new CallError(`"target" names a Makefile's target, and this build has no Makefile.`);
  const name = only ? stemOf(only) : basename(folder) || "game";
  const rom =
    output === undefined
      ? join(folder, OUTPUT_FOLDER, `${name}.${recipe.ending}`)
      : resolvePath(output, folder);
  if (!couldBeRom(rom) || ["md", "o", "crt"].includes(endingOf(rom)))
    throw new CallError(
      `"output" is ${quote(basename(rom))}, which may be some other file. Give a name that ends in .${recipe.ending}.`,
    );

  const sources = await findSources(folder, only, platform, recipe);
  if (sources.script) job.notes.push(`Linked with ${quote(sources.script)}.`);
  const shipped = (path: string) => fileURLToPath(new URL(path, dist));
  const compilation = await withUtf8Sources({ ...sources, job, scratch: await job.makeScratch(), shipped });
  const linked = await link(compilation, recipe).finally(() => {
    if (MISSING.test(job.log)) job.notes.push(recipe.lacks);
  });
  // SDCC's preprocessor and linker can report an error and still exit with 0.
  if (job.hasErrors()) throw new BuildFailure();
  return deliver(linked, rom, gate);
}
