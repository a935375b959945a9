/** A regression file and the files that it names: on disk, or together in one zip. */
import { zipSync } from "fflate";
import { basename, dirname, isAbsolute, join } from "pathe";
import type { Files } from "../../base/calls/files.ts";
import { CallError, quote } from "../../base/errors.ts";
import { limits, megabytes } from "../../base/limits.ts";
import type { NamedFile } from "../../base/named-file.ts";
import { openArchive } from "../../formats/archives/archive-formats.ts";
import type { Scenario, Written } from "./format.ts";
import { companionsOf, parseScenario, within } from "./parse.ts";
import type { Companions } from "./play-scenario.ts";

export const SUFFIX = /\.playtest\.json$/i;

export interface ScenarioFile {
  /** The name that messages give it. */
  name: string;
  written: Written;
  scenario: Scenario;
  /** The file's own name, as `read` and `write` take it. */
  own: string;
  read(relative: string): Promise<NamedFile & { path?: string }>;
  /** Replaces files that were read, whoever wrote them, and adds new ones. Returns the paths written. */
  write(changed: Companions): Promise<string[]>;
}

export function beside(file: string, relative: string): string {
  return isAbsolute(relative) ? relative : join(dirname(file), relative);
}

export function stemOf(path: string): string {
  return basename(path).replace(/(\.playtest)?\.(json|zip)$/i, "");
}

export function zipped(files: Iterable<[string, Uint8Array]>): Uint8Array {
  return zipSync(Object.fromEntries(files));
}

function parsed({ name, bytes }: NamedFile): Pick<ScenarioFile, "name" | "own" | "written" | "scenario"> {
  if (bytes.length > limits.regressionBytes)
    throw new CallError(`A regression file can be ${megabytes(limits.regressionBytes)} at most.`, 413);
  return { name, own: basename(name), ...within(name, () => parseScenario(bytes)) };
}

function inZip(zip: string, entries: NamedFile[], save: (zip: Uint8Array) => Promise<string>): ScenarioFile {
  const [file, ...others] = entries.filter(
    ({ name }) => SUFFIX.test(name) && !basename(name).startsWith("._"),
  );
  if (!file || others.length > 0)
    throw new CallError(`${quote(zip)} must hold exactly one *.playtest.json. Unpack it, and name the file.`);
  const all = new Map(entries.map(({ name, bytes }) => [name, bytes]));
  return {
    ...parsed(file),
    async read(relative) {
      const bytes = all.get(beside(file.name, relative));
      if (bytes) return { name: basename(relative), bytes };
      throw new CallError(`${quote(relative)} is not in ${quote(zip)}.`, 404);
    },
    async write(changed) {
      for (const [relative, bytes] of changed) all.set(beside(file.name, relative), bytes);
      return [await save(zipped(all))];
    },
  };
}

/** `path` is absent for a file that came as bytes. */
export async function openScenarioFile(
  files: Files,
  file: NamedFile & { path?: string },
): Promise<ScenarioFile> {
  const pathOf = (relative?: string) => {
    if (file.path !== undefined) return relative === undefined ? file.path : beside(file.path, relative);
    throw new CallError(`A file given as "base64" has no folder for ${quote(relative ?? "an update")}.`, 404);
  };
  const entries = await openArchive(file);
  if (entries) return inZip(file.name, entries, (zip) => files.write(pathOf(), zip, { isEdit: true }));
  return {
    ...parsed(file),
    read: async (relative) => files.read(pathOf(relative), limits.fileBytes),
    write: async (changed) =>
      files.writeAll([...changed].map(([name, bytes]) => ({ path: pathOf(name), bytes, isEdit: true }))),
  };
}

export async function readCompanions({ scenario, read }: ScenarioFile): Promise<Companions> {
  const { needed, pictures } = companionsOf(scenario);
  const companions: Companions = new Map();
  for (const path of [...needed, ...pictures]) {
    try {
      companions.set(path, (await read(path)).bytes);
    } catch (error) {
      const isMissing = error instanceof CallError && error.status === 404;
      if (!isMissing || needed.includes(path)) throw error;
    }
  }
  return companions;
}
