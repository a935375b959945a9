/** Reads a symbol file together with whatever its toolchain left beside it. */
import { sha1Hex } from "../../base/hash.ts";
import type { NamedFile } from "../../base/named-file.ts";
import type { FileReader } from "../../engine/media/companions.ts";
import type { PlatformCartridge } from "../../engine/symbols/cartridge.ts";
import { type ReadSymbols, readSymbols } from "../../formats/symbols/read-symbols.ts";
import { endFunctions } from "./function-ends.ts";
import { addSdccDebugInfo } from "./open-sdcc.ts";

/** The formats in which a compiler's static names may be missing. */
const GLOBALS_ONLY = ["SDCC", "VICE"];

export async function openSymbols(
  given: NamedFile & { path?: string },
  cartridge: PlatformCartridge,
  files: FileReader,
): Promise<ReadSymbols> {
  const opened = readSymbols(given, cartridge);
  const { file, sdcc } = opened;
  const { path } = given;
  if (path !== undefined) file.origin = { path, sha1: sha1Hex(given.bytes) };
  if (sdcc) await addSdccDebugInfo(files, path, { ...opened, sdcc }, cartridge);
  if (GLOBALS_ONLY.includes(file.format)) await endFunctions(file.labels, cartridge);
  return opened;
}
