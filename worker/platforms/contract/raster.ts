/** Follows the beam through a frame, to see what a game changes between one line and the next. */

import type { Bus } from "../../base/memory/bus.ts";
import type { Stopped } from "../../cores/instrumentation/description.ts";
import type { Core } from "../../cores/libretro/core.ts";

export interface Raster {
  /**
   * Returns the last line that the chip has begun, or any number outside the picture during blanking. When it changes,
   * `read` must give the state that drew that line. It is called before each instruction, so it must be very cheap.
   */
  line(core: Core, cpu: Stopped): number;
  /** Set if a line can begin within an instruction, so that `line` is also called before each access to a register. */
  asksAtPorts?: true;
  /** Whether a colour written now still affects the line that has begun. */
  recolours?(core: Core): boolean;
  /** Memory that DMA changes between lines while the CPU is halted. Writes to it also trigger a call of `line`. */
  dmaTarget?(bus: Bus): Uint8Array;
  /** Returns the state that a game may change between lines, as copies or live views. A change causes a new `read`. */
  settings(machine: { core: Core; bus: Bus }): ArrayLike<number>[];
}
