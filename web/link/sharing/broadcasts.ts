/** What the tab sends to its guests. */
import type { FeedEntry } from "../feed/entry.ts";

export interface Broadcasts {
  /** `frame` is the frame that the picture shows. A guest's note refers to that picture by `serial`. */
  stage: {
    title: string;
    platform: string;
    frame: number;
    running: boolean;
    serial?: number;
  } | null;
  /** A PNG, or null until the machine on the stage has sent one. */
  picture: Uint8Array | null;
  /** The samples are mono, 16-bit and little-endian. */
  sound: { samples: Uint8Array; rate: number };
  feed: FeedEntry[];
}
