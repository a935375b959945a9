export const sheet = `# SNES
CPU: 65816 at 2.68 MHz (FastROM: 3.58), little-endian. 60.1 frames a second (PAL: 50). An address is 24 bits, the bank first: $7E0010.

## Memory map
| Address | Holds |
|---|---|
| $7E0000-$7FFFFF | Work RAM. Its first 8 KB are also at $0000 in banks $00-$3F and $80-$BF |
| $2100-$213F | PPU: INIDISP $00, OBSEL $01, OAM $02-$04, BGMODE $05, maps $07-$0A, tiles $0B-$0C, scroll $0D-$14, VMAIN $15, VRAM address $16 and data $18, CGRAM index $21 and data $22, TM $2C |
| $2140-$2143 | Ports to the sound CPU (SPC700) |
| $4200-$421F | NMITIMEN $00, start DMA $0B, HDMA $0C, RDNMI $10, HVBJOY $12, pads $18 |
| $4300-$437F | Eight DMA channels |
| LoROM | 32 KB at $8000 of each bank from $00 (and $80). SRAM at $700000 |
| HiROM | 64 KB banks from $C00000; their top halves also from bank $00. SRAM at $206000, 8 KB a bank |
| ExHiROM | As HiROM, with the ROM past 4 MB from $400000 and in bank $00 |

The header is at $00FFC0. Vectors: NMI $FFEA, IRQ $FFEE, reset $FFFC.

## Video
256x224. VRAM is 64 KB, addressed in words; $80 in VMAIN steps after each. A map's register holds its address / $100, and a nibble of $210B-$210C a layer's tile address / $1000. Scroll and CGRAM data are written twice, low byte first. Mode 0 has four layers at 2 bits a pixel, mode 1 two at 4 and one at 2, mode 3 one at 8 and one at 4, and mode 7 one that rotates. 256 BGR555 colours; sprites use the last 128. 128 sprites; a line shows 32, and 34 of their tiles.

## Input
Set bit 0 of $4200. In vblank, once bit 0 of $4212 has cleared, the word at $4218 (pad 2: $421A) has B, Y, Select, Start, Up, Down, Left, Right, A, X, L, R from bit 15 down. 1 is pressed.

## Debug messages
Write characters to $21FC, and $0A to end the line. watch op "messages" lists them.

## Black screen
- Forced blank is on, or the brightness is 0: write $0F to $2100.
- No layer is enabled in $212C, or CGRAM was never written.
- VRAM was written outside vblank and forced blank.
- The PPU's other registers were never cleared, so a window or colour maths hides the picture.
- The CPU starts as a 6502: run CLC, XCE. The assembler's register widths must match REP and SEP.
- NMI needs bit 7 of $4200.
- The header is not where its map mode says, or the game waits for the sound CPU.
`;
