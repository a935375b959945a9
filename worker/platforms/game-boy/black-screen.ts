import { dollars } from "../../base/hex.ts";
import { type BlackScreen, when } from "../contract/black-screen.ts";

const [LCDC, STAT, LY, INFRARED] = [0x40, 0xff41, 0xff44, 0xff56];
const [BGP, BGP_AT_BOOT, BACKGROUND_PALETTES] = [0x47, 0xfc, 64];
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
  contents({ bus, byte }) {
    const palette = bus.regions.find(({ name }) => name === "palette");
    if (!palette) return [];
    const colours = palette.bytes.subarray(0, BACKGROUND_PALETTES);
    // The boot ROM leaves the colours white. The top bit of each is unused.
    const isWhite = colours.every((value, at) => (value | ((at % 2) << 7)) === 0xff);
    return [
      when(
        isWhite && byte("io", BGP) !== BGP_AT_BOOT,
        "videoSetup",
        `BGP ($FF47) is ${dollars(byte("io", BGP))}, but the header's CGB flag selects colour mode, where it does nothing and the background's colours are still white.`,
        'If it was written for the original Game Boy, load it with "platform": "gb", or clear the flag at $0143.',
      ),
    ];
  },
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
        reads.has(INFRARED),
        "neverReady",
        "The CPU polls the infrared port, RP ($FF56), and no light ever reaches it here.",
        "It needs another device, which romtab does not emulate.",
      ),
      when(
        !(byte("ie", 0) & INTERRUPTS) && reads.size === 0,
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
