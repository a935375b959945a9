/** Points each diagnostic at a file that the user can open. */
import { basename, normalize, resolve, sep } from "node:path";
import type { Diagnostic } from "../../../../worker/base/protocol/build.ts";
import { filesUnder, isFile, readText, shownPath, stemOf } from "../project/tree.ts";
import type { Printed } from "./read.ts";

/** The linkers of cc65 and SDCC name a missing symbol, but not the line of C that uses it. */
const MISSING_SYMBOL = /^(?:Unresolved external|Undefined Global) '_(\w+)'(?: referenced by module '(.*)')?/;
/** cc65 -g puts this before the code of each line. */
const C_LINE = /^\s*\.dbg\s+line, "(.*)", (\d+)/;

const only = <Item>(items: Item[]) => (items.length === 1 ? items[0] : undefined);
const asModule = (name: string) => name.replace(/\W/g, "_");

function firstUse(path: string, name: string): number | undefined {
  const lines = readText(path).split("\n");
  const uses = new RegExp(`\\b${name}\\b`);
  const declares = new RegExp(`^(extern|\\w[\\w\\s*]*\\b${name}\\s*\\([^{]*$)|^\\s*(//|/?\\*)`);
  return lines.findIndex((line) => uses.test(line) && !declares.test(line)) + 1 || undefined;
}

/** `scratch` is the folder of intermediate files. It is about to be deleted, so no diagnostic may point into it. */
export async function locate(printed: Printed[], folder: string, scratch?: string): Promise<Diagnostic[]> {
  if (printed.length === 0) return [];
  const files = await filesUnder(folder);

  /** A recipe can change directory without saying so. */
  const find = (file: string, directory = folder) =>
    [resolve(directory, file), resolve(folder, file)].find(isFile) ??
    only(files.filter((path) => path.endsWith(sep + normalize(file).replace(/^(\.\.[\\/])+/, ""))));

  const cFileOf = (module: string) =>
    only(files.filter((path) => /\.c$/i.test(path) && asModule(stemOf(path)) === asModule(module)));

  function placeOf({ file, line, message, directory }: Printed): { path?: string; line?: number } {
    const path = file === undefined ? undefined : find(file, directory);
    if (path && line && /\.s$/.test(path)) {
      const marker = readText(path)
        .split("\n", line)
        .findLast((text) => C_LINE.test(text));
      const [, source, sourceLine] = C_LINE.exec(marker ?? "") ?? [];
      if (source) return { path: find(source, directory), line: Number(sourceLine) };
    }
    const [, symbol, module = file && !path ? stemOf(file) : undefined] = MISSING_SYMBOL.exec(message) ?? [];
    const source = symbol && module && cFileOf(module);
    return source ? { path: source, line: firstUse(source, symbol) } : { path, line };
  }

  const located = printed.map((diagnostic): Diagnostic => {
    const { severity, column, message } = diagnostic;
    const { path, line } = placeOf(diagnostic);
    const isScratch = scratch !== undefined && path?.startsWith(scratch);
    if (path && isScratch)
      return { severity, message: `${message} (in the assembly made for ${basename(path)})` };
    const file = path ? shownPath(folder, path) : diagnostic.file;
    return { severity, ...(file && { file }), ...(line && { line }), ...(column && { column }), message };
  });
  return [...new Map(located.map((diagnostic) => [JSON.stringify(diagnostic), diagnostic])).values()];
}
