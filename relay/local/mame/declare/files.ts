/** How the MAME tools write to a caller's path. */
import { overwrite as plainOverwrite } from "../../../../worker/base/calls/fields.ts";
import { Files } from "../../../../worker/base/calls/files.ts";
import { Gate } from "../../files/gate.ts";
import { localFiles } from "../../files/local-files.ts";
import type { LiveMame } from "../session/live-mame.ts";
import type { MameContext } from "./tool.ts";

export const overwrite = plainOverwrite.describe("Replace a file that romtab did not write");

type OverwriteArgument = { overwrite?: boolean | undefined };

export function gateOf({ isLoadedRom }: MameContext, { overwrite }: OverwriteArgument): Gate {
  return new Gate({ overwrite, isLoadedRom });
}

/** Resolves relative paths from the directory in which the live MAME runs. */
export function filesOf(
  { isLoadedRom, mame }: MameContext & { mame: LiveMame },
  { overwrite }: OverwriteArgument,
): Files {
  return new Files(localFiles(mame.launch.setup.cwd, isLoadedRom), { args: { overwrite } });
}
