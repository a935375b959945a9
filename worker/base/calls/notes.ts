/** The `notes` of a result, each said once. A result with nothing to say has no such field. */
export function notesIfAny(notes: Iterable<string | false | undefined>): string[] | undefined {
  const distinct = [...new Set(notes)].filter((note) => typeof note === "string");
  return distinct.length > 0 ? distinct : undefined;
}
