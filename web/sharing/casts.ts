/** What the tab sends to its guests. */
import type { FeedEntry } from "../feed/entry.ts";

export interface Casts {
  stage: { title: string; platform: string; frame: number; running: boolean } | null;
  /** A PNG, or null until the machine on the stage has sent one. */
  picture: Uint8Array | null;
  /** Mono, as little-endian 16-bit samples. */
  sound: { samples: Uint8Array; rate: number };
  feed: FeedEntry[];
}
