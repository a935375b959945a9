import { machines, roms, runs } from "../../worker/engine/storage/records.ts";
import { storedLogOf } from "../../worker/features/code-log/stored-log.ts";

/** Brings a machine's code/data log up to date, and reads it from storage as it fits the working copy. */
export async function logOf(call) {
  const { machine } = await call("disasm", { op: "log" });
  const run = await runs.get((await machines.get(machine)).run);
  const { bytes: rom } = await roms.get(run.sha1);
  return storedLogOf({ run, emulator: { rom, image: { edited: rom } } });
}

export const offsetsWith = ({ flags }, bit) => [...flags.keys()].filter((offset) => flags[offset] & bit);
