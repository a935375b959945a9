import { before, skip } from "../../support/edits.ts";

const atStart = (text) => before("ld a, #0x91", text);

export default [
  ["only BGP written", "videoSetup emptyPalette", /CGB flag/, skip("ldh (BCPD), a")],
  [
    "a wait for infrared light",
    "neverReady cpuStuck renderingOff",
    /infrared/,
    atStart("6$: ldh a, (0x56) / and #2 / jr nz, 6$"),
  ],
];
