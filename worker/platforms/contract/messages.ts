/** How a console's games print debug messages. The core's print taps report them, and the platform reads them. */

import type { Bus } from "../../base/memory/bus.ts";
import type { Core, CoreHooks } from "../../cores/libretro/core.ts";

/** A line that is longer than this goes on in another message, so no text needs to be read further. */
export const LONGEST_LINE = 1024;

/** Collects what one core's game prints. In all text here, each character stands for one byte. */
export interface Printer {
  readonly core: Core;
  /** The memory as it is at this point of the frame. It is too slow to build for every character. */
  bus(): Bus;
  /** Adds to a channel's line. A newline ends the line, and other control characters but the tab are dropped. */
  write(channel: string, text: string, level?: string): void;
  /** A channel's own state is kept here, where it travels with snapshots. A reset or a loaded state clears it. */
  recall(name: string): string | number | undefined;
  remember(name: string, value: string | number | undefined): void;
}

export type MessageChannels = (printer: Printer) => Pick<CoreHooks, "printed" | "beforeFrame">;
