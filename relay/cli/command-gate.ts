import { Gate } from "../files/gate.ts";
import type { RomTest } from "../files/loaded-roms.ts";
import type { Options } from "./options.ts";

export function commandGate({ flags }: Options, isLoadedRom: RomTest): Gate {
  return new Gate({ overwrite: flags.overwrite, overwriteSpelling: "--overwrite", isLoadedRom });
}
