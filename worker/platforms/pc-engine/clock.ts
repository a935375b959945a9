/** Mednafen counts master cycles. A cycle of the CPU takes 3 of them after CSH, and 12 after CSL. */

import type { Clock, FrameShape } from "../../cores/instrumentation/description.ts";
import {
  add,
  divide,
  during,
  multiply,
  shiftLeft,
  tally,
  u8,
  u32,
} from "../../cores/instrumentation/expressions.ts";
import { cpuFields, cpuStatics, sites } from "../../cores/mednafen-pce/code.json";
import { fields, statics } from "../../cores/mednafen-pce/layout.json";
import { beamAt } from "../shared/beam.ts";

const { HuCPU } = cpuStatics;
const { VCE } = cpuFields;
/** The master cycles of a line at which the horizontal sync starts and ends. */
const [SYNC_START, LINE_END] = [1128, 1365];
const SYNC_LINES = 3;
/** The dot at which the display starts when the VDC's HDS is 0. */
const FIRST_PIXEL = 16;
const INTERRUPT_CYCLES = 8;

const unscaled = add(multiply(u32(HuCPU.timestamp), u32(HuCPU.overclock_rate)), u32(HuCPU.timestamp_frac));
const counter = divide(unscaled, shiftLeft(3, u8(HuCPU.speed_shift_cache)));

/** The VCE sets the size of the frame, and the VDC's registers place the picture in it. */
function shape(heap: DataView): FrameShape {
  const vce = heap.getUint32(statics.vce, true);
  const register = (field: number) => heap.getUint16(vce + fields.VCE.vdc + field, true);
  const scanlines = heap.getUint8(vce + VCE.lc263) ? 263 : 262;
  const dots = Math.ceil(LINE_END / heap.getUint32(vce + VCE.dot_clock_ratio, true));
  const top = (register(fields.VDC.VSR) & 0x1f) + (register(fields.VDC.VSR) >> 8);
  const vblank = Math.min(top + (register(fields.VDC.VDR) & 0x1ff) + 1, scanlines - SYNC_LINES);
  const left = FIRST_PIXEL + ((register(fields.VDC.HSR) >> 8) & 0x7f) * 8;
  const right = Math.min(left + ((register(fields.VDC.HDR) & 0x7f) + 1) * 8, dots) - 1;
  return {
    scanlines,
    dots,
    visible: { scanlines: [Math.min(top, vblank - 1), vblank - 1], dots: [Math.min(left, right), right] },
    vblank,
  };
}

export const clock: Clock = {
  unit: "CPU cycles",
  counter,
  tallies: [
    ...Object.values(sites.clockChanges).flatMap((change) => during("skipped", change, counter)),
    // The VDC holds the CPU until it has a slot in VRAM for it.
    ...during("stolen", sites.WS_Hook, counter),
    tally("interrupt", sites.retro_run.interrupt, INTERRUPT_CYCLES),
  ],
  shape,
  followBeam: () => (heap) => {
    const vce = heap.getUint32(statics.vce, true);
    const field = (offset: number) => heap.getInt32(vce + offset, true);
    const lastUpdate = (heap.getUint8(vce + VCE.hblank) ? LINE_END : SYNC_START) - field(VCE.hblank_counter);
    const cycles = lastUpdate + heap.getInt32(HuCPU.timestamp, true) - field(VCE.last_ts);
    const scanline = field(fields.VCE.scanline) + Math.floor(cycles / LINE_END);
    return beamAt(scanline, (cycles % LINE_END) / field(VCE.dot_clock_ratio), shape(heap));
  },
};
