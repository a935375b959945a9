/** What each kind of compiler is given, and gives back. */
import { readFileSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { getBOMEncoding } from "@exodus/bytes/encoding-browser.js";
import type { FreeSpace } from "../../../../worker/base/protocol/build.ts";
import { BuildFailure, type Job } from "../job/job.ts";
import { isFile, readText, stemOf } from "../project/tree.ts";
import type { Source, Sources } from "./sources.ts";

export interface Compilation extends Sources {
  job: Job;
  /** A temporary folder for all that the compilers write. */
  scratch: string;
  /** Gives the absolute path of one of romtab's own files. */
  shipped(path: string): string;
}

export interface Linked {
  /** These paths are all in the scratch folder. */
  rom: string;
  symbols: string;
  /** The file with the symbols' types, if the toolchain keeps those apart. */
  types?: string | undefined;
  map: string;
  room: FreeSpace[];
}

/** romtab's own sources get no line numbers, as the debugger reads no text outside the project. */
export const isShipped = (path: string) => isAbsolute(path);

/** SDCC's assembler looks for included binaries only in the working folder and beside the source. */
function binariesOf(folder: string, path: string): string[] {
  return [...readText(path).matchAll(/\.incbin\s+"(.+?)"/gi)]
    .flatMap(([, name = ""]) => [resolve(folder, name), resolve(dirname(path), name)])
    .filter((binary) => binary.startsWith(folder + sep) && isFile(binary));
}

/**
 * Compilers refuse UTF-16, and most refuse a byte order mark, so such a project is built from a copy in plain UTF-8.
 * The copy has the same relative paths, so diagnostics and symbols still name the user's own files.
 */
export async function withUtf8Sources(compilation: Compilation): Promise<Compilation> {
  const { job, scratch, textFiles, includes } = compilation;
  const encoded = textFiles.filter((path) => getBOMEncoding(readFileSync(path)));
  if (encoded.length === 0) return compilation;
  job.workingFolder = join(scratch, "project.copy");
  const binaries = textFiles.flatMap((path) => binariesOf(job.folder, path));
  for (const path of new Set([...textFiles, ...binaries])) {
    const copy = join(job.workingFolder, relative(job.folder, path));
    await mkdir(dirname(copy), { recursive: true });
    await writeFile(copy, encoded.includes(path) ? readText(path) : readFileSync(path));
  }
  // Any file that was not copied is found in the project itself.
  return { ...compilation, includes: [...includes, ...includes.map((path) => resolve(job.folder, path))] };
}

/**
 * Compiles each source, and returns the outputs' paths without extensions. It continues after an error, so that one
 * build reports the errors of every file.
 */
export async function compileEach(
  { scratch }: Compilation,
  sources: Pick<Source, "path" | "isC">[],
  compile: (source: Pick<Source, "path" | "isC">, stem: string) => Promise<boolean>,
): Promise<string[]> {
  const stems: string[] = [];
  let ok = true;
  for (const source of sources) {
    const stem = join(scratch, stemOf(source.path).replace(/\W/g, "_"));
    const isTaken = stems.some((other) => other.toLowerCase() === stem.toLowerCase());
    const own = isTaken ? `${stem}-${stems.length}` : stem;
    stems.push(own);
    ok = (await compile(source, own)) && ok;
  }
  if (!ok) throw new BuildFailure();
  return stems;
}
