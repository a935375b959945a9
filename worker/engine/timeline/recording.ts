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
  /** Each branch's own. */
  events: JournalEvent[][];
  /** The states and saves that events load, by SHA-1. */
  blobs: Record<string, Uint8Array>;
  marks: Pick<Mark, "name" | "position" | "note">[];
  /** Of the ROM, by which a rebuild of it is known. Movies and older runs have none. */
  sketch?: Uint8Array | undefined;
  /** Of the ROM, from a movie that has no SHA-1. */
  md5?: string | undefined;
  /** A PNG of where it stands. */
  picture?: Uint8Array | undefined;
  /** Only where someone chose to include it. */
  rom?: NamedFile | undefined;
}

/** Of a journal with one branch, which stands at its end. */
export function straightHead(end: Point & Pick<Position, "instruction">): Head {
  const { frame, index, instruction } = end;
  return {
    branches: [{ parent: null, start: { frame: 0, index: 0 }, end: { frame, index } }],
    position: { branch: 0, frame, index, instruction },
  };
}
