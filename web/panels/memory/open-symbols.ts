import { sayDone, type Undoable } from "../../library/undo.ts";
import type { Slot } from "../../room/slot.ts";
import { counted } from "../../shell/format.ts";
import { callOn } from "../../tab/person.ts";

export async function openSymbols(slot: Slot, file: File, sources: File[]): Promise<void> {
  const [args, files] = [{ op: "load", path: file.name }, [file, ...sources]];
  const loaded = await callOn<Undoable & { count: number }>(slot, "symbols", args, { files });
  const replacing = loaded.undo === undefined ? "" : ", in place of the earlier file of that name";
  sayDone(`Loaded ${counted(loaded.count, "name")}${replacing}.`, loaded);
}
