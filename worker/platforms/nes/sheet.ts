export const sheet = `# NES
CPU: 2A03 (a 6502 without decimal mode) at 1.79 MHz, little-endian. 60.1 frames a second (PAL: 50).

## Memory map
| Address | Holds |
|---|---|
| $0000-$07FF | RAM, mirrored to $1FFF. Stack at $0100 |
| $2000-$2007 | PPU: CTRL, MASK, STATUS, OAMADDR, OAMDATA, SCROLL, ADDR, DATA |
| $4000-$4013, $4015, $4017 | APU |
| $4014 | OAM DMA: write a page number |
| $4016, $4017 | Controllers |
| $6000-$7FFF | Cartridge RAM, if any |
| $8000-$FFFF | PRG ROM. Vectors: NMI $FFFA, reset $FFFC, IRQ $FFFE |

PPU bus: tiles $0000-$1FFF, nametables $2000-$2FFF (960 tiles, then 64 attribute bytes), palette $3F00-$3F1F. Send $2006 an address, high byte first, then $2007 the data. $3F10 is $3F00 again.

## Video
256x240; a TV hides about 8 lines at top and bottom. Tiles are 8x8: 8 bytes of low bits, then 8 of high. Four background and four sprite palettes of 3 colours, and one shared backdrop; a background palette covers 16x16 pixels. 64 sprites (y, tile, attributes, x), 8 on a line, drawn one line below their y; a y of $FF hides one. Copy them with $4014 in every vblank.

## Input
Write 1 then 0 to $4016. Eight reads of $4016 (pad 2: $4017) give A, B, Select, Start, Up, Down, Left, Right in bit 0.

## Debug messages
Write characters to $4018, and $0A to end the line. watch op "messages" lists them.

## Black screen
- The PPU ignores most writes until about two vblanks after reset: wait on bit 7 of $2002 twice.
- Rendering is off until $2001 gets bit 3 (background) or bit 4 (sprites); bits 1 and 2 show them in the left 8 pixels. NMI needs bit 7 of $2000.
- The palette was never written, or the tiles are empty: CHR RAM must be filled by the program. Bits 4 (background) and 3 (sprites) of $2000 pick tiles from $1000.
- VRAM was written while rendering. Write in vblank or with $2001 at 0, then set $2005 and $2000 again.
- cc65's optimiser dropped a read whose value is unused, such as that of $2002. Assign it to a global.
- The header's mapper or bank counts do not match the linker's layout.
`;
