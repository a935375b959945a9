import type { Head, Journal, JournalEvent, Point, Position } from "./journal.ts";

/**
 * Makes a journal in which each event has become any number of events. That changes the indexes, so `positionOf` gives
 * the new position for an old one.
 */
export function replaceEvents(
  journal: Journal,
  replace: (event: JournalEvent) => JournalEvent[],
): { head: Head; events: JournalEvent[][]; positionOf(old: Position): Position } {
  const { branches, position } = journal.head;
  const replaced = branches.map((_, branch) => journal.eventsOf(branch).map(replace));
  const pointOf = (branch: number, { frame, index }: Point): Point => {
    const { parent, start } = branches[branch] ?? { parent: null, start: { frame, index } };
    if (parent !== null && index <= start.index) return pointOf(parent, { frame, index });
    const before = parent === null ? 0 : (starts[branch]?.index ?? 0);
    const own = replaced[branch]?.slice(0, index - start.index) ?? [];
    return { frame, index: own.reduce((count, events) => count + events.length, before) };
  };
  // A parent comes before its children, so each start needs only those before it.
  const starts: Point[] = [];
  for (const [branch, { start }] of branches.entries()) starts.push(pointOf(branch, start));
  const positionOf = (old: Position) => ({ ...old, ...pointOf(old.branch, old) });
  const head = {
    branches: branches.map(({ parent, end }, branch) => ({
      parent,
      start: starts[branch] as Point,
      end: pointOf(branch, end),
    })),
    position: positionOf(position),
  };
  return { head, events: replaced.map((events) => events.flat()), positionOf };
}
