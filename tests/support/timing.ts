/**
 * What each console's manuals say of its timing, by the platform's id:
 *
 *   frame       the cycles of a frame, and its scanlines
 *   regions     the same for other regions, each after the core options that choose it
 *   loop        a loop that takes longer than a frame: its `code`, its `cycles`, and any `setup` that comes before it
 *   counters    registers that tell of the beam: the code that reads one into `accumulator`, the address of the access
 *               that samples it, and what it gives for a position of the beam
 *   wait        code that halts the CPU, and the least share of a frame that is then idle
 *   dma         stores that start a transfer, one to make `instead` of the last, any code to run `after` them, the cycles
 *               that the transfer takes from the CPU, and the share by which the refresh of RAM may add to those
 *   interrupt   the least and the most cycles that the CPU takes to enter a handler, where the probe has a busy CPU take one
 */
import { arm, armWords, io, little, m68000, mos, sm83, w65816, z80 } from "./machine-code.ts";

const ROUNDS = 100;
/** `ldy #100`, then `ldx #0`, `dex`, `bne`, `dey` and `bne`. Each argument is the cycles of a kind of instruction. */
const mosLoop = (plain, taken) => ({
  code: [0xa0, ROUNDS, 0xa2, 0, 0xca, 0xd0, 0xfd, 0x88, 0xd0, 0xf8],
  cycles: plain * (1 + ROUNDS * 515) + (taken - plain) * (ROUNDS * 256 - 1),
});
/** `ld bc,6000`, then `dec bc`, `ld a,b`, `or c` and `jr nz`. */
const ZILOG_LOOP = [0x01, ...little(6000, 2), 0x0b, 0x78, 0xb1, 0x20, 0xfb];
const counter = (cpu, address, gives, mask = 0xff) => ({ code: cpu.get(address), address, gives, mask });
const scanline = (beam) => beam.scanline;
/** Sega's V counter jumps back during the vertical blank, so that it ends at 0xFF. */
const segaLine = (lastBeforeJump) => (beam) => beam.scanline - (beam.scanline > lastBeforeJump ? 6 : 0);

const gameBoy = {
  frame: [70_224, 154],
  loop: { code: ZILOG_LOOP, cycles: 12 + 6000 * 28 - 4 },
  counters: [
    counter(sm83, 0xff44, (beam) => beam.scanline % 153),
    // STAT's mode is 1 in the vertical blank, and 2 for the first 80 dots of the other lines.
    counter(sm83, 0xff41, (beam) => (beam.scanline >= 144 ? 1 : beam.dot < 76 ? 2 : undefined), 3),
  ],
  wait: { code: [...sm83.put(0xffff, 0), 0x76], share: 1 },
};
const masterSystem = {
  frame: [228 * 262, 262],
  loop: { code: ZILOG_LOOP, cycles: 10 + 6000 * 26 - 5 },
  counters: [counter(z80, io(0x7e), segaLine(0xda))],
  wait: { code: [0x76], share: 1 },
  interrupt: [13],
};
const snesLatch = (address, gives) => ({
  code: [0x213f, 0x2137, address].flatMap(w65816.get),
  address: 0x2137,
  gives,
  mask: 0xff,
});

export const timing = {
  nes: {
    frame: [29_780.5, 262],
    regions: [
      [{ fceumm_region: "PAL" }, 33_247.5, 312],
      [{ fceumm_region: "Dendy" }, 35_464, 312],
    ],
    loop: mosLoop(2, 3),
    // The console takes one or two cycles more, to halt the CPU.
    dma: { stores: [[0x4014, 2]], instead: [0x4015, 0], cycles: 512 },
    interrupt: [7],
  },
  gb: gameBoy,
  gbc: {
    ...gameBoy,
    // biome-ignore format: a table
    dma: { stores: [[0xff51, 0xc0], [0xff52, 0], [0xff53, 0], [0xff54, 0], [0xff55, 3]], instead: [0xff54, 0], cycles: 4 * 32 + 4 },
  },
  gba: {
    frame: [280_896, 228],
    // `mov r0,#0x18000`, then `subs` and `bne`, in the RAM that has no wait states.
    loop: { code: armWords(0xe3a00906, 0xe2500001, 0x1afffffd), cycles: 1 + 0x18000 * 4 - 2 },
    accumulator: "r0",
    counters: [
      counter(arm, 0x04000006, scanline),
      counter(arm, 0x04000004, ({ dot }) => (Math.abs(dot - 252) < 3 ? undefined : dot > 252 ? 2 : 0), 2),
    ],
    // `swi 0x20000` is the BIOS's Halt.
    wait: { code: [...arm.put(0x04000200, 0, 2), ...armWords(0xef020000)], share: 1 },
    // 100 words within IWRAM take a cycle to read and one to write, and two more to start.
    dma: {
      stores: [0x03002000, 0x03003000, 0x84000064].map((value, at) => [0x040000d4 + 4 * at, value, 4]),
      instead: [0x040000dc, 0, 4],
      after: armWords(0, 0, 0, 0),
      cycles: 202,
    },
  },
  snes: {
    frame: [357_366, 262],
    regions: [[{ snes9x_region: "pal" }, 425_566, 312]],
    // `ldx #12000`, then `dex` and `bne`. An access to work RAM takes 8 master cycles, and an idle cycle takes 6.
    loop: {
      setup: [0xc2, 0x10],
      code: [0xa2, ...little(12_000, 2), 0xca, 0xd0, 0xfd],
      cycles: 24 + 12_000 * 36 - 6,
    },
    counters: [snesLatch(0x213d, scanline), snesLatch(0x213c, (beam) => beam.dot)],
    // The rest of each line goes to the refresh of work RAM.
    wait: { code: [0xcb], share: 1 - 40 / 1364 },
    // Each byte takes 8, the channel 8 more, and the core adds 18 to align the clocks.
    dma: {
      stores: [0, 0x18, 0, 0x80, 0, 0, 0x10].map((value, at) => [0x4300 + at, value]).concat([[0x420b, 1]]),
      instead: [0x420b, 0],
      cycles: 0x1000 * 8 + 8 + 18,
      refresh: 0.032,
    },
  },
  genesis: {
    frame: [(3420 * 262) / 7, 262],
    regions: [
      [{ genesis_plus_gx_region_detect: "pal" }, (3420 * 313) / 7, 313],
      [{ genesis_plus_gx_overclock: "200" }, (3420 * 262 * 2) / 7, 262],
    ],
    // `move.w #19999,d0`, then `dbf`.
    loop: { code: [0x30, 0x3c, 0x4e, 0x1f, 0x51, 0xc8, 0xff, 0xfe], cycles: 8 + 19_999 * 10 + 14 },
    accumulator: "d0",
    counters: [
      counter(m68000, 0xc00008, segaLine(0xea)),
      // The H counter counts pairs of pixels, and is 0 thirteen of them before the picture, where the border starts.
      counter(m68000, 0xc00009, ({ dot }) => (dot > 116 ? (dot - 90) >> 1 : undefined)),
    ],
    wait: { code: [0x4e, 0x72, 0x27, 0x00], share: 1 },
    // With the display off, 4,096 words go to VRAM at 205 bytes a line.
    dma: {
      stores: [0x8114, 0x9300, 0x9410, 0x9500, 0x9600, 0x9700, 0x4000, 0x0080].map((word) => [
        0xc00004,
        word,
        2,
      ]),
      instead: [0xc00004, 0, 2],
      cycles: Math.floor(((8192 / 205) * 3420) / 7),
      refresh: 0.02,
    },
    // The manual gives 44, without the wait for the slow clock by which the Genesis acknowledges it.
    interrupt: [50, 59],
  },
  sms: { ...masterSystem, regions: [[{ genesis_plus_gx_region_detect: "pal" }, 228 * 313, 313]] },
  gg: masterSystem,
  pce: { frame: [455 * 262, 262], loop: mosLoop(2, 4), interrupt: [8] },
  atari2600: {
    frame: [76 * 262, 262],
    loop: mosLoop(2, 3),
    // `sta WSYNC` and a branch back to it.
    wait: { code: [0x85, 0x02, 0xb8, 0x50, 0xfb], share: 68 / 76 },
  },
  atari7800: {
    // The console has 263 lines of 113.5 cycles.
    frame: [114 * 262, 262],
    loop: mosLoop(2, 3),
    counters: [counter(mos, 0x28, (beam) => (beam.scanline >= 16 && beam.scanline < 258 ? 0 : 0x80))],
    wait: { code: [0x85, 0x24, 0xb8, 0x50, 0xfb], share: 106 / 114 },
  },
  lynx: {
    frame: [16 * 159 * 105, 105],
    // The core takes 6 ticks for an instruction of two cycles, and no more for a branch that is taken.
    loop: mosLoop(6, 6),
    counters: [
      counter(mos, 0xfd0a, (beam) => (101 - beam.scanline + 105) % 105),
      // A read that starts a line is reported only after that line's DMA, which takes 45 dots.
      counter(mos, 0xfd02, ({ dot }) => (dot > 50 ? 158 - dot : undefined)),
    ],
  },
  c64: {
    frame: [63 * 312, 312],
    regions: [[{ vice_c64_model: "C64 NTSC auto" }, 65 * 263, 263]],
    loop: mosLoop(2, 3),
    counters: [counter(mos, 0xd012, scanline)],
  },
};
