import type * as z from "zod";
import { mergeNotes, type RelayNote } from "../../../worker/base/protocol/sessions.ts";

/** What a room knows of its callers. Tabs keep a copy, so that a restarted relay knows it too. */
export class NoteStore {
  #all: RelayNote[] = [];

  constructor(private readonly tellTab: (notes: RelayNote[]) => void) {}

  /** A note may have come from a tab, so its shape is checked. */
  get<Value>(key: string, schema: z.ZodType<Value>): Value | undefined {
    const note = this.#find(key);
    return note && schema.safeParse(note.value).data;
  }

  set(key: string, value: unknown): void {
    const earlier = this.#find(key);
    if (JSON.stringify(earlier?.value) === JSON.stringify(value)) return;
    const note = { key, at: Math.max(Date.now(), (earlier?.at ?? 0) + 1), value };
    this.#all = mergeNotes(this.#all, [note]);
    this.tellTab([note]);
  }

  /** Merges in a tab's copy of the notes, and returns those that the tab lacks. */
  exchange(copy: RelayNote[]): RelayNote[] {
    this.#all = mergeNotes(this.#all, copy);
    const copied = new Set(copy);
    return this.#all.filter((note) => !copied.has(note));
  }

  #find(key: string): RelayNote | undefined {
    return this.#all.findLast((note) => note.key === key);
  }
}
