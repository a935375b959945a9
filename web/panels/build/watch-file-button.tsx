import { Eye } from "lucide-preact";
import { Button } from "../../ui/controls.tsx";

/** Firefox and Safari hand a page a copy of a file, which never changes. */
export const canWatchFiles = "showOpenFilePicker" in window;

async function pick(machine: string | undefined): Promise<void> {
  const handles = await showOpenFilePicker({ id: "watch", multiple: true }).catch((error: Error) => {
    if (error.name !== "AbortError") throw error;
  });
  if (handles) await (await import("./picked-files.ts")).watchPicked(handles, machine);
}

export function WatchFileButton({ machine }: { machine?: string }) {
  if (!canWatchFiles) return null;
  return (
    <Button icon={Eye} title="Reload the game whenever its file changes" onClick={() => pick(machine)}>
      Watch a ROM
    </Button>
  );
}
