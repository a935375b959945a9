import type { NamedFile } from "../../base/named-file.ts";
import type { Head, JournalEvent, Point, Position } from "../journal/journal.ts";
import type { Mark, Run } from "../storage/records.ts";

/** All that it takes to replay a run somewhere else, given the ROM. */
export interface Recording
  extends Pick<
    Run,
    "title" | "platform" | "sha1" | "coreVersion" | "coreOptions" | "battery" | "clock" | "samples"
  > {
  head: Head;
  /** The events of each branch, without those of its ancestors. */
  events: JournalEvent[][];
  /** The states and saves that events load, by SHA-1. */
  blobs: Record<string, Uint8Array>;
  marks: Pick<Mark, "name" | "position" | "note">[];
  /** The ROM's sketch, by which a rebuild of it is recognised. Movies and older runs have none. */
  sketch?: Uint8Array | undefined;
  /** The ROM's MD5, from a movie that has no SHA-1. */
  md5?: string | undefined;
  /** A PNG of where it stands. */
  picture?: Uint8Array | undefined;
  /** It is there only if someone chose to include it. */
  rom?: NamedFile | undefined;
}

/** Returns the head of a journal that has one branch and stands at its end. */
export function straightHead(end: Point & Pick<Position, "instruction">): Head {
  const { frame, index, instruction } = end;
  return {
    branches: [{ parent: null, start: { frame: 0, index: 0 }, end: { frame, index } }],
    position: { branch: 0, frame, index, instruction },
  };
}
