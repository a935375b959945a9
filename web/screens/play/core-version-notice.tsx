import { withNotes } from "../../actions/wording.ts";
import { callOn } from "../../tab/person.ts";
import { Notice } from "../../ui/notice.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";

/** Says whether a run that was played on another version of its core still replays exactly. */
export function CoreVersionNotice({ machine }: { machine: MachineHandle }) {
  const { replayCheck } = machine.status.value;
  if (!replayCheck) return null;
  const { verdict, unfinished, note } = replayCheck;
  const { game, isReplay } = machine.run;
  const verify = () => callOn(machine, "timeline", { op: "verify", timeBudget: 600 });
  const powerOn = async () => (await import("../../actions/start-game.ts")).powerOn({ rom: game });
  const offer = unfinished
    ? { action: "Go on comparing", onAction: verify }
    : verdict !== "matches" && !isReplay && { action: "Start from my save", onAction: powerOn };
  return <Notice {...offer}>{withNotes("", [note])}</Notice>;
}
