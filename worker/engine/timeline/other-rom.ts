import type { Run } from "../storage/records.ts";

/** What is said of a replay for as long as it is on a ROM that it was not recorded on. */
export function otherRomNotes({ recordedOn, sha1 }: Pick<Run, "recordedOn" | "sha1">): string[] {
  if (recordedOn === undefined || recordedOn === sha1) return [];
  const which =
    recordedOn === ""
      ? "may have been recorded on another ROM"
      : `was recorded on another ROM (${recordedOn.slice(0, 8)})`;
  return [`This run ${which}, so the same inputs may lead somewhere else here.`];
}
