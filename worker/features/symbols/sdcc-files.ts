/** Gathers what an SDCC build leaves in several files: the linker's .cdb, and each object's .adb and .asm. */

import { CallError } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import { linesOf } from "../../base/text.ts";
import type { FileReader } from "../../engine/media/companions.ts";
import {
  instructionsByFile,
  linkedMarks,
  type Mark,
  marksInAssembly,
  symbolNameOf,
} from "../../formats/debug-info/sdcc/marks.ts";
import { type Build, functionsAmong } from "../../formats/debug-info/sdcc/program.ts";
import { isLinked, scopedNameOf } from "../../formats/debug-info/sdcc/records.ts";
import { cdbReader } from "../../formats/symbols/cdb.ts";
import type { SdccFiles } from "../../formats/symbols/format.ts";
import { pathsOf } from "./sources.ts";

const MAX_OBJECTS = 200;
const LINKED_OBJECT = /^(.+?)\.(rel|o)(\s|$)/;

export interface Gathered extends Omit<Build, "textOf" | "headerOf"> {
  /** The instructions of the files that were written in assembly. */
  handwritten: Mark[];
  /** The path of each object without its extension, by its name as a symbol spells it. */
  objects: Map<string, string>;
  notes: string[];
}

class Folder {
  constructor(
    private readonly files: FileReader,
    private readonly symbolsPath: string | undefined,
  ) {}

  async #lines(path: string): Promise<string[] | undefined> {
    try {
      return linesOf((await this.files.read(path, limits.symbolFileBytes)).bytes);
    } catch (error) {
      if (error instanceof CallError) return undefined;
      throw error;
    }
  }

  /** Reads the file that differs from the symbol file only in its extension. */
  async sibling(extension: string): Promise<string[]> {
    const [, stem, own = ""] = /^(.*)\.(\w+)$/.exec(this.symbolsPath ?? "") ?? [];
    if (stem === undefined) return [];
    return (await this.#lines(`${stem}.${/^[A-Z]+$/.test(own) ? extension.toUpperCase() : extension}`)) ?? [];
  }

  /** Gives the first result that `use` makes of a file that may be the one named. */
  async find<Result>(
    name: string,
    use: (lines: string[]) => Result | undefined,
  ): Promise<Result | undefined> {
    for (const path of this.symbolsPath === undefined ? [] : new Set(pathsOf(name, this.symbolsPath))) {
      const lines = await this.#lines(path);
      const result = lines && use(lines);
      if (result) return result;
    }
    return undefined;
  }
}

function recordsIn(lines: string[]): SdccFiles & { damaged: number } {
  const { files, take } = cdbReader();
  return { ...files, damaged: lines.filter((line) => line !== "" && !take(line)).length };
}

function objectsIn(map: string[]): Map<string, string> {
  const start = map.findIndex((line) => line.startsWith("Files Linked"));
  const end = map.findIndex((line) => line.startsWith("Libraries Linked"));
  const paths =
    start < 0
      ? []
      : map
          .slice(start, end < 0 ? undefined : end)
          .flatMap((line) => LINKED_OBJECT.exec(line)?.[1]?.replaceAll("\\", "/") ?? []);
  return new Map(paths.map((path) => [symbolNameOf(path), path]));
}

/** A line's mark from the assembly replaces the linker's, in the code that the assembly covers. */
function joinMarks(linked: Mark[], exact: Mark[]): Mark[] {
  const covered = new Set(exact.map(({ at }) => at));
  const files = new Set(exact.map(({ file }) => symbolNameOf(file)));
  return [...exact, ...linked.filter(({ at, file }) => !covered.has(at) && !files.has(file))].sort(
    (a, b) => a.at - b.at,
  );
}

export async function gatherSdccFiles(
  files: FileReader,
  path: string | undefined,
  given: SdccFiles,
): Promise<Gathered> {
  const folder = new Folder(files, path);
  const { symbols } = given;
  const values = new Map(symbols.map(({ name, value }) => [name, value]));
  const notes: string[] = [];
  const starts = new Set(functionsAmong(symbols).map(({ start }) => start));
  const byFile = [...instructionsByFile(symbols)];
  const isCompiled = ([, instructions]: (typeof byFile)[number]) =>
    instructions.some(({ at }) => starts.has(at));
  const compiled = new Map(byFile.filter(isCompiled));
  const hasC = symbols.some(({ name }) => scopedNameOf(name));

  let linkers = given;
  if (hasC && given.modules.length === 0) {
    const cdb = recordsIn(await folder.sibling("cdb"));
    // The linker leaves an old .cdb in place unless it is given `--debug`.
    if (cdb.symbols.every(({ name, value }) => values.get(name) === value)) linkers = cdb;
    else notes.push("Left out the .cdb beside it, which is from another build.");
    if (linkers === cdb && cdb.damaged > 0)
      notes.push(`Left out ${cdb.damaged} of the lines of the .cdb beside it, which are damaged.`);
  }

  const objects = objectsIn(byFile.length > 0 || hasC ? await folder.sibling("map") : []);
  const named = symbols.flatMap(({ name }) => scopedNameOf(name)?.module ?? []);
  const stems = [...new Set([...compiled.keys(), ...named, ...objects.keys()])].filter((stem) =>
    /^[\w.-]+$/.test(stem),
  );
  const found = await Promise.all(
    stems.slice(0, hasC ? MAX_OBJECTS : 0).map(async (stem) => {
      const object = objects.get(symbolNameOf(stem)) ?? stem;
      const instructions = linkers.marks.length === 0 && compiled.get(stem);
      const marks =
        instructions &&
        (await folder.find(`${object}.asm`, (lines) => marksInAssembly(lines, instructions, values)));
      const module =
        given.modules.length === 0 &&
        (await folder.find(`${object}.adb`, (lines) =>
          recordsIn(lines).modules.find((module) => isLinked(module, values)),
        ));
      return { marks: marks || [], module: module || [] };
    }),
  );
  // An object's own records are preferred, as they cannot be left from an earlier link.
  const own = new Map(found.flatMap(({ module }) => module).map((module) => [module.name, module]));
  const modules = [...linkers.modules.filter(({ name }) => !own.has(name)), ...own.values()];
  if (hasC && modules.length === 0)
    notes.push(
      "There are no types or local variables, as no .cdb or .adb file is beside it. Link with --debug.",
    );
  return {
    symbols,
    modules,
    marks: joinMarks(linkedMarks(symbols), [...linkers.marks, ...found.flatMap(({ marks }) => marks)]),
    instructions: byFile.flatMap(([, instructions]) => instructions),
    handwritten: byFile.flatMap(([file, instructions]) => (compiled.has(file) ? [] : instructions)),
    objects,
    notes,
  };
}
