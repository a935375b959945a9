/** What a tool removes or replaces goes to the bin, so the page offers Undo where it would otherwise ask first. */
import { KIND_NAMES } from "../../worker/engine/storage/bin.ts";
import { binItems } from "../../worker/engine/storage/records.ts";
import type { Recovered } from "../../worker/workspace/library/recover.ts";
import { callTool } from "../tab/person.ts";
import { feed } from "../tab/tab.ts";
import { offer, say } from "../ui/toasts.tsx";
import { withNotes } from "./wording.ts";

/** The fields by which any tool's result can be undone. */
export interface Undoable {
  undo?: string;
  notes?: string[];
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

/** Offers Undo if the item that an agent has just put in the bin was the person's. */
export async function tellIfPersons(game: string, id: string): Promise<void> {
  const item = await binItems.get(game, id);
  if (!item?.wasPersons) return;
  const what = `${KIND_NAMES[item.kind]} (${item.name})`;
  sayDone(`${feed.nameOf(item.by)} has removed or replaced your ${what}.`, { undo: id });
}
