import { type BlackScreen, dollars, when } from "../../diagnosis/black-screen.ts";

const [LCDC, STAT, LY] = [0x40, 0xff41, 0xff44];
const [LCD_ON, INTERRUPTS] = [0x80, 0x1f];

export const blackScreen: BlackScreen = {
  settings: ({ byte }) => [
    when(
      !(byte("io", LCDC) & LCD_ON),
      "renderingOff",
      `LCDC ($FF40) is ${dollars(byte("io", LCDC))}, so the display is off.`,
      "Set bit 7 of LCDC once video memory is filled: $91 shows the background with tiles from $8000.",
    ),
  ],
  waits({ byte, reads, count }) {
    const pollsDisplay = reads.has(LY) || reads.has(STAT);
    return [
      when(
        !(byte("io", LCDC) & LCD_ON) && (pollsDisplay || (count === 0 && byte("ie", 0) === 1)),
        "neverReady",
        "The CPU waits for the display while it is off, when LY stays 0 and vblank never comes.",
        "Do not wait for vblank while bit 7 of LCDC is clear. Video memory is free then.",
      ),
      when(
        !(byte("ie", 0) & INTERRUPTS) && !pollsDisplay,
        "interruptsOff",
        "IE ($FFFF) enables no interrupt, so no handler runs and HALT never ends.",
        "Write 1 to $FFFF for vblank, and run EI.",
      ),
    ];
  },
  entry: () => 0x100,
  fixes: {
    layers: "Set bit 0 of LCDC for the background, and bit 1 for sprites.",
    palette:
      "Write $E4 to BGP ($FF47) and OBP0 ($FF48). In colour mode those do nothing: write $80 to $FF68 and then BGR555 colours to $FF69.",
    tiles:
      "Copy the tiles in vblank or with the display off. Bit 4 of LCDC takes them from $8000 if set, and signed from $9000 if clear.",
    map: "Write tile numbers from $9800, or from $9C00 if bit 3 of LCDC is set, in vblank or with the display off.",
  },
};
