/** What the build plants in each stock binary. A change moves the sites of the probes that come after it. */

import { statics } from "./genesis-plus-gx/layout.json";
import { refundByte, refundLine } from "./prosystem/dma.ts";
import { drawLine, IS_SOUPER } from "./prosystem/line.ts";
import {
  callDirectly,
  clearLine,
  type Insertion,
  padRead,
  padReadAmong,
  replaceLoop,
  setLocal,
  skipFunction,
  skipLoop,
} from "./wasm/insertions.ts";

/** The heap address of the first pixel in Genesis Plus GX's `linebuf`. */
const LINE = 4663424;

/** By the core's name. They are apart from its description, which the page loads. */
export const insertions: Record<string, Insertion[]> = {
  fceumm: [
    // The start of ReadGP, which shifts out one bit of a pad.
    padRead(0x2a4bbb),
    // In DoLine: CopySprites, greyscale, and the three cases of colour emphasis.
    ...[0x2b1522, 0x2b1658, 0x2b170f, 0x2b17ae, 0x2b1846].map(skipLoop),
    // The palette lookup in retro_run_blit.
    skipLoop(0x2b5321),
  ],
  gambatte: [
    // The case for P1 ($FF00) in Memory::nontrivial_ff_read.
    padRead(0xc7438),
    // blipper_push_samples, the resampler: its clock moves on by all of the samples, and it reads none.
    setLocal(0xc6fad, 3, { local: 2 }),
    setLocal(0xc6fad, 2, 0),
  ],
  mgba: [
    // The case for KEYINPUT in GBAIORead.
    padRead(0x6c716),
    // mInterpolatorSincInterpolate, the resampler.
    skipFunction(0x20d5a8, 0),
    // GBAVideoSoftwareRendererDrawScanline, which the core's own frame skip leaves out too.
    skipFunction(0x24b5e5),
  ],
  snes9x: [
    // In S9xGetCPU: the serial ports ($4016, $4017), and the automatic read's results ($4218 to $421F).
    ...[0xf3387, 0xf3b47].map(padRead),
    // RenderScreen. The core's own frame skip would change when the sprite overflow flags are set.
    skipFunction(0x2427f0),
  ],
  genesis_plus_gx: [
    // gamepad_1_read, gamepad_2_read, and the case for the Game Gear's Start button in io_gg_read.
    ...[0x300435, 0x300370, 0x216c5e].map(padRead),
    // remap_line, the palette lookup.
    skipFunction(0xb6f5b),
    // The tiles of render_bg_m4, after the fine scroll. They wipe the marks by which sprites collide.
    clearLine(0x21e331, LINE, 1, 256),
    // blip_add_delta and blip_add_delta_fast.
    skipFunction(0xc766c),
    skipFunction(0x871ce),
    // The call of each instruction in m68k_run, which only an address error jumps out of.
    callDirectly(0x7d760, statics.m68k.aerr_enabled, [5, 0]),
  ],
  mednafen_pce: [
    // The end of INPUT_Read, within IORead.
    padRead(0x2109d7),
    // VDC::Run's own "skip", with which it still finds sprite collisions.
    setLocal(0x74019, 3, 1),
    // The filter in OwlResampler::Resample.
    skipLoop(0x2095a8),
    // In retro_run: the scaling of lines to one width, and their blending.
    skipLoop(0x277ca4),
    skipLoop(0x2782b4),
  ],
  stella2014: [
    // The cases for SWCHA and SWCHB in M6532::peek.
    ...[0x26053b, 0x2605de].map(padRead),
    // The cases for INPT0 to INPT5 in TIA::peek.
    ...[0x25ab45, 0x25abef, 0x25ac99, 0x25ad43, 0x25aded, 0x25ae5b].map(padRead),
    // blend_frames_null_32, the palette lookup.
    skipFunction(0x22573f),
  ],
  prosystem: [
    // In memory_Read: INPT0 to INPT5, SWCHA and SWCHB.
    padReadAmong(0x4a0da, 0, [
      [0x08, 0x0d],
      [0x280, 0x280],
      [0x282, 0x282],
    ]),
    // The 160-pixel modes in maria_WriteLineRAM, whose line is in local 5.
    replaceLoop(0x1db5b8, IS_SOUPER, drawLine(5)),
    // The calls of maria_StoreGraphic: direct, then a character's first byte, which the core counts twice, and its second.
    refundByte(0x1dbe5c),
    refundByte(0x1dbfdd, 3),
    refundByte(0x1dbff7),
    // The end of maria_RenderScanline.
    refundLine(0x1dc0b6),
    // The palette lookup in retro_run. MARIA still draws, since its last picture stays while its DMA is off.
    skipLoop(0x1de331),
  ],
  handy: [
    // The cases for JOYSTICK and SWITCHES in CSusie::Peek.
    ...[0x1f5a68, 0x1f5a9f].map(padRead),
  ],
  vice_x64: [
    // The starts of CIA 1's read_ciapa and read_ciapb.
    ...[0x40dfb5, 0x40e69a].map(padRead),
  ],
};
