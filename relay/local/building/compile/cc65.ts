import { dirname, join, resolve } from "node:path";
import type { Job } from "../job/job.ts";
import { readText } from "../project/tree.ts";
import { ld65FreeSpace, readSegments } from "../space/ld65.ts";
import { findProgram } from "../toolchains/installed.ts";
import type { Cc65Recipe, Cc65Setup } from "../toolchains/recipes.ts";
import { cc65 } from "../toolchains/toolchains.ts";
import { type Compilation, compileEach, isShipped, type Linked } from "./compilation.ts";

/** cc65 ignores `volatile`, so OptStoreLoad would drop the read of a port that has just been written. */
const OPTIMISE = ["-Oirs", "--disable-opt", "OptStoreLoad"];

/** Finds one of the linker configurations that come with cc65. */
export async function stockConfig(job: Job, name: string): Promise<string> {
  const targets = await job.ask([findProgram(cc65, "cl65"), "--print-target-path"]);
  // cl65 prints the path for use in a Makefile, with its spaces escaped.
  return join(targets.trim().replaceAll("\\ ", " "), "..", "cfg", name);
}

function setupFor({ job, sources, script, needsStart }: Compilation, recipe: Cc65Recipe): Cc65Setup {
  const texts = [...sources.map(({ text }) => text), script ? readText(resolve(job.folder, script)) : ""];
  const choices: Cc65Recipe["bare"] = needsStart || script ? recipe.variants : recipe.bare;
  return choices?.find(({ when }) => !when || texts.some((text) => when.test(text))) ?? recipe;
}

export async function buildWithCc65(compilation: Compilation, recipe: Cc65Recipe): Promise<Linked> {
  const { job, scratch, shipped, script, needsStart } = compilation;
  const [compiler = "", assembler = "", linker = ""] = ["cc65", "ca65", "ld65"].map((name) =>
    findProgram(cc65, name),
  );
  const setup = setupFor(compilation, recipe);
  const start = setup.start && shipped(setup.start);
  const includes = [...compilation.includes, ...(start ? [dirname(start)] : [])].flatMap((path) => [
    "-I",
    path,
  ]);
  const binaries = compilation.includes.flatMap((path) => ["--bin-include-dir", path]);
  const target = ["-t", setup.target];
  const ours = [needsStart && start, (needsStart || !script) && setup.padding && shipped(setup.padding)];
  const sources = [...ours.flatMap((path) => (path ? { path, isC: false } : [])), ...compilation.sources];
  const stems = await compileEach(compilation, sources, async ({ path, isC }, stem) => {
    // A name with a quote gets no debug information, because cc65 writes it into its assembly unescaped.
    const debug = path.includes('"') || isShipped(path) ? [] : ["-g"];
    if (
      isC &&
      !(await job.run([compiler, ...target, ...debug, ...OPTIMISE, ...includes, "-o", `${stem}.s`, path]))
    )
      return false;
    const cpu = recipe.cpu && !isC ? ["--cpu", recipe.cpu] : [];
    return job.run([
      assembler,
      ...target,
      ...cpu,
      ...debug,
      ...includes,
      ...binaries,
      "-o",
      `${stem}.o`,
      isC ? `${stem}.s` : path,
    ]);
  });

  const config =
    script ?? (setup.config.includes("/") ? shipped(setup.config) : await stockConfig(job, setup.config));
  const [rom = "", symbols = "", map = ""] = ["rom", "dbg", "map"].map((ending) =>
    join(scratch, `game.${ending}`),
  );
  await job.runOrFail([
    linker,
    ...["-C", config, "-o", rom, "-m", map, "--dbgfile", symbols],
    ...(needsStart ? ["-u", "__STARTUP__"] : (setup.linkFlags ?? [])),
    ...stems.map((stem) => `${stem}.o`),
    `${setup.target}.lib`,
  ]);
  return {
    rom,
    symbols,
    map,
    room: ld65FreeSpace(readText(resolve(job.folder, config)), readSegments(readText(map))),
  };
}
