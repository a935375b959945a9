/** For the ops that pin a note or a mark to a frame. */
import type { Handler, Shape } from "../calls/declare.ts";
import type { Mark } from "../storage/records.ts";
import { holdsPosition } from "../timeline/check-journal.ts";
import { encodePng } from "../video/png.ts";
import { type ConsoleOp, type MachineContext, machineOp } from "./ops.ts";

export function pinningOp<S extends Shape>(shape: S, run: Handler<MachineContext, S>): ConsoleOp {
  return machineOp(shape, run, { pins: true });
}

/** What the caller saw, or else the present. A cancelled call takes its frames back, and then only the picture stays. */
export function placeToPin({ timeline, seen }: MachineContext): Pick<Mark, "position" | "picture"> {
  const { journal } = timeline;
  return {
    position: seen && holdsPosition(journal, seen.position) ? seen.position : journal.position,
    picture: seen?.png ?? encodePng(timeline.picture()),
  };
}
