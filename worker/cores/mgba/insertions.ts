import type { Site } from "../instrumentation/description.ts";
import { and, equal, local } from "../instrumentation/expressions.ts";
import { Print } from "../libretro/api.ts";
import { padRead, skipFunction } from "../prepare/insertions.ts";
import type { PrintTap } from "../prepare/print-taps.ts";
import { constant } from "../wasm/encode.ts";
import { functions, sites } from "./code.json";

export const insertions = [
  padRead(sites.GBAIORead.KEYINPUT),
  // This is the resampler.
  skipFunction(sites.mInterpolatorSincInterpolate, 0),
  // The core's own frame skip leaves this out too.
  skipFunction(sites.GBAVideoSoftwareRendererDrawScanline),
];

/** These are `mov r12,r12`, which is the marker of no$gba's messages. */
const MARKER = { arm: 0xe1a0c00c, thumb: 0x46e4 };

/** Reports the writes whose offset among the I/O registers has these bits, with their size. */
function debugRegister(site: Site, mask: number, offset: number, size: number): PrintTap {
  const values = [and(local(1), 0xffffff), local(2), constant(size)];
  return { site, test: equal(and(local(1), mask), offset), kind: Print.PORT, values };
}

function marker(entry: number, opcode: number, size: number): PrintTap {
  return { site: { entry }, test: equal(local(1), opcode), kind: Print.MARKER, values: [constant(size)] };
}

export const printTaps = [
  // This is mGBA's own register of flags, and then come the four of no$gba.
  debugRegister({ entry: functions.GBAIOWrite }, 0xffffff, 0xfff700, 2),
  debugRegister({ entry: functions.GBAIOWrite32 }, 0xfffff0, 0xfffa10, 4),
  // The core splits a word in two halves, so this hears a character of either size.
  debugRegister({ entry: functions.GBAIOWrite }, 0xffffff, 0xfffa1c, 2),
  debugRegister({ at: sites.io.GBAStore8 }, 0xffffff, 0xfffa1c, 1),
  marker(functions._ARMInstructionMOV_LSL, MARKER.arm, 4),
  marker(functions._ThumbInstructionMOV311, MARKER.thumb, 2),
];
