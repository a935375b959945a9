/** Reads a symbol file together with whatever its toolchain left beside it. */
import { CallError } from "../../base/errors.ts";
import { sha1Hex } from "../../base/hash.ts";
import type { NamedFile } from "../../base/named-file.ts";
import { linesOf } from "../../base/text.ts";
import type { PlatformCartridge } from "../../engine/symbols/cartridge.ts";
import { type ReadSymbols, readSymbols } from "../../formats/symbols/read-symbols.ts";
import { addSdccTypes } from "../../formats/symbols/sdcc-types.ts";
import { endFunctions } from "./function-ends.ts";

const MAX_MODULES = 200;
/** The formats in which a compiler's static names may be missing. */
const GLOBALS_ONLY = ["SDCC", "VICE"];

export type ReadFile = (path: string) => Promise<NamedFile>;

/** The linker gathers the objects' records in a .cdb only if it is given `--debug` too. */
async function sdccRecords(path: string, modules: string[], read: ReadFile): Promise<string[]> {
  const linesAt = (candidate: string) =>
    read(candidate).then(
      ({ bytes }) => linesOf(bytes),
      (error) => (error instanceof CallError ? [] : Promise.reject(error)),
    );
  const folder = path.replace(/[^\\/]*$/, "");
  const names = modules.filter((name) => /^\w+$/.test(name)).slice(0, MAX_MODULES);
  // An object's own records are last, as a .cdb may be left from an earlier build.
  const paths = [`${path.replace(/\.\w+$/, "")}.cdb`, ...names.map((name) => `${folder}${name}.adb`)];
  return (await Promise.all(paths.map(linesAt))).flat();
}

export async function openSymbols(
  given: NamedFile & { path?: string },
  cartridge: PlatformCartridge,
  read: ReadFile,
): Promise<ReadSymbols> {
  const opened = readSymbols(given, cartridge);
  const { file, modules } = opened;
  const { path } = given;
  if (path !== undefined) file.origin = { path, sha1: sha1Hex(given.bytes) };
  if (path !== undefined && modules.length > 0)
    addSdccTypes(file.labels, await sdccRecords(path, modules, read));
  if (GLOBALS_ONLY.includes(file.format)) await endFunctions(file.labels, cartridge);
  return opened;
}
