import { limits } from "../../../worker/base/limits.ts";
import { play } from "../../actions/commands.ts";
import { callOn } from "../../tab/person.ts";
import { say } from "../../ui/toasts.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";
import type { Breakpoint } from "../debugger/breakpoints.tsx";
import { type Move, REVERSE } from "../debugger/moves.ts";

interface Moved {
  frame: number;
  reached?: boolean;
  hit?: unknown;
}

async function stepLine(machine: MachineHandle, args: { how?: string; back?: true }): Promise<void> {
  machine.yieldToPerson();
  const { reached, hit } = await callOn<Moved>(machine, "cpu", { op: "stepLine", ...args });
  if (!reached && !hit)
    say(args.back ? "There is no earlier line." : "No line was reached in ten seconds of play.");
}

/** In the past it follows what was recorded, because playing on from there would start a branch. */
async function playOn(machine: MachineHandle): Promise<void> {
  const { frame, endFrame } = await callOn<{ frame: number; endFrame: number }>(machine, "host", {
    op: "status",
  });
  if (frame < endFrame) {
    const { breakpoints } = await callOn<{ breakpoints: Breakpoint[] }>(machine, "breakpoint", {
      op: "list",
    });
    const hasBreakpoints = breakpoints.some(({ log, unbound }) => !log && !unbound);
    const moved = await (hasBreakpoints
      ? callOn<Moved>(machine, "breakpoint", {
          op: "continue",
          maxFrames: Math.min(endFrame - frame, limits.framesPerCall),
        })
      : callOn<Moved>(machine, "timeline", { op: "seek", frame: endFrame }));
    if (moved.hit || moved.frame < endFrame) return;
  }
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
