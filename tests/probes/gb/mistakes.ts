import { before } from "../../support/edits.ts";

const atStart = (text) => before("ld a, #0x91", text);

export default [
  [
    "the display left off",
    "renderingOff",
    /LCDC/,
    { "ld a, #0x91": "ld a, #0x11", "frame: halt": "frame: nop" },
  ],
  ["the background off", "layersOff", /No background/, { "ld a, #0x91": "ld a, #0x90" }],
  ["BGP at 0", "emptyPalette", /colours/, { "ld a, #0xE4": "xor a" }],
  ["signed tile numbers", "noTiles", /different tiles/, { "ld a, #0x91": "ld a, #0x81" }],
  [
    "a wait for LY with the display off",
    "neverReady cpuStuck renderingOff",
    /LY/,
    atStart("6$: ldh a, (LY) / cp #144 / jr nz, 6$"),
  ],
  [
    "a wait for STAT with the stack in the sprite table",
    "neverReady cpuStuck renderingOff",
    /display/,
    atStart("ld sp, #0xFEA0 / 6$: ldh a, (0x41) / and #2 / jr z, 6$"),
  ],
  ["HALT with IE at 0", "interruptsOff cpuStuck renderingOff", /IE/, atStart("halt / nop")],
  ["a jump into empty ROM", "crashed renderingOff", /rst/, atStart("jp 0x1000")],
];
