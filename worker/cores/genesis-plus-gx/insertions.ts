import { and, equal, local } from "../instrumentation/expressions.ts";
import { Print } from "../libretro/api.ts";
import { callDirectly, clearLine, padRead, skipFunction } from "../prepare/insertions.ts";
import type { PrintTap } from "../prepare/print-taps.ts";
import { functions, locals, sites, types, videoStatics } from "./code.json";
import { GenesisTap } from "./index.ts";
import { statics } from "./layout.json";

export const insertions = [
  ...[sites.gamepad_1_read, sites.gamepad_2_read, sites.io_gg_read.start].map(padRead),
  // This is the palette lookup.
  skipFunction(sites.remap_line),
  // Drawing the background wipes the marks by which sprites collide, so the line is still cleared.
  clearLine(sites.render_bg_m4.tiles, videoStatics.linebuf, locals.render_bg_m4.shift, 256),
  skipFunction(sites.blip_add_delta),
  skipFunction(sites.blip_add_delta_fast),
  // Only an address error jumps out of an instruction.
  callDirectly(sites.m68k_run.call, statics.m68k.aerr_enabled, types),
];

export const tapSites = {
  [GenesisTap.LOCKUP]: sites.force_dtack.m68kReads,
  [GenesisTap.Z80_LOCKUP]: sites.force_dtack.z80Reads,
};

const LD_D_D = 0x52;

export const printTaps: PrintTap[] = [
  // KDebug has registers $1E and $1F, which the VDP lacks.
  {
    site: { entry: functions.vdp_reg_w },
    test: equal(and(local(0), 0x1e), 0x1e),
    kind: Print.VIDEO_REGISTER,
    values: [0, 1, 2].map(local),
  },
  // The SDSC console has ports $FC and $FD.
  ...functions.z80PortWriters.map((entry) => ({
    site: { entry },
    test: equal(and(local(0), 0xfe), 0xfc),
    kind: Print.PORT,
    values: [and(local(0), 0xff), local(1)],
  })),
  // The interpreter's switch starts at opcode 1.
  {
    at: sites.z80_run.dispatch,
    case: LD_D_D - 1,
    kind: Print.MARKER,
    values: [],
  },
];
