/** cc65 and the assemblers choke on the mark that some editors put first, so they are given copies without it. */
import { readFileSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";
import { holds } from "../../../../worker/base/bytes.ts";
import { isFile, readText } from "../project/tree.ts";
import type { Compilation } from "./compilation.ts";

const MARK = "\xef\xbb\xbf";
const INCBIN = /\.incbin\s+"(.+?)"/gi;

/** SDCC's assembler looks for these nowhere but in the working folder and beside the source. */
function binariesOf(folder: string, path: string): string[] {
  return [...readText(path).matchAll(INCBIN)]
    .flatMap(([, name = ""]) => [resolve(folder, name), resolve(dirname(path), name)])
    .filter((binary) => binary.startsWith(folder + sep) && isFile(binary));
}

/** The copies have the same relative paths, so diagnostics and symbols name the user's own files. */
export async function withoutMarks(compilation: Compilation): Promise<Compilation> {
  const { job, scratch, textFiles, includes } = compilation;
  const files = textFiles.map((path) => ({ path, bytes: readFileSync(path) }));
  if (!files.some(({ bytes }) => holds(bytes, 0, MARK))) return compilation;
  job.workingFolder = join(scratch, "project.copy");
  const copy = async (path: string, bytes: Uint8Array) => {
    const target = join(job.workingFolder, relative(job.folder, path));
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, bytes);
  };
  for (const { path, bytes } of files) {
    await copy(path, bytes.subarray(holds(bytes, 0, MARK) ? MARK.length : 0));
    for (const binary of binariesOf(job.folder, path)) await copy(binary, readFileSync(binary));
  }
  // What was not copied is found where it is.
  return { ...compilation, includes: [...includes, ...includes.map((path) => resolve(job.folder, path))] };
}
