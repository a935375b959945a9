/** How the relay and the tab keep a caller from reaching a machine that it did not mean. */
import * as z from "zod";

/**
 * Why a session's idea of the machines cannot be trusted. `otherBrowser`: it has worked in another browser's library,
 * where the same names mean other machines. `unknownClient`: the call came from one of several clients that look alike.
 */
export type Doubt = "otherBrowser" | "unknownClient";

/** A caller puts this before a machine's name to confirm that it means the one in this browser, and to bind to it. */
export const HERE = "here.";

export const MAX_NOTES = 500;

/** A value that the relay stores in each tab, to get it back after a restart. For each key, the latest one holds. */
export const relayNote = z.object({ key: z.string().max(2000), at: z.number(), value: z.unknown() });
export type RelayNote = z.infer<typeof relayNote>;

/** Keeps the latest note for each key, and returns them oldest first. */
export function mergeNotes(...lists: RelayNote[][]): RelayNote[] {
  const byAge = lists.flat().sort((a, b) => a.at - b.at);
  const latest = new Map(byAge.map((note) => [note.key, note]));
  return byAge.filter((note) => latest.get(note.key) === note).slice(-MAX_NOTES);
}
