import type { Run } from "../storage/records.ts";

/** Returns the warning for a replay that is on a ROM which it was not recorded on. */
export function otherRomNotes({ recordedOn, sha1 }: Pick<Run, "recordedOn" | "sha1">): string[] {
  if (recordedOn === undefined || recordedOn === sha1) return [];
  const which =
    recordedOn === ""
      ? "may have been recorded on another ROM"
      : `was recorded on another ROM (${recordedOn.slice(0, 8)})`;
  return [`This run ${which}, so the same inputs may lead somewhere else here.`];
}
