import { dollars } from "../../base/hex.ts";
import { type BlackScreen, IRQ_VECTOR, RESET_VECTOR, vectorAt, when } from "../contract/black-screen.ts";

const [PPUCTRL, PPUMASK, PPUSTATUS] = [0, 1, 0x2002];
const [NMI_ON, RENDERING] = [0x80, 0x18];

export const blackScreen: BlackScreen = {
  settings: ({ byte }) => [
    when(
      !(byte("ppu", PPUMASK) & RENDERING),
      "renderingOff",
      `PPUMASK ($2001) is ${dollars(byte("ppu", PPUMASK))}, so neither the background nor the sprites are drawn.`,
      "Write $1E to $2001 once video memory is filled. The PPU ignores it until two vblanks after reset.",
    ),
  ],
  waits: ({ byte, reads }) => [
    when(
      !(byte("ppu", PPUCTRL) & NMI_ON) && !reads.has(PPUSTATUS),
      "interruptsOff",
      `PPUCTRL ($2000) is ${dollars(byte("ppu", PPUCTRL))}, so the NMI handler never runs.`,
      "Set bit 7 of $2000 before waiting for the NMI.",
    ),
    when(
      reads.has(PPUSTATUS) && !(byte("ppu", PPUMASK) & RENDERING),
      "neverReady",
      "The CPU polls PPUSTATUS ($2002) while rendering is off, when sprite 0 can never hit.",
      "Wait on bit 7 for vblank. Bit 6 needs both layers on, and a solid pixel of sprite 0 over one of the background.",
    ),
  ],
  entry: (bus) => vectorAt(bus, RESET_VECTOR),
  interrupt: {
    handlers: (bus) => [vectorAt(bus, IRQ_VECTOR)],
    fix: "Write $40 to $4017 and 0 to $4010 to stop the APU's interrupts, and acknowledge the mapper's in the handler.",
  },
  fixes: {
    layers: "Set bit 3 of $2001 for the background. Sprites need their table copied by a write to $4014.",
    palette: "Write $3F and $00 to $2006, then the colours to $2007, in vblank or with rendering off.",
    tiles:
      "Bit 4 of $2000 picks the background's pattern table. Check that the ROM has its CHR data, or with CHR RAM copy the tiles to $0000 through $2007.",
    map: "Write tile numbers from $2000 through $2006 and $2007, in vblank or with rendering off, and then set the scroll.",
  },
};
