import { readFileSync } from "node:fs";
import { appendFile, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { linesOf } from "../../../../worker/base/text.ts";
import {
  instructionsByFile,
  markRecordOf,
  marksInAssembly,
} from "../../../../worker/formats/debug-info/sdcc/marks.ts";
import { Records } from "../../../../worker/formats/debug-info/sdcc/records.ts";
import { BuildFailure } from "../job/job.ts";
import { isFile, readText } from "../project/tree.ts";
import { type Link, linkErrors, readLink, romOffset, sdldFreeSpace } from "../space/sdld.ts";
import { findProgram } from "../toolchains/installed.ts";
import type { SdccRecipe } from "../toolchains/recipes.ts";
import { sdcc } from "../toolchains/toolchains.ts";
import { type Compilation, compileEach, isShipped, type Linked } from "./compilation.ts";

const SMALLEST_ROM = 0x8000;
const LARGEST_ROM = 8 * 2 ** 20;
/** `--debug` makes a symbol of the file's name, which the assembler must be able to read. */
const FIT_FOR_A_SYMBOL = /^[\p{L}\p{N}_. -]+$/u;

/** Lays out the ROM image, with the recipe's header wherever the program has no bytes of its own. */
function imageOf({ chunks }: Link, recipe: SdccRecipe): Uint8Array {
  const end = chunks.reduce(
    (last, { address, bytes }) => Math.max(last, romOffset(address) + bytes.length),
    SMALLEST_ROM,
  );
  if (end > LARGEST_ROM)
    throw new BuildFailure(`The program has bytes at offset ${end}, past the end of any cartridge.`);
  const image = new Uint8Array(2 ** Math.ceil(Math.log2(end))).fill(0xff);
  for (const [offset, bytes] of Object.entries(recipe.header(image.length))) image.set(bytes, Number(offset));
  for (const { address, bytes } of chunks) image.set(bytes, romOffset(address));
  return image;
}

/** Takes from a linker script only the lines that place areas and set symbols. The rest names another build's files. */
function placements({ job, script }: Compilation, recipe: SdccRecipe): string[] {
  const lines = script
    ? [...readText(resolve(job.folder, script)).matchAll(/^(-[bg])\s*(\S+?)\s*=\s*(\w+)/gm)]
    : [];
  const base = (area: string, usual: number) => lines.find(([, , name]) => name === area)?.[3] ?? `${usual}`;
  return [
    ...["--code-loc", base("_CODE", recipe.code), "--data-loc", base("_DATA", recipe.data)],
    ...lines.flatMap(([, flag, name, value]) =>
      name === "_CODE" || name === "_DATA" ? [] : `-Wl${flag}${name}=${value}`,
    ),
  ];
}

/** The assembly has lines that the linker loses. It is not delivered, so they are added to the .cdb. */
function markRecords(cdb: string, stems: string[]): string {
  const linesAt = (path: string) => (isFile(path) ? linesOf(readFileSync(path)) : []);
  const records = new Records();
  for (const line of linesAt(cdb)) records.take(line);
  const values = new Map(records.linked.map(({ name, value }) => [name, value]));
  const instructions = instructionsByFile(records.linked);
  return stems
    .flatMap(
      (stem) => marksInAssembly(linesAt(`${stem}.asm`), instructions.get(basename(stem)) ?? [], values) ?? [],
    )
    .map((mark) => `${markRecordOf(mark)}\n`)
    .join("");
}

export async function buildWithSdcc(compilation: Compilation, recipe: SdccRecipe): Promise<Linked> {
  const { job, scratch, shipped, needsStart } = compilation;
  const compiler = [findProgram(sdcc, "sdcc"), `-m${recipe.port}`];
  const assembler = findProgram(sdcc, recipe.assembler);
  const start = shipped(recipe.start ?? "");
  const includes = [...compilation.includes, dirname(start)].map((path) => `-I${path}`);
  const padding = { path: shipped("runtimes/sdcc/padding.s"), isC: false };
  const sources = needsStart
    ? [{ path: start, isC: false }, ...compilation.sources]
    : [...compilation.sources, padding];
  const stems = await compileEach(compilation, sources, ({ path, isC }, stem) => {
    const hasLines = FIT_FOR_A_SYMBOL.test(basename(path));
    const lines = hasLines && !isShipped(path) ? ["-y"] : [];
    if (!isC) return job.run([assembler, ...includes, ...lines, "-g", "-a", "-o", `${stem}.rel`, path]);
    const debug = hasLines ? ["--debug"] : [];
    return job.run([...compiler, ...recipe.flags, ...debug, ...includes, "-c", "-o", `${stem}.rel`, path]);
  });

  const [rom = "", symbols = "", map = "", hex = ""] = ["rom", "noi", "map", "ihx"].map((ending) =>
    join(scratch, `linked.game.${ending}`),
  );
  // The linker reads its files' names from a script, in which they can have no spaces.
  const objects = stems.map((stem) => `${basename(stem)}.rel`);
  const linked = await job.run(
    [
      ...compiler,
      "--no-std-crt0",
      "-Wl-y",
      ...placements(compilation, recipe),
      "-o",
      basename(hex),
      ...objects,
    ],
    scratch,
  );
  if (!linked || !isFile(hex)) throw new BuildFailure();
  const link = readLink(readText(map), readText(hex));
  const errors = linkErrors(link, recipe.romEnd);
  job.diagnostics.push(...errors.map((message) => ({ severity: "error" as const, message })));
  if (errors.length > 0) throw new BuildFailure();
  const image = imageOf(link, recipe);
  await writeFile(rom, image);
  const types = symbols.replace(/noi$/, "cdb");
  if (isFile(types)) await appendFile(types, markRecords(types, stems));
  return {
    rom,
    symbols,
    map,
    types: isFile(types) ? types : undefined,
    room: sdldFreeSpace(link, image.length, recipe.romEnd),
  };
}
