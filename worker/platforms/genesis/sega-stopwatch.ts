import { videoStatics } from "../../cores/genesis-plus-gx/code.json";
import type { Printer } from "../contract/messages.ts";
import { Stopwatch } from "../shared/message-text.ts";
import { CYCLES_A_LINE } from "./shared-clock.ts";

/** Genesis Plus GX counts master cycles from the start of each frame, so a stopwatch on it needs this hook. */
export function segaStopwatch(printer: Printer): { stopwatch: Stopwatch; beforeFrame(): void } {
  const stopwatch = new Stopwatch(printer);
  const lines = () => printer.core.heap.view.getUint16(videoStatics.lines_per_frame, true);
  return { stopwatch, beforeFrame: () => stopwatch.windBack(lines() * CYCLES_A_LINE) };
}
