import { followRecording } from "../../../worker/base/protocol/follow-recording.ts";
import { play } from "../../actions/commands.ts";
import { callOn } from "../../tab/person.ts";
import { say } from "../../ui/toasts.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";
import { type Move, REVERSE } from "../debugger/moves.ts";

interface Moved {
  reached?: boolean;
  hit?: unknown;
}

async function stepLine(machine: MachineHandle, args: { how?: string; back?: true }): Promise<void> {
  machine.yieldToPerson();
  const { reached, hit } = await callOn<Moved>(machine, "cpu", { op: "stepLine", ...args });
  if (!reached && !hit)
    say(args.back ? "There is no earlier line." : "No line was reached in ten seconds of play.");
}

async function playOn(machine: MachineHandle): Promise<void> {
  if (await followRecording((tool, args) => callOn(machine, tool, args))) return;
  // The keys must reach the game again.
  (document.activeElement as HTMLElement | null)?.blur();
  await play(machine);
}

/** Each has the key of the move that does the same by instructions. */
export const LINE_MOVES: Move[] = [
  REVERSE,
  { key: "[", label: "Back", run: (machine) => stepLine(machine, { back: true }) },
  { key: "]", label: "Into", run: (machine) => stepLine(machine, { how: "into" }) },
  { key: "o", label: "Over", run: (machine) => stepLine(machine, { how: "over" }) },
  { key: "u", label: "Out", run: (machine) => stepLine(machine, { how: "out" }) },
  { key: "c", label: "Play on", run: playOn },
];
