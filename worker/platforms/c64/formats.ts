/** Tells a C64's cartridges, tapes, disks and programs apart. */

import type { CleanRom, Confidence, Platform } from "../contract/platform.ts";
import { cleanBareCartridge, cleanCrt, isBareCartridge, isCrt } from "./crt.ts";
import { cleanD64, detectD64 } from "./d64.ts";
import { cleanPrg, detectPrg } from "./prg.ts";
import { cleanT64, isT64 } from "./t64.ts";
import { cleanTap, isTap } from "./tap.ts";

function formatOf(file: Uint8Array): [Confidence, Platform["clean"]] {
  if (isCrt(file)) return ["certain", cleanCrt];
  if (isT64(file)) return ["certain", cleanT64];
  if (isTap(file)) return ["certain", cleanTap];
  if (isBareCartridge(file)) return ["certain", cleanBareCartridge];
  const program = detectPrg(file);
  const disk = detectD64(file);
  const startsWithBasic = program === "certain" || program === "likely";
  return startsWithBasic || disk === "no" ? [program, cleanPrg] : [disk, cleanD64];
}

export function detectC64(file: Uint8Array, extension?: string): Confidence {
  const [confidence] = formatOf(file);
  // Other computers' tapes end in ".tap" too, and any small file could be a PRG.
  return extension === "tap" && confidence === "possible" ? "no" : confidence;
}

export function cleanC64(file: Uint8Array): CleanRom {
  return formatOf(file)[1](file);
}
