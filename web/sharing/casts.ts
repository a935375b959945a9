/** What the tab sends to its guests. */
import type { FeedEntry } from "../feed/entry.ts";

export interface Casts {
  stage: { title: string; platform: string; frame: number; running: boolean } | null;
  /** A PNG. */
  picture: Uint8Array;
  /** Mono, as little-endian 16-bit samples. */
  sound: { samples: Uint8Array; rate: number };
  feed: FeedEntry[];
}
