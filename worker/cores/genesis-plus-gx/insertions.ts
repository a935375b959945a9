import { callDirectly, clearLine, padRead, skipFunction } from "../prepare/insertions.ts";
import { locals, sites, types, videoStatics } from "./code.json";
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
