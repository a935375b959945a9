import { otherRomNotes } from "../../../worker/engine/timeline/other-rom.ts";
import { Notice } from "../../ui/notice.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";

export function ReplayNotice({ machine: { run } }: { machine: MachineHandle }) {
  if (!run.isReplay) return null;
  const leave = async () => (await import("../../actions/start-game.ts")).backToOwnGame(run);
  return (
    <Notice action="Leave the replay" onAction={leave}>
      This is a replay. Your own place and save stay as they are. <strong>{otherRomNotes(run)}</strong>
    </Notice>
  );
}
