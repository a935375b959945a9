import { sayDone, type Undoable } from "../../actions/undo.ts";
import { callOn } from "../../tab/person.ts";
import { counted } from "../../ui/format.ts";
import type { MachineHandle } from "../../workspace/machine-handle.ts";

export async function openSymbols(machine: MachineHandle, file: File, sources: File[]): Promise<void> {
  const [args, files] = [{ op: "load", path: file.name }, [file, ...sources]];
  const loaded = await callOn<Undoable & { count: number }>(machine, "symbols", args, { files });
  const replacing = loaded.undo === undefined ? "" : ", in place of the earlier file of that name";
  sayDone(`Loaded ${counted(loaded.count, "name")}${replacing}.`, loaded);
}
