const shared = `CPU: SM83 at 4.19 MHz, little-endian. 59.7 frames a second. No boot ROM: it starts at $0100.

## Memory map
| Address | Holds |
|---|---|
| $0000-$3FFF | ROM bank 0. Interrupts: vblank $40, STAT $48, timer $50, serial $58, joypad $60 |
| $4000-$7FFF | The ROM bank written to $2000 |
| $8000-$9FFF | VRAM: tiles, then 32x32 maps at $9800 and $9C00 |
| $A000-$BFFF | Cartridge RAM, once $0A is written to $0000; bank at $4000 |
| $C000-$DFFF | Work RAM, echoed from $E000 to $FDFF |
| $FE00-$FE9F | OAM |
| $FF00-$FF7F | P1 $00, timer $04-$07, IF $0F, sound $10-$3F, LCDC $40, STAT $41, SCY $42, SCX $43, LY $44, LYC $45, DMA $46, BGP $47, OBP0 $48, OBP1 $49, WY $4A, WX $4B |
| $FF80-$FFFE | HRAM |
| $FFFF | IE |

## Video
160x144. Tiles are 8x8 in 16 bytes: each row's low bits, then its high bits. 40 sprites (y + 16, x + 8, tile, attributes) of 8x8 or 8x16, 10 on a line. Vblank is lines 144 to 153.

## Input
Write $20 to $FF00 for Right, Left, Up, Down in bits 0 to 3, or $10 for A, B, Select, Start. 0 is pressed. Read it a few times to let it settle.

## Debug messages
Write ld d,d, a jr over the rest, dw $6464,0 and the text. Or send ASCII through the serial port. watch op "messages" lists them.

## Blank screen
- LCDC needs bit 7 (display), bit 0 (background) and bit 1 (sprites). The background's tiles are at $8000 if bit 4 is set, or else signed from $9000; bit 3 picks the map at $9C00.
- The palette was never written ($E4 is the usual BGP).
- VRAM or OAM was written while the PPU drew. Write in vblank or with the display off, and turn it off only in vblank.
- OAM DMA was not run from HRAM, with a wait of 160 machine cycles.
- HALT never ends if IE is 0. LY stays at 0 while the display is off, so a wait for vblank never ends either.
- On a console only: the header lacks the logo at $0104 or the checksum at $014D.
`;

export const sheets = {
  gb: `# Game Boy\n${shared}`,
  gbc: `# Game Boy Color
${shared}
## Colour
$0143 must be $80 or $C0; A is then $11 at the start. Bit 0 of LCDC no longer hides the background, but puts all sprites over it. BGP, OBP0 and OBP1 do nothing: write an index to $FF68 (sprites: $FF6A; bit 7 increments it), then BGR555 colours to $FF69 ($FF6B). Each has 8 palettes of 4.
$FF4F picks the VRAM bank; bank 1 holds more tiles and the maps' attributes. $FF70 picks work RAM bank 1 to 7 at $D000. $FF51-$FF55 is VRAM DMA. For double speed, write 1 to $FF4D and run STOP.
`,
};
