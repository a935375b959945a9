import { Gate } from "../local/files/gate.ts";
import type { RomTest } from "../local/files/loaded-roms.ts";
import type { Options } from "./options.ts";

export function commandGate({ flags }: Options, isLoadedRom: RomTest): Gate {
  return new Gate({ overwrite: flags.overwrite, overwriteSpelling: "--overwrite", isLoadedRom });
}
