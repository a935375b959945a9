import { Archive, ArchiveRestore } from "lucide-preact";
import { Button, chooseFiles } from "../../../ui/controls.tsx";
import { backUp, restore } from "./backups.ts";

async function chooseAndRestore(): Promise<void> {
  for (const file of await chooseFiles()) await restore(file);
}

export function BackupButtons() {
  return (
    <>
      <Button icon={Archive} onClick={backUp}>
        Back up
      </Button>
      <Button icon={ArchiveRestore} onClick={chooseAndRestore}>
        Restore
      </Button>
    </>
  );
}
