/** What each kind of compiler is given, and gives back. */
import { isAbsolute, join } from "node:path";
import type { FreeSpace } from "../../../../worker/base/protocol/build.ts";
import { BuildFailure, type Job } from "../job/job.ts";
import { stemOf } from "../project/tree.ts";
import type { Source, Sources } from "./sources.ts";

export interface Compilation extends Sources {
  job: Job;
  /** A temporary folder for all that the compilers write. */
  scratch: string;
  /** The absolute path of one of romtab's own files. */
  shipped(path: string): string;
}

export interface Linked {
  /** In the scratch folder. */
  rom: string;
  symbols: string;
  /** The types of the symbols, where they are in a file of their own. */
  types?: string | undefined;
  map: string;
  room: FreeSpace[];
}

/** romtab's own sources get no line numbers, as the debugger reads no text outside the project. */
export const isShipped = (path: string) => isAbsolute(path);

/**
 * Gives each source a path, less its ending, in the scratch folder, and returns those.
 * It goes on after an error, so that one build shows those of every file.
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
