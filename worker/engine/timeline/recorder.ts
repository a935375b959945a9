import type { Emulator } from "../emulator/emulator.ts";
import type { Change, Journal } from "../journal/journal.ts";
import type { Run } from "../storage/records.ts";
import type { JournalStore } from "./journal-store.ts";

/** The members of a `Timeline` that its parts use. They cannot import the class, which imports them. */
export interface Recorder {
  readonly run: Run;
  readonly emulator: Emulator;
  readonly journal: Journal;
  readonly store: JournalStore;
  readonly frame: number;
  apply(change: Change): string[];
}
