import { CallError } from "../../base/errors.ts";
import type { CoreLoader } from "../../cores/libretro/runtime.ts";
import { platformById } from "../../platforms/index.ts";
import { type Run, roms } from "../storage/records.ts";
import { Emulator } from "./emulator.ts";

/** `rom` is for a run whose ROM is not in the library. */
export async function bootRun(loadCore: CoreLoader, run: Run, rom?: Uint8Array): Promise<Emulator> {
  const platform = platformById(run.platform);
  if (run.core !== platform.core.name) {
    throw new CallError(
      `This run was played on ${run.core}, and cannot replay on ${platform.core.name}. Load the game again.`,
      409,
    );
  }
  const [binary, bytes] = await Promise.all([
    loadCore(run.core),
    rom ?? roms.get(run.sha1).then((stored) => stored?.bytes),
  ]);
  if (!bytes)
    throw new CallError(`The ROM of "${run.title}" is no longer in the library. Load it again.`, 404);
  return Emulator.boot(platform, binary, { bytes, extension: run.extension, coreOptions: run.coreOptions });
}
