import type { MachineContext } from "../../engine/calls/context.ts";
import { holdsPosition } from "../../engine/journal/check-journal.ts";
import { discard } from "../../engine/storage/bin.ts";
import type { Mark } from "../../engine/storage/records.ts";
import { encodePng } from "../../formats/pictures/png.ts";

/**
 * A new mark goes where the caller saw the game, or else at the present position. If a cancelled call has taken
 * that frame back since, the mark keeps only the picture.
 */
export function placeToPin({ timeline, seen }: MachineContext): Pick<Mark, "position" | "picture"> {
  const { journal } = timeline;
  return {
    position: seen && holdsPosition(journal, seen.position) ? seen.position : journal.position,
    picture: seen?.png ?? encodePng(timeline.picture()),
  };
}

function discardMark(context: MachineContext, mark: Mark): string {
  const { game, id: run } = context.timeline.run;
  return discard(context, game, { kind: "mark", run, mark }, mark.by);
}

export function addMark(context: MachineContext, { name, note }: { name?: string; note: string }) {
  const { timeline, batch, session } = context;
  const { position, picture } = placeToPin(context);
  const replaced = timeline.marks.all.find((other) => other.name === name);
  const undo = replaced && discardMark(context, replaced);
  const [mark] = timeline.marks.add(batch, [{ name, note, position, by: session, picture }]);
  return { frame: position.frame, mark: mark?.name, branch: position.branch, undo };
}

export function removeMark(context: MachineContext, { mark }: { mark: string }) {
  const { marks } = context.timeline;
  const undo = discardMark(context, marks.named(mark));
  marks.remove(context.batch, mark);
  return { removed: mark, undo };
}
