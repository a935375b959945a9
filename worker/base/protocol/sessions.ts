/** How the relay and the tab keep a caller from reaching a machine that it did not mean. */
import * as z from "zod";

/**
 * Why a session's idea of the machines cannot be trusted. `otherBrowser`: it has worked in another browser's library,
 * where the same names mean other machines. `unknownClient`: the call came from one of several clients that look alike.
 */
export type Doubt = "otherBrowser" | "unknownClient";

/** Before a machine's name, this says that the caller means the one in this browser, and makes it the session's. */
export const HERE = "here.";

export const MAX_NOTES = 500;

/** What a relay leaves with each tab, and gets back after a restart. Of two with one key, the later holds. */
export const relayNote = z.object({ key: z.string().max(2000), at: z.number(), value: z.unknown() });
export type RelayNote = z.infer<typeof relayNote>;

/** The oldest first. */
export function mergeNotes(...lists: RelayNote[][]): RelayNote[] {
  const byAge = lists.flat().sort((a, b) => a.at - b.at);
  const latest = new Map(byAge.map((note) => [note.key, note]));
  return byAge.filter((note) => latest.get(note.key) === note).slice(-MAX_NOTES);
}
