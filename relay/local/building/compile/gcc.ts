import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { readText } from "../project/tree.ts";
import { elfFreeSpace } from "../space/elf.ts";
import { findProgram } from "../toolchains/installed.ts";
import type { GccRecipe } from "../toolchains/recipes.ts";
import { type Compilation, compileEach, isShipped, type Linked } from "./compilation.ts";

/** Without these flags, a compiler for Linux assumes a loader and a C library. */
const BARE_METAL = ["-ffreestanding", "-fno-pic", "-fno-stack-protector", "-fno-asynchronous-unwind-tables"];
/** Only the compiler's own headers are searched, because a compiler for Linux would also use this computer's. */
const OWN_HEADERS = [
  "-nostdinc",
  "-iwithprefix",
  "include",
  "-iwithprefix",
  "include-fixed",
  "-D_LIBC_LIMITS_H_",
];
const C_FLAGS = ["-O2", "-Wall", "-Wno-main", "-fno-strict-aliasing", "-fno-delete-null-pointer-checks"];
const LINK_FLAGS = ["-nostdlib", "-static", "-Wl,--build-id=none,-z,noexecstack"];

function languageOf(path: string, isC: boolean): string {
  return isC ? "c" : path.endsWith(".S") ? "assembler-with-cpp" : "assembler";
}

export async function buildWithGcc(compilation: Compilation, recipe: GccRecipe): Promise<Linked> {
  const { job, scratch, shipped, script, needsStart } = compilation;
  const [gcc = "", ar = "", objcopy = ""] = ["gcc", "ar", "objcopy"].map((name) =>
    findProgram(recipe.toolchain, name),
  );
  const start = shipped(recipe.start ?? "");
  const includes = [...compilation.includes, dirname(start), shipped("runtimes/include")].flatMap((path) => [
    "-I",
    path,
  ]);
  const helpers = recipe.helpers.map((path) => ({ path: shipped(path), isC: path.endsWith(".c") }));
  const sources = [...(needsStart ? [{ path: start, isC: false }] : []), ...compilation.sources];
  const stems = await compileEach(compilation, [...sources, ...helpers], ({ path, isC }, stem) => {
    const flags = [
      ...recipe.flags,
      ...(isShipped(path) ? [] : ["-g"]),
      ...(job.workingFolder === job.folder ? [] : [`-fdebug-prefix-map=${job.workingFolder}=${job.folder}`]),
      ...(isC ? [...BARE_METAL, ...OWN_HEADERS, ...C_FLAGS] : recipe.assemblyFlags),
      ...includes,
    ];
    return job.run([gcc, ...flags, "-c", "-o", `${stem}.o`, "-x", languageOf(path, isC), path]);
  });

  const objects = stems.map((stem) => `${stem}.o`);
  const [rom = "", symbols = "", map = "", library = ""] = ["rom", "elf", "map", "a"].map((ending) =>
    join(scratch, `game.${ending}`),
  );
  await job.runOrFail([ar, "rcs", library, ...objects.slice(sources.length)]);
  await job.runOrFail([
    ...[gcc, ...recipe.flags, ...LINK_FLAGS, "-T", script ?? shipped(recipe.script)],
    ...["-Xlinker", `-Map=${map}`, "-o", symbols],
    ...[...objects.slice(0, sources.length), ...recipe.libraries, library],
  ]);
  await job.runOrFail([objcopy, "-O", "binary", symbols, rom]);
  return { rom, symbols, map, room: elfFreeSpace(await readFile(symbols), readText(map), recipe.regions) };
}
