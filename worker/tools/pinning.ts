/** For the ops that pin a note or a mark to a frame. */
import type { Handler, Shape } from "../base/calls/declare.ts";
import type { MachineContext } from "../engine/calls/context.ts";
import { holdsPosition } from "../engine/journal/check-journal.ts";
import type { Mark } from "../engine/storage/records.ts";
import { encodePng } from "../formats/pictures/png.ts";
import { type ConsoleOp, machineOp } from "./ops.ts";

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
