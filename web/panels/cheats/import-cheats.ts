import type { ResultOf } from "../../../worker/base/calls/declare.ts";
import type { importFile } from "../../../worker/features/cheats/commands.ts";
import { callOn } from "../../tab/person.ts";
import { openPanel } from "../../tab/view.ts";
import { counted } from "../../ui/format.ts";
import { say } from "../../ui/toasts.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";

type Imported = ResultOf<typeof importFile>;

export async function importCheats(machine: MachineHandle, file: File): Promise<void> {
  const args = { op: "import", path: file.name };
  const {
    imported,
    on,
    badLines = 0,
    skipped,
  } = await callOn<Imported>(machine, "cheats", args, { files: [file] });
  const first = skipped?.[0];
  openPanel.value = "cheats";
  const leftOut = first ? ` Left out ${counted(badLines, "line")}. Line ${first.line}: ${first.reason}` : "";
  say(`Imported ${counted(imported, "cheat")}, with ${on} on.${leftOut}`);
}
