/** Follows the beam through a frame, to see what a game changes between one line and the next. */

import type { Bus } from "../../base/memory/bus.ts";
import type { Stopped } from "../../cores/instrumentation/description.ts";
import type { Core } from "../../cores/libretro/core.ts";

export interface Raster {
  /**
   * Asked before each instruction, so it must be very cheap: the last line of the picture that the chip has begun.
   * What `read` gives when this first changes must be what drew that line. Outside the picture, anything outside it.
   */
  line(core: Core, cpu: Stopped): number;
  /** Whether to ask `line` before each access to a register too, where a line can begin within an instruction. */
  asksAtPorts?: true;
  /** Whether a colour that is written now still reaches the line that has begun. */
  recolours?(core: Core): boolean;
  /** Memory that DMA changes between lines under a halted CPU. Writes to it then ask `line` too. */
  dmaTarget?(bus: Bus): Uint8Array;
  /** What a game may change between lines. A new scene is read only when this differs. Views may be live. */
  settings(machine: { core: Core; bus: Bus }): ArrayLike<number>[];
}
