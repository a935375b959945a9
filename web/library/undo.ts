/** What a tool removes or replaces goes to the bin, so the page offers Undo where it would otherwise ask first. */
import type { Recovered } from "../../worker/library/recover.ts";
import { offer, say } from "../shell/toasts.tsx";
import { withNotes } from "../shell/wording.ts";
import { callTool } from "../tab/person.ts";

/** Any tool's result. */
export interface Undoable {
  undo?: string | undefined;
  notes?: string[] | undefined;
}

export function recover(id: string): Promise<Recovered> {
  return callTool<Recovered>("library", { op: "recover", id });
}

/** Says what was done, with Undo if it removed or replaced something. `afterwards` finishes the undoing. */
export function sayDone(
  text: string,
  { undo, notes }: Undoable,
  { topic = text, afterwards }: { topic?: string; afterwards?(recovered: Recovered): unknown } = {},
): void {
  const takeBack = async (id: string) => {
    const recovered = await recover(id);
    await afterwards?.(recovered);
    say(withNotes("Undone.", recovered.notes));
  };
  offer(withNotes(text, notes), { Undo: undo === undefined ? undefined : () => takeBack(undo) }, { topic });
}
