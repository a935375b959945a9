import { Archive, ArchiveRestore } from "lucide-preact";
import { Button, FileButton } from "../../../ui/controls.tsx";
import { backUp, restore } from "./backups.ts";

export function BackupButtons() {
  return (
    <>
      <Button icon={Archive} onClick={backUp}>
        Back up
      </Button>
      <FileButton icon={ArchiveRestore} onFile={restore}>
        Restore
      </FileButton>
    </>
  );
}
