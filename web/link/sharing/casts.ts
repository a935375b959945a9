/** What the tab sends to its guests. */
import type { FeedEntry } from "../feed/entry.ts";

export interface Broadcasts {
  /** `frame` is that of the picture, and a note names it by `serial`. */
  stage: {
    title: string;
    platform: string;
    frame: number;
    running: boolean;
    serial?: number | undefined;
  } | null;
  /** A PNG, or null until the machine on the stage has sent one. */
  picture: Uint8Array | null;
  /** Mono, as little-endian 16-bit samples. */
  sound: { samples: Uint8Array; rate: number };
  feed: FeedEntry[];
}
