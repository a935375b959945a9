/** KDebug is two registers that Gens KMod added to the VDP. SGDK's `kprintf` and `KLog` print through them. */

import { Print } from "../../cores/libretro/api.ts";
import type { MessageChannels } from "../contract/messages.ts";
import { segaStopwatch } from "./sega-stopwatch.ts";

const CHANNEL = "kdebug";
/** It takes one character at a time, and 0 ends the message. The register after it is the timer. */
const MESSAGE = 0x1e;
const TIMER_START = 0x80;
const MASTER_CYCLES_A_CYCLE = 7;

export const messages: MessageChannels = (printer) => {
  const { stopwatch, beforeFrame } = segaStopwatch(printer);
  return {
    beforeFrame,
    printed(kind, register, value, now) {
      if (kind !== Print.VIDEO_REGISTER) return;
      if (register === MESSAGE) printer.write(CHANNEL, value === 0 ? "\n" : String.fromCharCode(value));
      else if (value & TIMER_START) stopwatch.start(now);
      else {
        const lap = stopwatch.read(now);
        if (lap !== undefined)
          printer.write(`${CHANNEL} timer`, `${Math.round(lap / MASTER_CYCLES_A_CYCLE)} cycles\n`);
      }
    },
  };
};
