/**
 * A probe's mistakes.ts lists edits that each give it one real mistake. A row has the mistake's name, the causes that it
 * must get, in order, words that the first must have, and the edits. This puts the platform's id before each.
 */
export const MISTAKES = Object.entries(
  import.meta.glob("../probes/*/mistakes.ts", { eager: true, import: "default" }),
).flatMap(([path, rows]) => rows.map((row) => [path.split("/").at(-2), ...row]));
