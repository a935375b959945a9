import type { Mark } from "../../engine/storage/records.ts";

export interface MarkedBug {
  kind: "invariant" | "stopped" | "frozen";
  /** Unless it was too long for the mark's note. */
  invariant?: string | undefined;
}

/** The finding that `explore` left as a mark, from its name and note. */
export function bugAt(mark: Mark | undefined): MarkedBug | undefined {
  const kind = /^(crash|hang|invariant)-\d+'*$/.exec(mark?.name ?? "")?.[1];
  if (!mark || !kind) return undefined;
  if (kind === "invariant") return { kind, invariant: /^"([^"\\…]+)" is false\./.exec(mark.note)?.[1] };
  return { kind: mark.note.startsWith("The picture never changes") ? "frozen" : "stopped" };
}
