import { otherRomNotes } from "../../worker/engine/timeline/other-rom.ts";
import type { Slot } from "../room/slot.ts";
import { Notice } from "../shell/notices.tsx";

export function ReplayNotice({ slot: { run } }: { slot: Slot }) {
  if (!run.isReplay) return null;
  const leave = async () => (await import("../library/start-game.ts")).backToOwnGame(run);
  return (
    <Notice action="Leave the replay" onAction={leave}>
      This is a replay. Your own place and save stay as they are. <strong>{otherRomNotes(run)}</strong>
    </Notice>
  );
}
